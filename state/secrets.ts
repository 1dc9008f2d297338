// Tokens, passwords and secret URLs: from the environment, else from secrets.env in the home.
import { UsageError } from '../rules/errors.ts';
import { quote } from '../rules/wording.ts';
import { secretsIn } from './config/hidden-urls.ts';
import { homePaths } from './home.ts';
import { decode, LINE_BREAK, MIB, readBytes, requireAllLetters } from './read-file.ts';

const SECRET_NAME = /^DAYBELL_(?!HOME$)[A-Z0-9_]{1,80}$/;

const LINE = /^\s*(?:export\s+)?([\w-]+)\s*[=:](.*)$/s;
// Word processors and phones curl quotes.
const QUOTED = /^(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)(?:\s+#|$)/s;
// A shorter value would be found inside ordinary words.
const SHORTEST_REDACTED = 4;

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
function parseLine(line: string): [name: string, value: string] | undefined {
  const [, name = '', value = ''] = LINE.exec(line) ?? [];
  if (!/^DAYBELL[-_]/i.test(name) || !SECRET_NAME.test(fullName(name))) return undefined;
  return [fullName(name), QUOTED.exec(value.trim())?.slice(1).join('') ?? value.replace(/\s#.*/s, '').trim()];
}

/** Each with its line break. */
function readLines(home: string): string[] {
  return decode(readBytes(homePaths(home).secrets, MIB) ?? new Uint8Array()).split(/(?<=\n|\r(?!\n))/);
}

export class Secrets {
  readonly #home: string;
  readonly #alsoHidden: readonly string[];

  readonly #onTrial: Record<string, string>;

  /** `alsoHidden` are the secrets that the configuration itself holds. `onTrial` are not saved yet. */
  constructor(home: string, alsoHidden: readonly string[] = [], onTrial: Record<string, string> = {}) {
    this.#onTrial = onTrial;
    this.#home = home;
    this.#alsoHidden = alsoHidden;
  }

  inFile(): Map<string, string> {
    return new Map(
      readLines(this.#home)
        .map(parseLine)
        .filter((entry) => entry !== undefined),
    );
  }

  /** The numbers of the lines that are neither a secret, a comment nor blank. */
  strayLines(): number[] {
    return readLines(this.#home).flatMap((line, index) =>
      /^\s*(#|$)/.test(line) || parseLine(line) ? [] : index + 1,
    );
  }

  inEnvironment(): Map<string, string> {
    return new Map(
      Object.entries(process.env).flatMap(([name, value]) =>
        value && SECRET_NAME.test(name) ? [[name, value]] : [],
      ),
    );
  }

  get(name: string): string | undefined {
    return this.#onTrial[name] || process.env[name] || this.inFile().get(name) || undefined;
  }

  /** Every secret in each form that it may be quoted in, longest first. */
  values(): string[] {
    const values = [...this.#alsoHidden, ...Object.values(this.#onTrial), ...this.inEnvironment().values()];
    try {
      values.push(...this.inFile().values());
    } catch {
      // A file that cannot be read has given nothing away.
    }
    // Through bytes, as a URL goes: half a surrogate pair cannot be encoded.
    const encoded = (value: string) => encodeURIComponent(Buffer.from(value).toString());
    return values.flatMap((value) => [value, encoded(value)]).sort((a, b) => b.length - a.length);
  }

  /** For text that came from a library or a server, which may quote what it was sent, or only a URL's path. */
  redact(text: string): string {
    const values = this.values();
    const parts = values.flatMap((value) =>
      URL.canParse(value) ? [new URL(value).pathname.slice(1), new URL(value).password] : [],
    );
    return [...values, ...parts]
      .filter((value) => value.length >= SHORTEST_REDACTED)
      .reduce((clean, value) => clean.replaceAll(value, '[secret]'), text);
  }
}

export function secretsOf(home: string, settings: object): Secrets {
  return new Secrets(home, secretsIn(settings));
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
  const added = value === null ? '' : lineFor(name, value);
  const { transact } = await import('./transaction.ts');
  const path = homePaths(home).secrets;
  await transact(path, () => {
    const others = readLines(home)
      .filter((line) => parseLine(line)?.[0] !== name)
      .join('');
    requireAllLetters(path, others);
    const lineBreak = LINE_BREAK.exec(others)?.[0] ?? '\n';
    const start = /[^\r\n]$/.test(others) ? others + lineBreak : others;
    return [{ path, content: start + (added && added + lineBreak), isPrivate: true }];
  });
}
