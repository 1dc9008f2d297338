// What a trip lacks, over its whole length, and what is left of that by a given day.
import { DAY, dateOfWall, HOUR } from '../../rules/time.ts';
import { type Beds, nightsWithBed } from './beds.ts';
import { endClock, nightsBetween, startClock } from './clocks.ts';
import { saysTrip } from './kinds.ts';
import type { Leg } from './legs.ts';
import { GAP_KINDS, type Gap } from './state.ts';
import type { Trip } from './trips.ts';

// A night needs a bed when the owner is on the ground from 02:00 to 05:00, and for longer than a layover.
const BEDTIME = DAY + 2 * HOUR;
const WAKING = DAY + 5 * HOUR;
const LONGEST_LAYOVER = 8 * HOUR;

/** The times at which the owner is surely on the ground and away, as wall times. */
function stopsOf({ legs, last }: Trip, hasBed: boolean): { from: number; to: number }[] {
  const isHomeAfter = (leg: Leg) => leg.goesHome || (!!leg.to && leg.to === legs[0]?.from);
  const stops = legs.flatMap((leg, index) => {
    const next = legs[index + 1];
    if (!next || isHomeAfter(leg) || next.event.start - leg.event.end <= LONGEST_LAYOVER) return [];
    return { from: leg.arrives.latest, to: next.departs.earliest };
  });

  // After the last leg the owner may be home, unless all that is booked is the way out.
  const [out, final] = [legs[0], legs.at(-1)];
  if (!out || !final || hasBed || stops.length > 0 || legs.some(isHomeAfter)) return stops;
  const isOneWay = out === final || (out.from && final.to) || out.leavesHome;
  return isOneWay ? [{ from: final.arrives.latest, to: last + DAY }] : [];
}

export function gapOf(trip: Trip, beds: Beds): Gap | undefined {
  const nights = nightsBetween(trip.first, trip.last);
  const withBed = nightsWithBed(nights, beds);
  for (const night of trip.maybeStays.flatMap(({ start, end }) => nightsBetween(start, end)))
    withBed.add(night);
  const hasBed = withBed.size > 0;
  const gap = (kind: Gap['kind'], lacking: readonly number[]) =>
    lacking.length > 0 ? { kind, nights: lacking.map(dateOfWall) } : undefined;

  if (trip.legs.length === 0) {
    const isBare = !hasBed && trip.others.length === 0 && saysTrip(trip.event);
    return isBare ? gap('nothing_booked', nights) : undefined;
  }

  const stops = stopsOf(trip, hasBed);
  // A night on a ferry or a bus needs no bed. A hire car that is kept for days is not such a ride.
  const rides = trip.others
    .filter(({ allDay, start, end }) => !allDay && end - start > 4 * HOUR && end - start < DAY)
    .map((event) => ({ from: startClock(event).earliest, to: endClock(event).latest }));
  const needsBed = (night: number) =>
    stops.some(({ from, to }) => from <= night + BEDTIME && to >= night + WAKING) &&
    !rides.some(({ from, to }) => from < night + WAKING && to > night + BEDTIME);
  return gap(
    hasBed ? 'uncovered_nights' : 'no_hotel',
    nights.filter((night) => !withBed.has(night) && needsBed(night)),
  );
}

export function fromNight(gap: Gap | undefined, date: string): Gap | undefined {
  const nights = gap?.nights.filter((night) => night >= date) ?? [];
  return gap && nights.length > 0 ? { ...gap, nights } : undefined;
}

const isWorseKind = (gap: Gap, than: Gap) => GAP_KINDS.indexOf(gap.kind) > GAP_KINDS.indexOf(than.kind);

/** What `gap` has that `known` has not: all of it if it is of a worse kind, or else its other nights. */
export function beyond(gap: Gap | undefined, known: Gap | undefined): Gap | undefined {
  if (!gap || !known || isWorseKind(gap, known)) return gap;
  const nights = gap.nights.filter((night) => !known.nights.includes(night));
  if (nights.length === 0) return undefined;
  return nights.length === gap.nights.length ? gap : { kind: 'uncovered_nights', nights };
}

export function together(gap: Gap, other: Gap = gap): Gap {
  const nights = [...new Set([...gap.nights, ...other.nights])].sort();
  return { kind: isWorseKind(other, gap) ? other.kind : gap.kind, nights };
}
