import { DateTime, Settings } from 'luxon';
import { DAY, dateOfWall, HOUR, MINUTE, wallOf } from './time.ts';
import { count } from './wording.ts';
import { instantOfWall, offsetsOf } from './zone-offsets.ts';

// Daybell writes English, and luxon would otherwise start Intl to ask the system.
Settings.defaultLocale = 'en-US';

export function wallAt(instant: number, zone: string): number {
  return instant + offsetsOf(zone)(instant);
}

export function localDate(instant: number, zone: string): string {
  return dateOfWall(wallAt(instant, zone));
}

export function localTime(instant: number, zone: string): string {
  return new Date(wallAt(instant, zone)).toISOString().slice(11, 16);
}

/** The first instant at which the zone's clocks show that time or, if they skip it, a later one. */
export function whenClocksReach(date: string, time: string, zone: string): number {
  return whenWallIsReached(wallOf(date, time), zone);
}

export function whenWallIsReached(wall: number, zone: string): number {
  let instant = instantOfWall(wall, offsetsOf(zone));
  while (wallAt(instant - MINUTE, zone) >= wall) instant -= MINUTE;
  return instant;
}

export function formatDate(date: string, format = 'ccc d LLL'): string {
  return DateTime.fromMillis(wallOf(date), { zone: 'utc' }).toFormat(format);
}

/** "Mon 4 Jan 08:00" */
export function formatMoment(instant: number, zone: string, dateFormat?: string): string {
  return `${formatDate(localDate(instant, zone), dateFormat)} ${localTime(instant, zone)}`;
}

/** A length of time in its one natural unit: "12 minutes", "5 hours", "3 days". */
export function formatSpan(milliseconds: number): string {
  const [unit, length] =
    milliseconds >= 2 * DAY ? ['day', DAY] : milliseconds >= 2 * HOUR ? ['hour', HOUR] : ['minute', MINUTE];
  return count(Math.round(Math.max(0, milliseconds) / length), unit);
}
