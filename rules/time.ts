// An instant is epoch milliseconds. A wall time is a clock reading, held as if it were UTC milliseconds.
// A date is YYYY-MM-DD and a time of day is HH:MM.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function iso(instant: number): string {
  return new Date(instant).toISOString().replace('.000Z', 'Z');
}

/** Rounds down, so that the tick of that minute finds a wait until then over. */
export function onTheMinute(instant: number): string {
  return iso(Math.floor(instant / MINUTE) * MINUTE);
}

export function dateOfWall(wall: number): string {
  return new Date(wall).toISOString().slice(0, 10);
}

export function wallOf(date: string, time = '00:00'): number {
  return Date.parse(`${date}T${time}Z`);
}

export function startOfDay(wall: number): number {
  return Math.floor(wall / DAY) * DAY;
}

export function addDays(date: string, days: number): string {
  return dateOfWall(wallOf(date) + days * DAY);
}

export function daysBetween(first: string, second: string): number {
  return (wallOf(second) - wallOf(first)) / DAY;
}

/** Midnight of that day as a wall time, or undefined when the calendar has no such day. */
export function existingDay(year: number, month: number, day: number): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

/** The wait after so many earlier failures: it doubles each time, up to `longest`. */
export function backoff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** failures, longest);
}
