// Snoozing a trip or an order, and dismissing a problem, all end the same way.
import { UsageError } from './errors.ts';
import { localDate } from './local-time.ts';
import { DAY, HOUR, iso, MINUTE } from './time.ts';
import { hasYear, parseDateAhead, parseMoment } from './typed-dates.ts';
import { quote } from './wording.ts';

export const USUAL_SNOOZE = '7d';
export const UNTIL_HELP = 'a date or weekday, which is included; an instant; or a span such as 12h or 3d';

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
// "9999-12-31" is how people write "for good". Its end is in a year that no state file can hold.
const LATEST = Date.UTC(9999, 11, 31);

/** The instant at which the silence ends. A date lasts to its end, where the owner is. */
export function parseUntil(typed: string, now: number, zone: string): string {
  const [, amount, unit = ''] =
    /^(\d{1,4}) ?([mhdw])(?:in|inute|our|ay|eek)?s?$/.exec(typed.trim().toLowerCase()) ?? [];
  const word = typed.trim();
  const until = amount
    ? now + Number(amount) * (UNITS[unit] ?? 0)
    : parseMoment(hasYear(word) ? word : parseDateAhead(word, localDate(now, zone)), zone, 'end');
  if (until <= now) throw new UsageError(`--until ${quote(typed)} is already past. Give a later time.`);
  return iso(Math.min(until, LATEST));
}

export function isSnoozed(until: string | null | undefined, now: number): boolean {
  return !!until && now < Date.parse(until);
}
