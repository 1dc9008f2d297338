// The dates that a mention of a day can mean.
import { UsageError } from '../../rules/errors.ts';
import { formatDate } from '../../rules/local-time.ts';
import { addDays, dateOfWall, daysBetween, existingDay, wallOf } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import type { Mention } from './mentions.ts';

/** A day without a year that went by this recently is more likely a slip than meant for next year. */
const JUST_PAST_DAYS = 31;
const TWO_NUMBERS = /(?<![\d:./-])(\d\d?)[/.-](\d\d?)(?![\d:]| ?[ap]m)/;

export const either = (text: string, readings: readonly string[]) =>
  new UsageError(`${quote(text)} could be ${readings.join(' or ')}. Write the one you mean.`);
export const notOneDay = (text: string) => new UsageError(`${quote(text)} is not one day. Name the day.`);

const sinceMonday = (weekday: number) => (weekday + 6) % 7;
const weekdayOf = (date: string) => new Date(wallOf(date)).getUTCDay();

function weekdayDates({ text, parts }: Mention, today: string): string[] {
  if (/week(?:end|day)/.test(text)) throw notOneDay(text);
  const ahead = sinceMonday(parts.get('weekday') ?? 0) - sinceMonday(weekdayOf(today));
  const coming = addDays(today, (ahead + 7) % 7);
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

function countedDate({ text, wall }: Mention, today: string): string {
  if (/\b(?:next|this) (?:week|month|year)/.test(text)) throw notOneDay(text);
  const date = dateOfWall(wall);
  const isWholeMonths = /month|year/.test(text) && !/day|week|\d\.\d|half/.test(text);
  // A month after 31 January is the end of February, not a day in March.
  return isWholeMonths && date.slice(8) !== today.slice(8) ? addDays(date, -Number(date.slice(8))) : date;
}

function onItsWeekday({ text, parts }: Mention, date: string): string {
  if (!parts.isCertain('weekday') || weekdayOf(date) === parts.get('weekday')) return date;
  const truth = formatDate(date, "d LLL yyyy 'is a' cccc");
  throw new UsageError(`${quote(text)} names two days: ${truth}. Write the one you mean.`);
}

/** "The 15th" */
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
  const inYear = (years: number) =>
    existingDay(Number(today.slice(0, 4)) + years, parts.get('month') ?? 0, parts.get('day') ?? 0) ?? [];
  const candidates = parts.isCertain('year') ? [] : [-1, 0, 1, 2, 3, 4].flatMap(inYear).map(dateOfWall);
  return candidates.find((day) => daysBetween(day, today) <= JUST_PAST_DAYS) ?? dateOfWall(wall);
}

/** In order. The first on which the time has not passed is the one. */
export function datesOf(day: Mention | undefined, today: string): string[] {
  if (!day) return [today, addDays(today, 1)];
  if (day.counts) return [countedDate(day, today)];
  if (!day.parts.isCertain('day')) return weekdayDates(day, today);
  return day.parts.isCertain('month')
    ? [onItsWeekday(day, calendarDate(day, today))]
    : monthlyDates(day, today);
}
