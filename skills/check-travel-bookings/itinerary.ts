// Reads the itinerary, and finds the trips that are not over and what they lack.

import { localDate } from '../../rules/local-time.ts';
import { addDays, dateOfWall } from '../../rules/time.ts';
import { oneLine, shortened } from '../../rules/wording.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import { daysFrom } from '../_kit/calendar/event.ts';
import { digest } from '../_kit/digest.ts';
import { readItinerary } from '../_kit/itinerary/read.ts';
import type { Context } from '../_kit/skill.ts';
import { bedsIn } from './beds.ts';
import { fromNight, gapOf } from './gaps.ts';
import { kindOf } from './kinds.ts';
import type { Commanding, checkTravelBookings } from './manifest.ts';
import { travelBookings } from './state.ts';
import { trackTrips } from './tracked-trips.ts';
import { tripsIn } from './trips.ts';

const DAYS_AHEAD = 365;
// As much again is read on each side, so that a trip at either edge has its check-in and its check-out.
const MARGIN = 125;
const MOST_EVENTS = 5000;
const MOST_TRIPS = 1000;
const LONGEST_TITLE = 60;

/** Why there is nothing to check, with the remedy. */
export function whyIdle({ settings, options }: Pick<Commanding, 'settings' | 'options'>): string | undefined {
  if (!settings.travel.itinerary?.length)
    return 'There is no itinerary to check. Set travel.itinerary in config.yaml to a calendar of your trips.';
  return options
    ? undefined
    : 'Bookings are not checked. Remove "check-travel-bookings: off" from config.yaml.';
}

function shortTitle(title: string): string {
  return shortened(oneLine(title.replace(/(?<!\S)\S*:\/\/\S*/g, '')), LONGEST_TITLE) || 'Trip';
}

/** Throws when any calendar could not be read, since the booking that seems to be missing may be in it. */
export async function readTrips(context: Commanding | Context<typeof checkTravelBookings>) {
  const { settings, state, now, zone } = context;
  const { home } = itineraryOf(settings, await state.read(taskTz));
  const today = localDate(now, zone);
  const day = daysFrom(addDays(today, -MARGIN), home, DAYS_AHEAD + 2 * MARGIN);
  const { events, problems } = await readItinerary(context, settings.travel.itinerary ?? [], {
    day,
    isWanted: (event) => kindOf(event) !== undefined,
    most: MOST_EVENTS,
  });
  if (!events) {
    const grave = problems.find(({ extent }) => extent === 'whole');
    const shown = grave ? [grave] : problems.filter(({ uid }, index) => index === 0 || uid === undefined);
    throw new Error(shown.map(({ text }) => text).join(' '));
  }

  const sorted = events
    .flatMap((event) => {
      const kind = kindOf(event);
      return kind ? { event, kind } : [];
    })
    .sort((a, b) => a.event.start - b.event.start);
  const horizon = addDays(today, DAYS_AHEAD);
  const trips = tripsIn(sorted, { zone: home, places: context.options?.home_places ?? [] }).filter(
    ({ first, last }) => dateOfWall(last) >= today && dateOfWall(first) <= horizon,
  );
  if (trips.length > MOST_TRIPS) {
    throw new Error(
      `itinerary: it has more than the limit of ${MOST_TRIPS} trips ahead. Use a calendar that holds only your own.`,
    );
  }

  const beds = bedsIn(sorted, day.walls);
  const found = trips.map((trip) => ({
    key: digest(`${trip.event.uid || `${trip.event.title} ${trip.first}`} ${trip.event.slot ?? ''}`),
    title: shortTitle(trip.event.title),
    first: dateOfWall(trip.first),
    last: dateOfWall(trip.last),
    gap: fromNight(gapOf(trip, beds), today),
  }));
  return {
    // The state is read after the download, in which time the owner may have snoozed a trip.
    trips: trackTrips(found, await state.read(travelBookings), now),
    skipped: problems.flatMap(({ extent, text }) => (extent === 'part' ? text : [])),
    /** The feeds for which an older copy stood in. `cause` does not mention the copy. */
    stale: problems.flatMap(({ text, service }) => (service ? { text, cause: service.cause } : [])),
  };
}
