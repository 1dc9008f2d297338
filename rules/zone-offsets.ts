import { DAY } from './time.ts';

/** A zone's offset from UTC, in milliseconds, at an instant. */
export type Offsets = (instant: number) => number;

function lookUp(zone: string, instant: number): number {
  const moment = Temporal.Instant.fromEpochMilliseconds(Math.floor(instant));
  return moment.toZonedDateTimeISO(zone).offsetNanoseconds / 1e6;
}

/** A large calendar asks about the same days again and again, and on most days the offset does not change. */
function cachedByDay(zone: string): Offsets {
  const byDay = new Map<number, number>();
  const atMidnight = (day: number) => byDay.getOrInsertComputed(day, () => lookUp(zone, day * DAY));
  return (instant) => {
    const day = Math.floor(instant / DAY);
    const offset = atMidnight(day);
    return offset === atMidnight(day + 1) ? offset : lookUp(zone, instant);
  };
}

const known = new Map<string, Offsets>();

/** `zone` must be a name that findZone returned. */
export function offsetsOf(zone: string): Offsets {
  return known.getOrInsertComputed(zone, cachedByDay);
}

/**
 * The instant of a wall time. One that happens twice is the first; one that is skipped is read with
 * the offset from before the gap, as RFC 5545 asks.
 */
export function instantOfWall(wall: number, offsets: Offsets): number {
  const before = offsets(wall - DAY);
  const after = offsets(wall + DAY);
  const isAfterChange = offsets(wall - before) !== before && offsets(wall - after) === after;
  return wall - (isAfterChange ? after : before);
}
