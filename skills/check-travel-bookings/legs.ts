// Flights and trains: where they go, and the round trips that they make by themselves.

import { DAY } from '../../rules/time.ts';
import { plainWords } from '../../rules/words.ts';
import type { CalendarEvent } from '../_kit/calendar/event.ts';
import { type Clock, endClock, startClock } from './clocks.ts';

const LONGEST_ROUND_TRIP = 30 * DAY;

export interface Home {
  zone: string;
  places: readonly string[];
}

export interface Leg {
  event: CalendarEvent;
  departs: Clock;
  arrives: Clock;
  /** Airport codes, if the title has them. */
  from?: string;
  to?: string;
  leavesHome: boolean;
  goesHome: boolean;
}

export function namesHome(text: string, { places }: Home): boolean {
  const spaced = (name: string) => ` ${plainWords(name).join(' ')} `;
  const words = spaced(text);
  return words.trim() !== '' && places.some((place) => words.includes(spaced(place)));
}

/** What a title has before and after its "to". Without one, the whole title is where it goes. */
export function endsOf(title: string): { origin: string; destination: string } {
  const parts = title.split(/ to |→|->|(?<=\b[A-Z]{3}) ?[-–] ?(?=[A-Z]{3}\b)/);
  return { origin: parts.length > 1 ? (parts[0] ?? '') : '', destination: parts.at(-1) ?? '' };
}

export function legOf(event: CalendarEvent, home: Home): Leg {
  const { origin, destination } = endsOf(event.title);
  const { startZone, endZone = startZone } = event.travel ?? {};
  const changesZone = startZone !== endZone;
  return {
    event,
    departs: startClock(event),
    arrives: endClock(event),
    from: /\b[A-Z]{3}$/.exec(origin.trim())?.[0],
    to: /^[A-Z]{3}\b/.exec(destination.trim())?.[0],
    leavesHome: namesHome(origin, home) || (changesZone && startZone === home.zone),
    goesHome:
      namesHome(destination, home) ||
      /\b(home|back|return)\b/i.test(destination) ||
      (changesZone && endZone === home.zone),
  };
}

function followsOn(last: Leg, next: Leg): boolean {
  const zone = last.event.travel?.endZone;
  return last.to && next.from ? last.to === next.from : !!zone && zone === next.event.travel?.startZone;
}

/** Unbroken chains from home to home. With a link missing, the owner may have been home in between. */
export function roundTrips(legs: readonly Leg[]): { out: Leg; back: Leg }[] {
  const found: { out: Leg; back: Leg }[] = [];
  let open: { out: Leg; back: Leg } | undefined;
  for (const leg of legs) {
    if (open && followsOn(open.back, leg) && leg.event.end - open.out.event.start <= LONGEST_ROUND_TRIP) {
      open.back = leg;
      if (!leg.goesHome) continue;
      found.push(open);
      open = undefined;
    } else open = leg.leavesHome && !leg.goesHome ? { out: leg, back: leg } : undefined;
  }
  return found;
}
