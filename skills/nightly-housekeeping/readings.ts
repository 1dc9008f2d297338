// What an entry says, reduced to what decides whether another says the same.
//
// No list could hold every word that turns a meaning round, in every language. So the lists here are of
// what a newer entry may add, and nothing that the older one holds may be missing or changed.
import { TAG } from './importance.ts';

const HARMLESS_FIRST = /^(?:i|also|finally|just|today)$/i;
const HARMLESS_LAST = /^(?:again|today|too)$/;
/** These start a detail, as in "called the plumber about the leak". */
const BEFORE_A_DETAIL = /^(?:about|and|at|for|from|in|on|with)$/;
const TAKES_BACK =
  /\?|n['’]t\b|\b(?:no|not|never|none|nothing|nobody|neither|nor|without|cannot|but|if|unless|except|instead|maybe|then|off)\b/i;
const LONGEST_DETAIL = 8;

interface Wording {
  /** Exactly as written, since a capital or a sign can be part of a name or a password. */
  words: string[];
  /** Its tags and its closing punctuation. */
  marks: Set<string>;
}

export function wordingOf(text: string): Wording {
  const untagged = text.normalize('NFC').replace(TAG, ' ').trim();
  const closing = /(?<![.!。])[.!。]+$/.exec(untagged);
  return {
    words: untagged.slice(0, closing?.index).match(/\S+/g) ?? [],
    marks: new Set([...(text.match(TAG) ?? []), ...(closing ?? [])]),
  };
}

interface Reading {
  words: string[];
  /** It leaves out a detail, and not just a harmless word. */
  isPart: boolean;
}

/** The wordings that `words` say all of: themselves, and themselves without a harmless word or last detail. */
export function readingsOf(words: string[]): Reading[] {
  const starts = HARMLESS_FIRST.test(words[0] ?? '') ? [0, 1] : [0];
  const ends = [{ end: words.length, isPart: false }];
  if (HARMLESS_LAST.test(words.at(-1) ?? '')) ends.push({ end: words.length - 1, isPart: false });
  for (let end = words.length - 1; end >= words.length - LONGEST_DETAIL && end > 0; end--) {
    if (TAKES_BACK.test(words[end] ?? '')) break;
    if (BEFORE_A_DETAIL.test(words[end] ?? '')) ends.push({ end, isPart: true });
  }
  return starts
    .flatMap((start) => ends.map(({ end, isPart }) => ({ words: words.slice(start, end), isPart })))
    .filter((reading) => reading.words.length > 0 && 5 * reading.words.length >= 3 * words.length);
}
