// Gathers an itinerary's events into trips.
import { DAY, startOfDay } from '../../rules/time.ts';
import type { CalendarEvent } from '../_kit/calendar/event.ts';
import { isTripItTrip, tripItNumber } from '../_kit/itinerary/tripit.ts';
import { nightsBetween, startClock } from './clocks.ts';
import { isGathering, type Kind, saysTrip } from './kinds.ts';
import { endsOf, type Home, type Leg, legOf, namesHome, roundTrips } from './legs.ts';

// Longer than this is a posting or a school term.
const LONGEST_TRIP = 120 * DAY;
// A flight this near a trip, and on no other trip's days, is taken to be for it.
const DAYS_AROUND = [0, 1, -1, 2, -2, 3, -3];

export interface Trip {
  /** The all-day event or, without one, the first leg. */
  event: CalendarEvent;
  /** The day of leaving and the day of coming back. */
  first: number;
  last: number;
  legs: Leg[];
  /** A hire car, a ferry, or any other plan in TripIt. */
  others: CalendarEvent[];
  /** All-day events within it that could be a hotel. */
  maybeStays: CalendarEvent[];
}

function tripOf(event: CalendarEvent, from = event.start, to = event.end - DAY): Trip {
  return { event, first: startOfDay(from), last: startOfDay(to), legs: [], others: [], maybeStays: [] };
}

/** A conference within a trip, and the flights around it, are one trip. */
function joinNested(trips: readonly Trip[]): Trip[] {
  const joined: Trip[] = [];
  for (const trip of trips.toSorted((a, b) => a.first - b.first || b.last - a.last)) {
    const outer = joined.at(-1);
    const isOneOfFlights = !outer?.event.allDay || !trip.event.allDay;
    if (!outer || (trip.last > outer.last && !(isOneOfFlights && trip.first < outer.last))) {
      joined.push(trip);
      continue;
    }
    outer.last = Math.max(outer.last, trip.last);
    if (!outer.event.allDay) outer.event = trip.event.allDay ? trip.event : outer.event;
    else if (trip.event.allDay && !isGathering(trip.event)) outer.maybeStays.push(trip.event);
  }
  return joined;
}

function dayOf(event: CalendarEvent): number {
  const { earliest, latest } = startClock(event);
  return startOfDay((earliest + latest) / 2);
}

/** `events` are in order of time. Trips to a home place are left out. */
export function tripsIn(events: readonly { event: CalendarEvent; kind: Kind }[], home: Home): Trip[] {
  const all = (...kinds: Kind[]) => events.flatMap(({ event, kind }) => (kinds.includes(kind) ? event : []));
  const legs = all('leg').map((event) => legOf(event, home));
  const isAway = ({ place, title }: CalendarEvent) => !namesHome(place || endsOf(title).destination, home);
  const days = all('days').filter(({ start, end }) => end - start <= LONGEST_TRIP);
  const planned = days.filter((event) => isAway(event) && !event.tentative);

  // TripIt says which trip an item is part of. Everything else goes by its date.
  const numbered = new Map(days.filter(isTripItTrip).map((event) => [tripItNumber(event), tripOf(event)]));
  numbered.delete(undefined);
  const linkedTrip = (event: CalendarEvent) => numbered.get(tripItNumber(event));
  const loose = legs.filter(({ event }) => !linkedTrip(event));

  // Days that say nothing of travel are a trip when a leg sets out as they begin and another as they end.
  const legDays = new Set(loose.map(({ event }) => dayOf(event)));
  const isFramed = ({ start, end }: CalendarEvent) =>
    [start - DAY, start].some((day) => legDays.has(day)) && [end - DAY, end].some((day) => legDays.has(day));
  const isTrip = (event: CalendarEvent) => isTripItTrip(event) || saysTrip(event) || isFramed(event);
  const dated = joinNested([
    ...planned.filter((event) => !linkedTrip(event) && isTrip(event)).map((event) => tripOf(event)),
    ...roundTrips(loose.filter(({ event }) => !event.tentative)).map(({ out, back }) =>
      tripOf(out.event, out.departs.latest, back.departs.earliest),
    ),
  ]);
  const trips = [...new Set([...dated, ...planned.flatMap((event) => linkedTrip(event) ?? [])])];

  const onDay = new Map<number, Trip[]>();
  for (const trip of trips)
    for (const day of nightsBetween(trip.first, trip.last + DAY)) onDay.getOrInsert(day, []).push(trip);
  const tripsFor = (event: CalendarEvent): Trip[] => {
    const linked = linkedTrip(event);
    if (linked) return [linked];
    const day = dayOf(event);
    return DAYS_AROUND.map((away) => onDay.get(day + away * DAY)).find(Boolean) ?? [];
  };
  for (const leg of legs) for (const trip of tripsFor(leg.event)) trip.legs.push(leg);
  for (const event of all('other', 'cruise')) for (const trip of tripsFor(event)) trip.others.push(event);
  for (const event of days.filter((event) => !isTrip(event) && !isGathering(event))) {
    for (const trip of onDay.get(event.start) ?? [])
      if (event.end - DAY <= trip.last) trip.maybeStays.push(event);
  }

  // A trip with no plans of its own, on the days of one that has them, is a second entry for it.
  const hasPlans = ({ legs, others }: Trip) => legs.length + others.length > 0;
  const isSecondEntry = (trip: Trip) =>
    !hasPlans(trip) && onDay.get(trip.first)?.some((other) => hasPlans(other) && other.last >= trip.last);
  return trips.filter((trip) => !isSecondEntry(trip)).sort((a, b) => a.first - b.first);
}
