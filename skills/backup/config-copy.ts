// The text that stands for config.yaml in a backup.

import { isAlias, isScalar, isSeq, type Scalar, visit } from 'yaml';
import { tokenSpans } from '../../rules/credentials.ts';
import { blanked, type Span } from '../../rules/secret-filter.ts';
import { withoutScheme } from '../../rules/secret-forms.ts';
import { LEFT_OUT, looseKey } from '../../state/config/fields.ts';
import { LAST_SLASHES, standInFor, URL_IN_TEXT } from '../../state/config/hidden-urls.ts';
import { parseShallow } from '../../state/config/nesting.ts';
import { straightened } from '../../state/config/parse.ts';
import {
  doubtfulNames,
  namedCredentials,
  secretsIn,
  sortValues,
  TOPIC_IN_TEXT,
} from '../../state/config/secrets-in-config.ts';
import type { Secrets } from '../../state/secrets.ts';
import { commandSecrets, shellWords, type Word } from './command-secrets.ts';
import { doubtfulComments } from './comment-secrets.ts';

export const COMMENT_LEFT_OUT = '# comment-left-out';

/** Matches a URL even if it has spaces or quotes in it, or is folded over lines. */
function asYamlMayHoldIt(url: string): RegExp {
  const letters = [...withoutScheme(url)].map((letter) =>
    letter === ' ' ? '\\s+' : `\\u{${letter.codePointAt(0)?.toString(16)}}`,
  );
  return new RegExp(`[a-zA-Z]{3,7}://${letters.join(/(?:\\\r?\n\s*)?/.source)}`, 'gu');
}

function withStandIns(text: string, settings: object): string {
  const { open, secret } = sortValues(settings);
  // The private addresses in commands have been left out by now.
  const inCommands = commandsIn(text)
    .flat()
    .flatMap((word) => word.text.match(URL_IN_TEXT) ?? []);
  const known = [...open, ...new Set(inCommands).difference(new Set(secretsIn(settings)))];
  const isOpen = (url: string) =>
    known.some((other) => other.replace(LAST_SLASHES, '') === url.replace(LAST_SLASHES, ''));
  const whole = text.match(URL_IN_TEXT) ?? [];
  const inPieces = secret.filter(
    (url) =>
      /^[a-z]{3,7}:\/\/./i.test(url) && !whole.some((found) => withoutScheme(found) === withoutScheme(url)),
  );
  return inPieces
    .reduce((hidden, url) => hidden.replace(asYamlMayHoldIt(url), standInFor(url)), text)
    .replace(URL_IN_TEXT, (url) => (isOpen(url) ? url : standInFor(url)))
    .replace(TOPIC_IN_TEXT, standInFor);
}

/** The words of each command's `run`. */
function commandsIn(text: string): Word[][] {
  const plain = straightened(text);
  const { document } = parseShallow(plain, 'failsafe');
  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
  const source = ({ range }: Scalar, quote = 0): Word => {
    const [start = 0, end = 0] = range ?? [];
    return { text: plain.slice(start + quote, end - quote), start: start + quote };
  };
  const commands: Word[][] = [];
  visit(document, {
    Pair(_, { key, value }) {
      const run = looseKey(String(key)) === 'run' && resolved(value);
      if (isSeq(run))
        commands.push(run.items.map(resolved).flatMap((item) => (isScalar(item) ? source(item) : [])));
      if (isScalar(run)) commands.push(shellWords(source(run, run.type?.startsWith('QUOTE') ? 1 : 0)));
    },
  });
  return commands;
}

/** `text` must be valid, so that it has no key that Daybell does not know. */
export function configCopy(text: string, settings: object, secrets: Secrets): string {
  const bare = blanked(text, doubtfulComments(straightened(text)), COMMENT_LEFT_OUT);
  const hidden = withStandIns(blanked(bare, commandsIn(bare).flatMap(commandSecrets), LEFT_OUT), settings);
  const isKey = ([, end]: Span) => /^:\s/.test(hidden.slice(end, end + 2));
  const known = secrets.filter().spans(hidden);
  const spans = [
    ...known.filter((span) => !isKey(span)),
    ...tokenSpans(hidden),
    ...namedCredentials(hidden),
    ...doubtfulNames(hidden, (name) => secrets.get(name) !== undefined),
  ];
  return blanked(hidden, spans, LEFT_OUT);
}
