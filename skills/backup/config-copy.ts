// The text that stands for config.yaml in a backup.
import { Lexer, stringify } from 'yaml';
import { looksLikeCredential, tokenSpans } from '../../rules/credentials.ts';
import { blanked, type Span } from '../../rules/secret-filter.ts';
import { withoutScheme } from '../../rules/secret-forms.ts';
import {
  EXAMPLE_URL,
  isHiddenUrl,
  LAST_SLASHES,
  standInFor,
  withSecrets,
} from '../../state/config/hidden-urls.ts';
import {
  doubtfulNames,
  namedCredentials,
  sortValues,
  TOPIC_IN_TEXT,
  URL_IN_TEXT,
} from '../../state/config/secrets-in-config.ts';
import type { Secrets } from '../../state/secrets.ts';

/** YAML would read "[secret]" as a list, and the hash of a short password could be reversed by guessing. */
export const LEFT_OUT = 'secret-left-out';

/** With spaces or quotes in it, or folded over lines. */
function asYamlMayHoldIt(url: string): RegExp {
  const letters = [...withoutScheme(url)].map((letter) =>
    letter === ' ' ? '\\s+' : `\\u{${letter.codePointAt(0)?.toString(16)}}`,
  );
  return new RegExp(`[a-zA-Z]{3,7}://${letters.join(/(?:\\\r?\n\s*)?/.source)}`, 'gu');
}

/** Goes by the text, so that a URL in a comment is hidden too. */
function withStandIns(text: string, settings: object): string {
  const { open, secret } = sortValues(settings);
  const isOpen = (url: string) =>
    open.some((known) => known.replace(LAST_SLASHES, '') === url.replace(LAST_SLASHES, '')) ||
    url === EXAMPLE_URL;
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

function spansOf(text: string, pattern: RegExp, isSecret: (found: string) => boolean, offset = 0): Span[] {
  return [...text.matchAll(pattern)].flatMap(({ index, 0: found }): Span[] =>
    isSecret(found) ? [[offset + index, offset + index + found.length]] : [],
  );
}

const couldBePassword = (word: string) => /\d/.test(word) && /[a-z]/i.test(word) && !word.includes('://');

/** A comment is worth little beside a password, so a doubtful one is left out. */
function commentSpans(text: string): Span[] {
  const spans: Span[] = [];
  let offset = 0;
  let isAnnounced = false;
  let isScalar = false;
  for (const token of new Lexer().lex(text)) {
    if (token.startsWith('#') && !isScalar) {
      const words = token.replace(URL_IN_TEXT, (url) => (isHiddenUrl(url) ? 'a link' : url));
      if (isAnnounced || looksLikeCredential(words))
        spans.push(...spansOf(token, /[^#\s].*/g, Boolean, offset));
      else spans.push(...spansOf(token, /[^#\s]\S{7,}/g, couldBePassword, offset));
      isAnnounced = /(token|password|key)\W{1,3}$/i.test(token) && /[:=]/.test(token.slice(-3));
    }
    // The lexer's own marks, such as the one before a scalar, are not in the text.
    isScalar = token === '\x1f';
    if (text.startsWith(token, offset)) offset += token.length;
  }
  return spans;
}

/** `text` must be valid, so that it has no key that Daybell does not know. */
export function configCopy(text: string, settings: object, secrets: Secrets): string {
  const hidden = withStandIns(text, settings);
  const isKey = ([, end]: Span) => /^:\s/.test(hidden.slice(end, end + 2));
  const spans = [
    ...secrets
      .filter()
      .spans(hidden)
      .filter((span) => !isKey(span)),
    ...tokenSpans(hidden),
    ...namedCredentials(hidden),
    ...commentSpans(hidden),
    ...doubtfulNames(hidden, (name) => secrets.get(name) !== undefined),
  ];
  return blanked(hidden, spans, LEFT_OUT);
}

/** Nothing can tell what is secret in a file that is not understood, so the settings in use go in its place. */
export function lastGoodText(lastGood: string, brokenText: string): string {
  const settings = stringify(withSecrets(lastGood, brokenText).data, { schema: 'failsafe', lineWidth: 0 });
  return `# config.yaml had a mistake when this backup was made. These are its last good settings.\n${settings}`;
}
