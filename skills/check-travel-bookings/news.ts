// When a gap is worth a line in the brief.
import { daysBetween } from '../../rules/time.ts';
import { beyond, fromNight } from './gaps.ts';
import type { Gap, Seen } from './state.ts';
import type { TrackedTrip } from './tracked-trips.ts';

// A gap is told again when its trip is this many days away, but never on two days running.
const REMIND_AT = [30, 7, 2];
const SHORTEST_PAUSE = 2;

/** `day` is that of the brief. Gives the gap to tell, if any, and what to remember. */
export function newsOf(trip: TrackedTrip, day: string): { tell?: Gap; told?: Seen['told'] } {
  const { told, decision, status, first } = trip;
  const gap = fromNight(trip.open, day);
  // With nothing remembered, a gap is news when it comes back or its snooze ends.
  if (!gap || status === 'snoozed') return {};

  const daysAhead = daysBetween(day, first);
  const fresh = { gap, days_ahead: daysAhead, after_snooze: decision?.snoozed_until };
  // A short snooze may start and end between two runs.
  if (!told || beyond(gap, told.gap) || told.after_snooze !== fresh.after_snooze)
    return { tell: gap, told: fresh };

  const isNearer = REMIND_AT.some((days) => daysAhead <= days && days < told.days_ahead);
  if (isNearer && told.days_ahead - daysAhead >= SHORTEST_PAUSE) return { tell: gap, told: fresh };
  return { told: { ...fresh, days_ahead: Math.max(daysAhead, told.days_ahead) } };
}
