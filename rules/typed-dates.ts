// Dates and times as people type them. What could mean two things is refused, never guessed.
import { DateTime } from 'luxon';
import { MONTHS, nextDayOfYear, nextWeekday, WEEKDAYS } from './date-names.ts';
import { orUndefined, UsageError } from './errors.ts';
import { whenClocksReach } from './local-time.ts';
import { addDays, dateOfWall, daysBetween, existingDay, SECOND } from './time.ts';
import { quote } from './wording.ts';

const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?`;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th)?`;
const MONTH_NAME = String.raw`(?<month>[a-z]{3,9})\.?`;
const YEAR = String.raw`(?<year>[1-9]\d{3})`;
const SPELLINGS = [
  String.raw`${YEAR}[-/.\u2010-\u2013年년] ?(?<month>\d{1,2})[-/.\u2010-\u2013月월] ?${DAY}[日일]?`,
  String.raw`${YEAR}(?<month>\d\d)(?<day>\d\d)`,
  String.raw`${DAY}\. ?(?<month>\d{1,2})\. ?${YEAR}`,
  String.raw`(?<either>\d{1,2})[-/](?<other>\d{1,2})[-/]${YEAR}`,
  String.raw`${DAY}\.?[-/ ]?${MONTH_NAME},?[-/ ]?${YEAR}`,
  `${MONTH_NAME}[- ]${DAY},?[- ]?${YEAR}`,
].map((spelling) => new RegExp(String.raw`^${WEEKDAY}${spelling}(?!\d)`, 'i'));

// Arabic, Persian, Devanagari, Bengali, Thai and full-width digits, each one UTF-16 unit like ours.
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];
const OTHER_DIGITS = new RegExp(
  `[${ZEROS.map((zero) => String.fromCharCode(zero, 0x2d, zero + 9)).join('')}]`,
  'g',
);

function plainDigits(text: string): string {
  return text.replace(OTHER_DIGITS, (digit) => {
    const code = digit.charCodeAt(0);
    return String(code - (ZEROS.findLast((zero) => zero <= code) ?? 0));
  });
}

function monthNumber(month: string): number {
  if (/^\d/.test(month)) return Number(month);
  return MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
}

/** The date that `text` starts with, and what follows it. */
export function leadingDate(text: string): { date: string; rest: string } {
  const plain = plainDigits(text);
  const match = SPELLINGS.find((spelling) => spelling.test(plain))?.exec(plain);
  if (!match?.groups) throw new UsageError(`${quote(text)} is not a date. Write it as YYYY-MM-DD.`);

  const { year, month = '', day = '', either, other = '' } = match.groups;
  const dayOf = (month: string, day: string) => existingDay(Number(year), monthNumber(month), Number(day));
  const readings = either ? [dayOf(either, other), dayOf(other, either)] : [dayOf(month, day)];
  const [date, rival] = new Set(readings.filter((wall) => wall !== undefined).map(dateOfWall));
  if (!date) throw new UsageError(`${quote(match[0])} is not a day of the calendar. Write it as YYYY-MM-DD.`);
  if (rival) throw new UsageError(`${quote(match[0])} could be ${date} or ${rival}. Write the one you mean.`);
  return { date, rest: text.slice(match[0].length) };
}

/** The date that `text` starts with, if it is beyond doubt. */
export function dateIn(text: string): string | undefined {
  return orUndefined(() => leadingDate(text).date);
}

const HALF_A_YEAR = 183;
const LEAP_YEAR = 2000;

/** The first such day since `from`, if it comes soon. One further off could as well be the one just gone. */
export function withYear(dayAndMonth: string, from: string, mostDays = HALF_A_YEAR): string | undefined {
  const [, month = 0, day = 0] = dateIn(`${dayAndMonth} ${LEAP_YEAR}`)?.split('-').map(Number) ?? [];
  const date = nextDayOfYear(month, day, from);
  return date && daysBetween(from, date) <= mostDays ? date : undefined;
}

/** A whole date. Given `today`, it may also be "today", "tomorrow" or "yesterday". */
export function parseDate(typed: string, today?: string): string {
  const relative = ['yesterday', 'today', 'tomorrow'].indexOf(typed.trim().toLowerCase());
  if (today && relative >= 0) return addDays(today, relative - 1);
  const { date, rest } = leadingDate(typed.trim());
  if (rest) throw new UsageError(`${quote(typed)} is more than a date. Write it as YYYY-MM-DD.`);
  return date;
}

export const hasYear = (typed: string) => /\p{Nd}{4}/u.test(typed);

/** As `parseDate`, where a weekday, or a day and a month's name, means the next such day, today included. */
export function parseDateAhead(typed: string, today: string): string {
  const name = typed.trim().toLowerCase();
  const weekday = WEEKDAYS.findIndex((day) => name.length >= 3 && day.startsWith(name));
  if (weekday >= 0) return nextWeekday(weekday, today);
  if (hasYear(name) || !dateIn(`${name} ${LEAP_YEAR}`)) return parseDate(typed, today);
  const date = withYear(name, today);
  if (date) return date;
  throw new UsageError(`${quote(name)} is not within the next half year. Add the year that you mean.`);
}

const TIME = /^(\d{1,2})(?:[:.h]?(\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?|h)?$/i;

/** "8:00", "08.00", "8am" or "8:30 PM" as HH:MM. */
export function parseTime(typed: string): string {
  const [, hours, minutes = '00', half] = TIME.exec(plainDigits(typed.trim())) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  if (!hours || Number(hours) > (half ? 12 : 23) || Number(minutes) > 59) {
    throw new UsageError(`${quote(typed)} is not a time of day. Write it as HH:MM, from 00:00 to 23:59.`);
  }
  return `${String(hour).padStart(2, '0')}:${minutes}`;
}

/**
 * A date and time, read in `zone` unless it carries an offset. A bare date is that day's start or,
 * as the end of a span, the whole of that day.
 */
export function parseMoment(
  typed: string,
  zone: string,
  edge: 'start' | 'end' = 'start',
  today?: string,
): number {
  const { date, rest } = leadingDate(/^[a-z]+$/i.test(typed) ? parseDate(typed, today) : typed.trim());
  if (!rest) return whenClocksReach(edge === 'end' ? addDays(date, 1) : date, '00:00', zone);

  const time = rest.replace(/^(?:t|,?\s+)/i, '').toUpperCase();
  const exact = /^(\d[\d:.]*) ?(?:Z|UTC|GMT|([+-]\d\d(?::?\d\d)?))$/.exec(time);
  if (exact) {
    const clock = exact[1]?.replace(/^\d:/, '0$&');
    const moment = DateTime.fromISO(`${date}T${clock}${exact[2] ?? 'Z'}`, { zone: 'utc' });
    if (moment.isValid) return moment.toMillis();
  }
  const [, clock = time, seconds = 0] = /^(\d\d?:\d\d):([0-5]\d(?:\.\d+)?)$/.exec(time) ?? [];
  return whenClocksReach(date, parseTime(clock), zone) + Math.round(Number(seconds) * SECOND);
}

export const DAY_HELP = 'a date such as 2027-01-04, a weekday, today or tomorrow';
