// The nights that have a bed, whichever trip it was booked under.
import { DAY, HOUR, startOfDay } from '../../rules/time.ts';
import type { CalendarEvent, Span } from '../_kit/calendar/event.ts';
import { isTripItLodging, tripItNumber } from '../_kit/itinerary/tripit.ts';
import { endClock, nightsBetween, startClock } from './clocks.ts';
import { hotelOf, type Kind } from './kinds.ts';

// Checking in before this hour is for the night that is under way.
const SMALL_HOURS = 6 * HOUR;

export interface Beds {
  nights: Set<number>;
  /** The first nights of stays whose end is not known, and the last nights of those whose start is not. */
  openAfter: Set<number>;
  openBefore: Set<number>;
}

const firstNight = (event: CalendarEvent) => startOfDay(startClock(event).earliest - SMALL_HOURS);

/** `events` are in order of time, past ones included. Nights outside `window` are left out. */
export function bedsIn(events: readonly { event: CalendarEvent; kind: Kind }[], window: Span): Beds {
  const beds: Beds = { nights: new Set(), openAfter: new Set(), openBefore: new Set() };
  const cover = (from: number, to: number) => {
    for (const night of nightsBetween(Math.max(from, window.from), Math.min(to, window.to)))
      beds.nights.add(night);
  };
  const checkIns = new Map<string, CalendarEvent[]>();

  for (const { event, kind } of events) {
    if (kind === 'stay' || kind === 'cruise') cover(firstNight(event), endClock(event).latest);
    if (kind === 'cruise') beds.openAfter.add(firstNight(event));
    if (kind !== 'check-in' && kind !== 'check-out') continue;

    const open = checkIns.getOrInsert(`${tripItNumber(event)} ${hotelOf(event)}`, []);
    if (kind === 'check-in') open.push(event);
    else {
      const checkIn = open.pop();
      const morning = startOfDay(startClock(event).latest);
      if (checkIn) cover(firstNight(checkIn), morning);
      else beds.openBefore.add(morning - DAY);
    }
  }

  for (const lone of [...checkIns.values()].flat()) {
    const night = startOfDay(startClock(lone).latest - SMALL_HOURS);
    cover(firstNight(lone), night + DAY);
    // TripIt writes every check-out that it knows of. People often do not.
    if (!isTripItLodging(lone)) beds.openAfter.add(night);
  }
  return beds;
}

/** Those of a trip's nights that have a bed, or may have. */
export function nightsWithBed(nights: readonly number[], beds: Beds): Set<number> {
  const from = nights.find((night) => beds.openAfter.has(night)) ?? Infinity;
  const upTo = nights.findLast((night) => beds.openBefore.has(night)) ?? -Infinity;
  return new Set(nights.filter((night) => beds.nights.has(night) || night >= from || night <= upTo));
}
