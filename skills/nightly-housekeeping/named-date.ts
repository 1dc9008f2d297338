// Finds the date that a task's title names in English. If there is any doubt, it finds none.
import { MONTH, nextWeekday, WEEKDAY, WEEKDAYS, weekdayOf } from '../../rules/date-names.ts';
import { addDays } from '../../rules/time.ts';
import { dateIn, withYear } from '../../rules/typed-dates.ts';

const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const MENTION = new RegExp(
  String.raw`(?<![^\s(\[,])(?:(?<short>mon|tues?|wed|thu|thurs?|fri|sat|sun)\.?,? (?=\d|${MONTH}))?(?:${[
    String.raw`(?<numeric>${YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]${YEAR})`,
    String.raw`(?<spelled>${DAY}\.?(?: of |[ -])${MONTH}|${MONTH}\.? ${DAY})(?:\.?,?[ -](?<year>${YEAR}))?`,
    '(?<near>today|tonight|tomorrow)',
    String.raw`in (?<amount>\d\d?) (?<unit>day|week)s?`,
    `(?<weekday>${WEEKDAY})`,
  ].join('|')})(?![\p{L}\d'’%/-]|[.:]\w)`,
  'giu',
);

// A start, a repeat, a span, a holiday or a version is no deadline.
const UNSURE_BEFORE = new RegExp(
  String.raw`(?:\b(?:after|from|since|starting|every|each|next|last|not|not before|(?:days?|weeks?|months?) (?:before|of)|week|first|second|third|black|good|cyber|easter|version|v)|\b${DAY} ?(?:[-–,&]|to|or|and))(?: the)? $`,
  'i',
);
const UNSURE_AFTER =
  /^ ?(?:[-–,&]|to|or|and) ?\d\d?(?:st|nd|rd|th)?\b(?!:| ?[ap]m)|^ (?:times|[ap]m|min|minutes|hours?|week|next|last|after|onwards?|\d{4})\b/i;
const INTRODUCED = /\b(?:on|by|this|before|until|due|for) $/i;

interface Anchors {
  today: string;
  /** When the task was written, if its list says. */
  created?: string;
}

function resolve(mention: RegExpExecArray, before: string, anchors: Anchors): string | undefined {
  const { numeric, spelled, year, near, amount, unit, weekday } = mention.groups ?? {};
  if (numeric) return dateIn(numeric);
  if (spelled) {
    if (/^\d+ (may|march)$/.test(spelled) && !year && !INTRODUCED.test(before)) return undefined;
    const plain = spelled.replace(/ of /i, ' ');
    return year ? dateIn(`${plain} ${year}`) : withYear(plain, anchors.created ?? anchors.today);
  }
  const { created } = anchors;
  if (!created) return undefined;
  if (near) return addDays(created, Number(near.toLowerCase() === 'tomorrow'));
  if (amount) return addDays(created, Number(amount) * (unit?.toLowerCase() === 'week' ? 7 : 1));
  const isLast = !/[\p{L}\d]/u.test(
    mention.input.slice(mention.index + mention[0].length).replace(/ [+@#]\S+/g, ''),
  );
  const date = nextWeekday(WEEKDAYS.indexOf(weekday?.toLowerCase() ?? ''), created);
  // "Friday", written on a Friday, could be either.
  return date > created && (isLast || INTRODUCED.test(before)) ? date : undefined;
}

/** A date that has passed is not returned. */
export function namedDate(typed: string, anchors: Anchors): string | undefined {
  const title = typed.normalize('NFKC').replace(/[\u2010\u2011]/g, '-');
  const mentions = [...title.matchAll(MENTION)];
  // Beside a date, a weekday only has to agree with it.
  const dated = mentions.filter(({ groups }) => !groups?.weekday);
  const weekdays = mentions.flatMap(({ groups }) => groups?.weekday ?? groups?.short ?? []);
  const before = ({ index }: RegExpExecArray) => title.slice(Math.max(0, index - 30), index);
  const isUnsure = (mention: RegExpExecArray) =>
    UNSURE_BEFORE.test(before(mention)) || UNSURE_AFTER.test(title.slice(mention.index + mention[0].length));
  if (mentions.length > 4 || mentions.some(isUnsure)) return undefined;

  const created = anchors.created && dateIn(anchors.created);
  const [date, ...rivals] = new Set(
    (dated.length > 0 ? dated : mentions).map((mention) =>
      resolve(mention, before(mention), { ...anchors, created }),
    ),
  );
  if (!date || rivals.length > 0 || date < anchors.today) return undefined;
  return weekdays.every((name) => WEEKDAYS[weekdayOf(date)]?.startsWith(name.toLowerCase()))
    ? date
    : undefined;
}
