// Reads and changes secrets.env, and secrets.seen, which has a digest of every secret that the home has had.
import { appendFileSync } from 'node:fs';
import { UsageError } from '../rules/errors.ts';
import { digestsOf } from '../rules/secret-digests.ts';
import { type Form, formsOf, formsOfTopic } from '../rules/secret-forms.ts';
import { quote } from '../rules/wording.ts';
import { homePaths, PRIVATE_FILE } from './home.ts';
import { decode, MIB, readBytes } from './read-file.ts';

export type Entry = [name: string, value: string];

export const SECRET_NAME = /^DAYBELL_(?!HOME$)[A-Z0-9_]{1,80}$/;

const LINE = /^\s*(?:export\s+)?([\w-]+)\s*[=:](.*)$/s;
// Word processors and phones curl quotes.
const QUOTED = /^(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)(?:\s+#|$)/s;

function fullName(typed: string): string {
  return `DAYBELL_${typed
    .toUpperCase()
    .replaceAll('-', '_')
    .replace(/^DAYBELL_/, '')}`;
}

/** "telegram-token" is DAYBELL_TELEGRAM_TOKEN. */
export function secretName(typed: string): string {
  if (SECRET_NAME.test(fullName(typed))) return fullName(typed);
  // What was typed is not repeated, in case it is the value.
  throw new UsageError('A secret’s name has only letters, digits and "_", like DAYBELL_TELEGRAM_TOKEN.');
}

// util.parseEnv would end a password at its "#", and skip a broken line in silence.
export function parseLine(line: string): Entry | undefined {
  const [, name = '', value = ''] = LINE.exec(line) ?? [];
  if (!/^DAYBELL[-_]/i.test(name) || !SECRET_NAME.test(fullName(name))) return undefined;
  return [fullName(name), QUOTED.exec(value.trim())?.slice(1).join('') ?? value.replace(/\s#.*/s, '').trim()];
}

export const entriesIn = (lines: readonly string[]) => lines.map(parseLine).filter((entry) => !!entry);

export function formsOfEntry([name, value]: Entry): Form[] {
  return name.endsWith('_TOPIC') ? formsOfTopic(value) : formsOf(value);
}

/** Each line keeps its break. */
const splitLines = (text: string) => text.split(/(?<=\n|\r(?!\n))/);

export function readLines(home: string): string[] {
  return splitLines(decode(readBytes(homePaths(home).secrets, MIB) ?? new Uint8Array()));
}

export function readSeen(home: string): Set<string> {
  return new Set(String(readBytes(homePaths(home).secretsSeen) ?? '').match(/.+/g));
}

export function addSeen(home: string, forms: readonly Form[]): void {
  const added = [...digestsOf(forms).difference(readSeen(home))];
  // The break goes first, so that a line torn by a full disk cannot swallow the next.
  if (added.length > 0)
    appendFileSync(homePaths(home).secretsSeen, `\n${added.join('\n')}`, { mode: PRIVATE_FILE, flush: true });
}

function lineFor(name: string, value: string): string {
  if (!/^[^\p{Cc}]+$/u.test(value))
    throw new UsageError(`The value for ${quote(name)} must be one line, and not empty.`);
  const line = [`${name}='${value}'`, `${name}="${value}"`].find((each) => parseLine(each)?.[1] === value);
  if (line) return line;
  throw new UsageError(`The value for ${quote(name)} would read as a comment. Set it in the environment.`);
}

/** Sets a secret in secrets.env or, given null, removes it. Other lines stay as they are. */
export async function saveSecret(home: string, name: string, value: string | null): Promise<void> {
  const added = value === null ? '' : `${lineFor(name, value.toWellFormed())}\n`;
  const { editText } = await import('./owner-files/edit.ts');
  await editText(homePaths(home).secrets, { limit: MIB, isPrivate: true }, (text = '') => {
    addSeen(home, entriesIn([...splitLines(text), added]).flatMap(formsOfEntry));
    const others = splitLines(text)
      .filter((line) => parseLine(line)?.[0] !== name)
      .join('');
    return others + (added && /[^\r\n]$/.test(others) ? '\n' : '') + added;
  });
}
