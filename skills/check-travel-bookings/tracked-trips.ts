// Gives each trip its id, and joins it to what was told of it and what the owner decided.

import { formatDate } from '../../rules/local-time.ts';
import { isSnoozed } from '../../rules/snooze.ts';
import { plainWords } from '../../rules/words.ts';
import { beyond } from './gaps.ts';
import type { Decision, Gap, Seen, TravelBookings } from './state.ts';

const FILLER = new Set(['trip', 'flight', 'train', 'to', 'the', 'in', 'your']);
const MOST_WORDS = 3;

interface FoundTrip {
  key: string;
  title: string;
  first: string;
  last: string;
  /** It leaves out the nights that are past. */
  gap?: Gap;
}

export interface TrackedTrip extends FoundTrip {
  id: string;
  status: 'ok' | 'open' | 'snoozed' | 'resolved';
  /** The part of the gap that the owner has not resolved. */
  open?: Gap;
  told?: Seen['told'];
  decision?: Decision;
}

/** "berlin-2027-03". TripIt's titles end in the month and year already. */
function slugOf({ title, first }: FoundTrip): string {
  const dates = plainWords(formatDate(first, 'LLLL yyyy'));
  const words = plainWords(title).filter((word) => !FILLER.has(word) && !dates.includes(word));
  return `${words.slice(0, MOST_WORDS).join('-') || 'trip'}-${first.slice(0, 7)}`;
}

function withIds(trips: readonly FoundTrip[], known: readonly Seen[]): (FoundTrip & { id: string })[] {
  const firsts = new Map(known.map(({ id, first }) => [id, first]));
  const taken = new Set<string>();
  const ids = new Map<FoundTrip, string>();
  const give = (trip: FoundTrip, id: string | undefined) => {
    if (!id || ids.has(trip) || taken.has(id)) return;
    ids.set(trip, id);
    taken.add(id);
  };
  const giveKnownIds = (nameOf: (trip: Seen | FoundTrip) => string) => {
    const byName = new Map(known.map((record) => [nameOf(record), record.id]));
    for (const trip of trips) give(trip, byName.get(nameOf(trip)));
  };

  // The first day tells apart trips to which a careless feed gave one UID.
  giveKnownIds(({ key, first }) => key + first);
  giveKnownIds(({ key }) => key);
  for (const trip of trips.filter((one) => !ids.has(one))) {
    const slug = slugOf(trip);
    for (let tries = 1; !ids.has(trip); tries++) {
      const id = tries === 1 ? slug : `${slug}-${trip.first.slice(8)}${tries === 2 ? '' : `-${tries - 1}`}`;
      // The same name on the same day is the same trip, exported with a new UID.
      if ((firsts.get(id) ?? trip.first) === trip.first) give(trip, id);
    }
  }
  return trips.map((trip) => ({ ...trip, id: ids.get(trip) as string }));
}

export function trackTrips(
  trips: readonly FoundTrip[],
  { seen, decisions }: TravelBookings,
  now: number,
): TrackedTrip[] {
  const told = new Map(seen.map((record) => [record.id, record.told]));
  const decided = new Map(decisions.map((decision) => [decision.id, decision]));
  return withIds(trips, [...decisions, ...seen]).map((trip) => {
    const decision = decided.get(trip.id);
    const open = beyond(trip.gap, decision?.resolved);
    const unresolved = isSnoozed(decision?.snoozed_until, now) ? 'snoozed' : 'open';
    const status = open ? unresolved : trip.gap ? 'resolved' : 'ok';
    return { ...trip, status, open, told: told.get(trip.id), decision };
  });
}

export function tripJson({ id, title, first, last, status, gap, open, decision }: TrackedTrip) {
  const shown = open ?? gap;
  return {
    id,
    title,
    first_day: first,
    last_day: last,
    status,
    gap: shown?.kind ?? null,
    nights: shown?.nights ?? [],
    snoozed_until: (status === 'snoozed' && decision?.snoozed_until) || null,
  };
}
