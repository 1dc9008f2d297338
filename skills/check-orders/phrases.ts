import { dateIn, withYear } from '../../rules/typed-dates.ts';
import type { Status } from './state.ts';

// The most final first: "Refund for your cancelled order" is a refund.
const PHRASES: [Status, RegExp][] = [
  ['refunded', /\brefunded\b|\b(your|a) refund (for|of|on|from|has|is|was)\b|^refund\b(?! policy| request)/i],
  ['cancelled', /\bcancell?ed\b|\bcancell?ation (confirm|of)|\b(had|have) to cancel\b/i],
  [
    'undelivered',
    /\b(could(n['’]t| not) (be delivered|deliver)|unable to deliver|returned to (the )?sender|delivery (attempt )?failed|undeliverable)\b/i,
  ],
  [
    'delivered',
    /\b((was|been) delivered|delivered(?! (by|in|within)\b)|has arrived|ready for (pick-?up|collection))\b/i,
  ],
  [
    'shipped',
    /\b(shipped|d[ie]spatched|on (its|the|their) way|out for delivery|shipping confirmation|in transit|(order|package|parcel)( \S+)? (has been|was) sent(?! to (the|our)\b))\b/i,
  ],
  [
    'ordered',
    /\b(confirm(ed|ation)|ordered|placed|received|receipt|purchase from|thank(s| you) for (your|shopping|ordering))\b/i,
  ],
];
// Before a phrase in its clause, these make it a denial or a promise.
const NOT_YET = /n['’]t\b|['’]ll\b|\b(not|never|cannot|yet|will|be|being|get|soon)\b/i;
// A condition reaches to the end of its sentence.
const CONDITION = /\b(when|once|if|unless|until|before|in case)\b/i;
const NEW_CLAUSE = /;|\b(?:so|but|because|therefore|and)(?= (?:your|we|it|the|this)\b)/i;
// A report is about this order, which the shop's terms and a product's name are not.
const PARTICULAR = /\b(your|this|it|we|order|was|were|been|to sender)\b/i;
const TERMS =
  /(?<!\byour \w+ )\bare (\w+ly )?(refunded|cancell?ed|shipped|d[ie]spatched|delivered)\b|\b(is (\w+ )?\w+ed|request a refund|for a refund)\b.*\bwithin \d/i;

function statusIn(text: string, isReport: (sentence: string) => boolean): Status | undefined {
  // What is quoted, or follows "order of", is a product's name.
  const sentences = text
    .replace(/["“][^"”\n]*["”]/g, '')
    .replace(/\border of [^\n]{1,100}? (?=(has|is|was)\b)/gi, 'order ')
    .split(/[.!]\s+|\n/)
    .filter((sentence) => !sentence.trimEnd().endsWith('?'));
  return PHRASES.find(([status, phrase]) =>
    sentences.some((sentence) => {
      const match = phrase.exec(sentence);
      if (!match || (status !== 'ordered' && !isReport(sentence))) return false;
      const before = sentence.slice(0, match.index);
      return !CONDITION.test(before) && !NOT_YET.test(before.split(NEW_CLAUSE).at(-1) ?? '');
    }),
  )?.[0];
}

export function statusInBody(text: string): Status | undefined {
  return statusIn(text, (sentence) => PARTICULAR.test(sentence) && !TERMS.test(sentence));
}

export function statusInSubject(subject: string): Status | undefined {
  const [head = '', ...rest] = subject.split(/: | [-–—|] /);
  const stated = statusIn(head, () => true);
  // What follows "Order confirmed:" is a product's name, unless it speaks of the order again.
  return stated && !PARTICULAR.test(rest.join(' ')) ? stated : statusIn(subject, () => true);
}

const PART =
  /\bpartial(ly)?\b|\bpart of\b|\b(shipping|delivery) (charge|fee|cost)|\bprice (adjustment|difference)|\b(an|one) item\b/i;
const WHOLE =
  /\b(full refund|fully refunded|refunded in full|cancell?ed order|order( \S*\d\S*)?( has been| was| is)? (refunded|cancell?ed))\b|\brefunded your order\b/i;

/** A refund closes an order only if the words say that it covers all of it. */
export const isWholeRefund = (text: string): boolean => WHOLE.test(text) && !PART.test(text);

/** Says that the order is still waiting, which is no status but is understood. */
export const isStillWaiting = (subject: string): boolean =>
  /(n['’]t|\bnot)( yet| been)* (shipped|d[ie]spatched|sent)\b|\b(delay(ed)?|back-?order(ed)?)\b/i.test(
    subject,
  );

const LABELLED_NUMBER =
  /\border\s{0,3}(?:(?:number|no\b\.?|id\b|ref(?:erence)?\b|confirmation)(?: is)?)?[\s:#(]{1,6}((?=[a-z-]{0,10}\d)[a-z\d][a-z\d-]{1,30}[a-z\d])(?![\w%-])/gi;
const NUMBER_BY_SENDER: [sender: RegExp, number: RegExp][] = [
  [/^amazon\./, /\b[\dD]\d\d-\d{7}-\d{7}\b/g],
  [/^ebay\./, /\b\d\d-\d{5}-\d{5}\b/g],
];

/** Each different order number, the first first. */
export function numbersIn(text: string, sender: string): string[] {
  const shape = NUMBER_BY_SENDER.find(([name]) => name.test(sender))?.[1];
  const labelled = [...text.matchAll(LABELLED_NUMBER)]
    .map((match) => (match[1] ?? '').toUpperCase())
    .filter((number) => !/^\d{4}-\d\d-\d\d$/.test(number));
  return [...new Set((shape && text.match(shape)) ?? labelled)];
}

/** "(#5001)" or "(Receipt #5001)". Only a subject is short enough for that to mean the order. */
export function bareNumberIn(subject: string): string | undefined {
  return /(?:\(|\breceipt )#(\d{3,20})\b(?!-)|\((\d{8,12})\)/i.exec(subject)?.slice(1).find(Boolean);
}

const CURRENCY = '(?:[A-Z]{0,2}[$€£¥₹]|[A-Z]{3}\\b)';
const FIGURE = '\\d(?:[\\d.,]{0,12}\\d)?';
const TOTAL = new RegExp(
  `(?<![Ss]ub[- ])\\b(?:[Tt]otal|TOTAL)(?: [Pp]aid| [Cc]harged)?[\\s:]{1,8}(${CURRENCY} ?${FIGURE}|${FIGURE} ?${CURRENCY})`,
  'g',
);

/** The last labelled total, as written. The largest amount can be a price before its discount. */
export function totalIn(text: string): string | undefined {
  return [...text.matchAll(TOTAL)].at(-1)?.[1];
}

const ARRIVAL =
  /\b(?:(?:estimated|expected|scheduled|guaranteed|new) (?:delivery|arrival)(?: date)?|arriv(?:es|ing|e))(?: is)?(?: on| by| between)?[\s:]{1,6}([^\n]{3,60})/gi;

const LONGEST_PROMISE_DAYS = 300;
const DAY_AND_MONTH =
  /^(?:[a-z]+\.?,? )?(?:[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? [a-z]{3,9})\b/i;

function dateFrom(words: string, sentOn: string): string | undefined {
  const whole = dateIn(words);
  if (whole) return whole >= sentOn ? whole : undefined;
  const yearless = DAY_AND_MONTH.exec(words)?.[0];
  return yearless && withYear(yearless, sentOn, LONGEST_PROMISE_DAYS);
}

/** The promised day or, of a span, its last. */
export function arrivalIn(text: string, sentOn: string): string | undefined {
  for (const [, words = ''] of text.matchAll(ARRIVAL)) {
    const [start = '', end = ''] = words
      .replace(/\b([a-z]{3,9}) (\d\d?) ?[-–] ?(\d\d?)\b(?! ?[ap]m|:)/i, '$1 $2 - $1 $3')
      .replace(/^\d\d? ?[-–] ?(?=\d\d? [a-z]{3})/i, '')
      .split(/ (?:-|to|and) | ?– ?/);
    const date = dateFrom(end, sentOn) ?? dateFrom(start, sentOn);
    if (date) return date;
  }
  return undefined;
}
