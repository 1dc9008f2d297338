// What an entry says, reduced to what decides whether another says the same.
//
// No list could hold every word that turns a meaning round, in every language. So the lists here are of
// what is known to be harmless, and any other difference keeps both entries.
import { TAG } from './importance.ts';

const wordSet = (words: string) => new Set(words.split(' '));

const HARMLESS_FIRST = wordSet('i also finally just today');
const HARMLESS_LAST = wordSet('again today too');
/** These start a detail, as in "called the plumber about the leak". */
const BEFORE_A_DETAIL = wordSet('about and at for from in on with');
const TAKES_BACK =
  /n't$|^(?:no|not|never|none|nothing|nobody|neither|nor|without|cannot|but|if|unless|except|instead|maybe|then|off|\?)$/;
const LONGEST_DETAIL = 8;

// A word or number with the marks inside it, or any other character by itself.
const TOKEN = /[\p{L}\p{N}\p{M}]+(?:['.,:/-][\p{L}\p{N}\p{M}]+)*|\S/gu;
// "Paid" is "paid", but "MB" is not "Mb", and "plan A" is not "plan a".
const CAPITALISED = /^(?:I|\p{Lu}[\p{Ll}\p{M}']{2,})$/u;

/** Its words, numbers and symbols in order, without tags, "the" or a closing full stop. */
export function wordsOf(text: string): string[] {
  const tokens = text.normalize('NFC').replace(TAG, ' ').replaceAll('’', "'").match(TOKEN) ?? [];
  return tokens
    .slice(0, tokens.findLastIndex((token) => !'.!。'.includes(token)) + 1)
    .map((token, index) =>
      CAPITALISED.test(token) || (index === 0 && /^\p{Lu}\p{Ll}$/u.test(token)) ? token.toLowerCase() : token,
    )
    .filter((word) => word !== 'the');
}

export interface Reading {
  words: string[];
  /** It leaves out a detail, and not just a harmless word. */
  isPart: boolean;
}

/** The wordings that `words` say all of: themselves, and themselves without a harmless word or last detail. */
export function readingsOf(words: string[]): Reading[] {
  const starts = HARMLESS_FIRST.has(words[0] ?? '') ? [0, 1] : [0];
  const ends = [{ end: words.length, isPart: false }];
  if (HARMLESS_LAST.has(words.at(-1) ?? '')) ends.push({ end: words.length - 1, isPart: false });
  for (let end = words.length - 1; end >= words.length - LONGEST_DETAIL && end > 0; end--) {
    if (TAKES_BACK.test(words[end]?.toLowerCase() ?? '')) break;
    if (BEFORE_A_DETAIL.has(words[end] ?? '')) ends.push({ end, isPart: true });
  }
  return starts
    .flatMap((start) => ends.map(({ end, isPart }) => ({ words: words.slice(start, end), isPart })))
    .filter((reading) => reading.words.length > 0 && 5 * reading.words.length >= 3 * words.length);
}
