// The English names of months and weekdays, and the dates that they mean without a year.
import { addDays, dateOfWall, existingDay, wallOf } from './time.ts';

export const MONTHS =
  'january february march april may june july august september october november december'.split(' ');
export const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

// These are parts for regular expressions. A month may be written in full or shortened.
export const MONTH = `(?:${MONTHS.join('|')}|sept|${MONTHS.map((name) => name.slice(0, 3)).join('|')})`;
export const WEEKDAY = `(?:${WEEKDAYS.join('|')})`;

/** The date's place in WEEKDAYS. */
export function weekdayOf(date: string): number {
  return (new Date(wallOf(date)).getUTCDay() + 6) % 7;
}

/** The first such weekday on or after `from`. */
export function nextWeekday(weekday: number, from: string): string {
  return addDays(from, (weekday - weekdayOf(from) + 7) % 7);
}

/** The first such day on or after `from`. For 29 February, that can be eight years off. */
export function nextDayOfYear(month: number, day: number, from: string): string | undefined {
  return Array.from({ length: 9 }, (_, ahead) => Number(from.slice(0, 4)) + ahead)
    .flatMap((year) => existingDay(year, month, day) ?? [])
    .map(dateOfWall)
    .find((date) => date >= from);
}
