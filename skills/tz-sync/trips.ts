// Turns an itinerary calendar into stays. An event that does not settle its zone is passed over.

import { localDate, whenClocksReach } from '../../rules/local-time.ts';
import { addDays, DAY, dateOfWall, HOUR, MINUTE } from '../../rules/time.ts';
import type { Stay } from '../../rules/whereabouts.ts';
import { offsetsOf } from '../../rules/zone-offsets.ts';
import type { CalendarSource } from '../../state/config/settings.ts';
import { type CalendarEvent, daysFrom } from '../_kit/calendar/event.ts';
import { readItinerary } from '../_kit/itinerary/read.ts';
import { isTripItLeg } from '../_kit/itinerary/tripit.ts';
import type { Reader, SourceProblem } from '../_kit/sources.ts';
import { type Leg, legsIn, type Place, placeOf, zonedLeg } from './legs.ts';

const DAYS_EACH_WAY = 120;
const MOST_EVENTS = 2000;
// A shorter event in another zone is as likely a call as a visit.
const SHORTEST_STAY = 12 * HOUR;
// How long the owner is taken to stay on after a flight, when nothing says when they leave.
const OPEN_ENDED_STAY = 14 * DAY;

function mayTellOfTravel(event: CalendarEvent): boolean {
  const { travel, allDay, start, end } = event;
  return (
    travel?.spot !== undefined ||
    (!allDay && (isTripItLeg(event) || zonedLeg(event) !== undefined || end - start >= SHORTEST_STAY))
  );
}

/** A trip or a hotel: days with coordinates, or a long event in one zone. */
function visitOf(event: CalendarEvent, home: string): Stay | undefined {
  const { allDay, start, end, travel } = event;
  // A birthday or a single day with a place may be someone else's.
  if (event.slot !== undefined || (allDay && end - start <= DAY)) return undefined;
  const place = placeOf(event);
  if (allDay) {
    const midnight = (wall: number, zone: string) => whenClocksReach(dateOfWall(wall), '00:00', zone);
    return place && { ...place, from: midnight(start, place.zone), to: midnight(end, place.zone) };
  }
  const zone = travel?.startZone;
  // Calendars give every event the home zone unless told otherwise, and a long flight is not a stay.
  if (zone === home || /\b(flight|fly|train|ferry)\b|✈/iu.test(event.title)) return undefined;
  if (!zone || zone === 'UTC' || (travel.endZone ?? zone) !== zone || end - start < SHORTEST_STAY)
    return undefined;
  const isContradicted = place && offsetsOf(place.zone)(start) !== offsetsOf(zone)(start);
  return isContradicted ? undefined : { zone, spot: place?.spot, from: start, to: end };
}

function stayAfter(
  { arrives, destination }: Leg & { destination: Place },
  next: Leg | undefined,
  visits: readonly Stay[],
): Stay {
  const isSameClock = (leg: Leg) =>
    leg.leavesOffset !== undefined &&
    (leg.leavesOffset - offsetsOf(destination.zone)(leg.departs)) % DAY === 0;
  const visit = visits.findLast(({ from, to }) => from - DAY <= arrives && arrives < to);
  // Many places share a clock, so only a flight soon after the stay's end, or from its very zone, is the way out.
  const end = visit?.to ?? arrives + OPEN_ENDED_STAY;
  const isWayOut = (leg: Leg) =>
    (isSameClock(leg) && leg.departs < end + 2 * DAY) || (!visit && leg.leavesZone === destination.zone);
  // The zone changes on landing, so a stay lasts through the flight that ends it.
  const to = next && isWayOut(next) ? next.arrives : Math.min(end, next?.departs ?? Infinity);
  const spot = destination.spot ?? (visit?.zone === destination.zone ? visit.spot : undefined);
  return { zone: destination.zone, spot, from: arrives, to };
}

function tripsIn(all: readonly CalendarEvent[], home: string): Stay[] {
  const events = all
    .filter(({ tentative, declined }) => !tentative && !declined)
    .sort((a, b) => a.start - b.start);
  const listed = events.flatMap((event) => visitOf(event, home) ?? []);
  // Two plans for the same days cannot both be true.
  const clash = (a: Stay, b: Stay) =>
    a.zone !== b.zone && Math.abs(a.from - b.from) < DAY && Math.abs(a.to - b.to) < DAY;
  const visits = listed.filter((one) => !listed.some((other) => clash(one, other)));

  const legs = legsIn(events, visits, home);

  // Exact times go before dates: a trip starts when its first day's flight lands.
  const timed = visits.map((visit) => {
    const isOutbound = ({ departs, arrives, destination }: Leg) =>
      arrives > visit.from &&
      departs < visit.from + 1.5 * DAY &&
      (destination?.zone !== home || visit.zone === home);
    const outbound = legs.filter(isOutbound);
    const landing = outbound.find(({ destination }) => destination?.zone === visit.zone) ?? outbound.at(-1);
    return landing && landing.arrives < visit.to ? { ...visit, from: landing.arrives } : visit;
  });
  const afterLegs = legs.flatMap(({ destination, ...leg }, index) => {
    if (!destination) return [];
    const stay = stayAfter({ ...leg, destination }, legs[index + 1], visits);
    // A stay at home is kept only when it ends a trip that is still on the calendar.
    const tripEnd =
      visits.findLast(({ from, to }) => from <= stay.from && stay.from < to)?.to ?? stay.from + MINUTE;
    return destination.zone === home && !destination.spot
      ? { ...stay, to: Math.min(stay.to, tripEnd) }
      : stay;
  });
  return [...timed, ...afterLegs].filter(({ from, to }) => from < to);
}

/** `trips` is absent when the calendar could not be read, which is no reason to think the owner is home. */
export async function readTrips(
  context: Reader,
  sources: readonly CalendarSource[],
  home: string,
): Promise<{ trips?: Stay[]; problems: SourceProblem[] }> {
  const day = daysFrom(addDays(localDate(context.now, home), -DAYS_EACH_WAY), home, 2 * DAYS_EACH_WAY);
  const wanted = { day, isWanted: mayTellOfTravel, most: MOST_EVENTS };
  const { events, problems } = await readItinerary(context, sources, wanted);
  return { trips: events && tripsIn(events, home), problems };
}
