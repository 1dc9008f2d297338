// The journeys in an itinerary, and where each one ends, when that can be told.
import { DAY } from '../../rules/time.ts';
import type { Stay } from '../../rules/whereabouts.ts';
import { offsetsOf } from '../../rules/zone-offsets.ts';
import type { CalendarEvent } from '../_kit/calendar/event.ts';
import { isTripItLeg, isTripItLodging, offsetsShown } from '../_kit/itinerary/tripit.ts';
import { zoneAt } from './zone-at.ts';

export type Place = Pick<Stay, 'zone' | 'spot'>;

export interface Leg {
  departs: number;
  arrives: number;
  /** The offset from UTC where it starts. */
  leavesOffset?: number;
  leavesZone?: string;
  destination?: Place;
}

export function placeOf(event: CalendarEvent | undefined): Place | undefined {
  const spot = event?.travel?.spot;
  const found = spot && zoneAt(spot, event.start);
  return found && 'zone' in found ? { zone: found.zone, spot } : undefined;
}

export function zonedLeg({ start: departs, end: arrives, travel }: CalendarEvent): Leg | undefined {
  const { startZone, endZone } = travel ?? {};
  if (!startZone || !endZone || startZone === endZone || endZone === 'UTC') return undefined;
  const leavesOffset = offsetsOf(startZone)(departs);
  return { departs, arrives, leavesOffset, leavesZone: startZone, destination: { zone: endZone } };
}

/** `events` are in order of their start. */
export function legsIn(events: readonly CalendarEvent[], visits: readonly Stay[], home: string): Leg[] {
  const flights = events.filter((event) => isTripItLeg(event) && !zonedLeg(event));
  const hotels = events.filter(isTripItLodging);

  const tripItLegs = flights.map((flight, index): Leg => {
    const { start: departs, end: arrives, travel } = flight;
    const near = visits.filter(({ from, to }) => from - DAY <= arrives && arrives < to + DAY);
    const [earlier, later] = [flights[index - 1], flights[index + 1]];
    const onward = later && near.some(({ to }) => later.start < to + DAY) ? later : undefined;
    const isReturn = !onward && earlier && near.some(({ from }) => earlier.end >= from - DAY);

    const places = [
      ...hotels.filter(({ start }) => start > departs && start < arrives + DAY).map(placeOf),
      ...near.map(({ zone, spot }) => ({ zone, spot })),
    ];
    // A flight's coordinates may be either airport's, so every candidate has to agree with the clock on arrival.
    const candidates = [
      ...(isReturn ? [{ zone: home }, ...places] : [...places, { zone: home }]),
      placeOf(onward),
      placeOf(flight),
    ];
    const description = travel?.description ?? '';
    const shown = offsetsShown(description, arrives, -1);
    const destination = candidates.find((place) => place && shown.includes(offsetsOf(place.zone)(arrives)));
    return { departs, arrives, leavesOffset: offsetsShown(description, departs, 0)[0], destination };
  });
  return [...tripItLegs, ...events.flatMap((event) => zonedLeg(event) ?? [])].sort(
    (a, b) => a.departs - b.departs,
  );
}
