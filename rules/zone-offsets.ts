import { DAY, MINUTE } from './time.ts';

/** A zone's offset from UTC, in milliseconds, at an instant. */
export type Offsets = (instant: number) => number;

/** Does `work`, which must not wait, with `zone` as the process's own. */
export function inZone<Result>(zone: string, work: () => Result): Result {
  const outer = process.env.TZ;
  process.env.TZ = zone;
  try {
    return work();
  } finally {
    if (outer === undefined) delete process.env.TZ;
    else process.env.TZ = outer;
  }
}

// Node applies TZ at once, from the same zone data that Intl uses. Intl's first formatter costs
// nearly as much as starting Node, and 9 MB, in each of the processes that a tick starts.
function lookUp(zone: string, instants: readonly number[]): number[] {
  return inZone(zone, () => instants.map((instant) => 0 - new Date(instant).getTimezoneOffset() * MINUTE));
}

// Switching zone is the dear part, so each switch looks up this many UTC midnights.
const DAYS_AT_ONCE = 128;

function remembering(zone: string): Offsets {
  const blocks = new Map<number, number[]>();
  return (instant) => {
    const day = Math.floor(instant / DAY);
    const first = Math.floor(day / DAYS_AT_ONCE) * DAYS_AT_ONCE;
    let block = blocks.get(first);
    if (!block) {
      block = lookUp(
        zone,
        Array.from({ length: DAYS_AT_ONCE + 1 }, (_, index) => (first + index) * DAY),
      );
      blocks.set(first, block);
    }
    const isSteady = block[day - first] === block[day - first + 1];
    return (isSteady ? block[day - first] : lookUp(zone, [instant])[0]) as number;
  };
}

const known = new Map<string, Offsets>();

/** `zone` must be a name that findZone returned. */
export function offsetsOf(zone: string): Offsets {
  const offsets = known.get(zone) ?? remembering(zone);
  known.set(zone, offsets);
  return offsets;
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
