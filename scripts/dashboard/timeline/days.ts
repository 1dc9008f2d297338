// The days as the owner lived them or will: one that holds a flight is longer or shorter than 24 hours.
import { localDate, whenClocksReach } from '../../../rules/local-time.ts';
import { addDays } from '../../../rules/time.ts';
import { type Itinerary, nextMove, type Stay, whereabouts } from '../../../rules/whereabouts.ts';
import type { ActivityEntry } from '../../../state/activity.ts';
import { startOf } from './cell.ts';

export interface Day {
  date: string;
  from: number;
  to: number;
}

/**
 * Unbroken stays, from the beginning of time to `until`. The past is what the runs recorded, since a pin
 * or a position leaves no other trace. The future is the itinerary's.
 */
export function trackOf(
  log: readonly ActivityEntry[],
  itinerary: Itinerary,
  now: number,
  until: number,
): Stay[] {
  const track: Stay[] = [];
  const arrive = (zone: string, at: () => number) => {
    const last = track.at(-1);
    if (last?.zone === zone) return;
    if (last) last.to = at();
    track.push({ zone, from: last?.to ?? -Infinity, to: Infinity });
  };
  // A miss is written afterwards, with the zone in which it was found.
  for (const run of log) if (run.outcome !== 'missed') arrive(run.zone, () => startOf(run));
  for (let at = now; at < until; at = nextMove(itinerary, at))
    arrive(whereabouts(itinerary, at).zone, () => at);
  return track;
}

export function zoneAt(track: readonly Stay[], at: number): string {
  return (track.findLast(({ from }) => from <= at) as Stay).zone;
}

function dawnOf(date: string, track: readonly Stay[]): number {
  const reached = track.map(({ zone, from, to }) => {
    const at = Math.max(from, whenClocksReach(date, '00:00', zone));
    return at < to ? at : Infinity;
  });
  return Math.min(...reached);
}

export function daysAround(now: number, eachWay: number, track: readonly Stay[]): Day[] {
  const today = localDate(now, zoneAt(track, now));
  return Array.from({ length: 2 * eachWay + 1 }, (_, index) => {
    const date = addDays(today, index - eachWay);
    return { date, from: dawnOf(date, track), to: dawnOf(addDays(date, 1), track) };
  });
}

/** Empty for an instant outside these days. */
export function dateAt(days: readonly Day[], at: number): string {
  return days.find(({ from, to }) => from <= at && at < to)?.date ?? '';
}
