// The dates that a mention of a day can mean.
import { nextDayOfYear, nextWeekday, weekdayOf } from '../../rules/date-names.ts';
import { UsageError } from '../../rules/errors.ts';
import { formatDate } from '../../rules/local-time.ts';
import { addDays, dateOfWall } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import type { Mention } from './mentions.ts';

/** A day without a year that went by this recently is more likely a slip than meant for next year. */
const JUST_PAST_DAYS = 31;
const TWO_NUMBERS = /(?<![\d:./-])(\d\d?)[/.-](\d\d?)(?![\d:]| ?[ap]m)/;

export const either = (text: string, readings: readonly string[]) =>
  new UsageError(`${quote(text)} could be ${readings.join(' or ')}. Write the one you mean.`);
export const notOneDay = (text: string) => new UsageError(`${quote(text)} is not one day. Name the day.`);

/** chrono-node counts from Sunday, and Daybell from Monday. */
const weekdayIn = (parts: Mention['parts']) => ((parts.get('weekday') ?? 0) + 6) % 7;

function weekdayDates({ text, parts }: Mention, today: string): string[] {
  if (/week(?:end|day)/.test(text)) throw notOneDay(text);
  const ahead = weekdayIn(parts) - weekdayOf(today);
  const coming = nextWeekday(weekdayIn(parts), today);
  const both = [coming, addDays(coming, 7)];
  if (/\b(?:last|past)\b/.test(text)) return [addDays(coming, -7)];
  if (/\bthis\b/.test(text)) return [/\bweek\b/.test(text) ? addDays(today, ahead) : coming];
  if (!/\bnext\b/.test(text)) return both;
  // People disagree about "next Friday" while this week's is still to come.
  if (!/\bweek\b/.test(text) && (ahead > 0 || coming === addDays(today, 1)))
    throw either(
      text,
      both.map((date) => formatDate(date)),
    );
  return [addDays(today, ahead + 7)];
}

function countedDate({ text, wall }: Mention): string {
  if (/\b(?:next|this) (?:week|month|year)/.test(text)) throw notOneDay(text);
  return dateOfWall(wall);
}

function onItsWeekday({ text, parts }: Mention, date: string): string {
  if (!parts.isCertain('weekday') || weekdayOf(date) === weekdayIn(parts)) return date;
  const truth = formatDate(date, "d LLL yyyy 'is a' cccc");
  throw new UsageError(`${quote(text)} names two days: ${truth}. Write the one you mean.`);
}

/** For a day with no month, such as "the 15th". */
function monthlyDates(day: Mention, today: string): string[] {
  const dates = Array.from({ length: 63 }, (_, ahead) => addDays(today, ahead)).filter(
    (date) => Number(date.slice(8)) === day.parts.get('day'),
  );
  return day.parts.isCertain('weekday') ? dates.slice(0, 1).map((date) => onItsWeekday(day, date)) : dates;
}

function calendarDate({ text, parts, wall }: Mention, today: string): string {
  const [, first = 0, second = 0] = TWO_NUMBERS.exec(text)?.map(Number) ?? [];
  if (parts.tags().has('parser/SlashDateFormatParser') && first !== second && Math.max(first, second) <= 12) {
    const named = (day: number, month: number) =>
      formatDate(dateOfWall(Date.UTC(2000, month - 1, day)), 'd LLL');
    throw either(text, [named(first, second), named(second, first)]);
  }
  if (parts.isCertain('year')) return dateOfWall(wall);
  const earliest = addDays(today, -JUST_PAST_DAYS);
  return nextDayOfYear(parts.get('month') ?? 0, parts.get('day') ?? 0, earliest) ?? dateOfWall(wall);
}

/** The dates are in order, and the first on which the time has not passed is the one meant. */
export function datesOf(day: Mention | undefined, today: string): string[] {
  if (!day) return [today, addDays(today, 1)];
  if (day.counts) return [countedDate(day)];
  if (!day.parts.isCertain('day')) return weekdayDates(day, today);
  return day.parts.isCertain('month')
    ? [onItsWeekday(day, calendarDate(day, today))]
    : monthlyDates(day, today);
}
