import { whenClocksReach } from '../../../rules/local-time.ts';
import { addDays, dateOfWall, iso, wallOf } from '../../../rules/time.ts';
import type { Spot } from '../../../rules/whereabouts.ts';

/** One occurrence of an event. */
export interface CalendarEvent {
  uid: string;
  title: string;
  place: string;
  allDay: boolean;
  /** Instants or, for an all-day event, wall times at midnight. The end is exclusive. */
  start: number;
  end: number;
  /** False for an event marked as free time, which clashes with nothing. */
  busy: boolean;
  tentative: boolean;
  declined: boolean;
  /** For an occurrence of a series, the start that the series gave it. It stays when the occurrence is moved. */
  slot?: number;
  /** Present only when an itinerary or the day's drives are being read. */
  travel?: TravelClues;
}

export interface TravelClues {
  /** IANA names, where the event gives them. */
  startZone?: string;
  endZone?: string;
  spot?: Spot;
  description: string;
  /** Its X-DAYBELL-… properties, each as a line like "VEHICLE: Blue". */
  notes?: string[];
}

/** Whole local days from `date` on, as instants for timed events and as wall times for all-day ones. */
export interface Days {
  date: string;
  zone: string;
  instants: Span;
  walls: Span;
}

export interface Span {
  from: number;
  to: number;
}

export function daysFrom(date: string, zone: string, count = 1): Days {
  const next = addDays(date, count);
  return {
    date,
    zone,
    instants: { from: whenClocksReach(date, '00:00', zone), to: whenClocksReach(next, '00:00', zone) },
    walls: { from: wallOf(date), to: wallOf(next) },
  };
}

export function touches(
  day: Days,
  { allDay, start, end }: Pick<CalendarEvent, 'allDay' | 'start' | 'end'>,
): boolean {
  const { from, to } = allDay ? day.walls : day.instants;
  return start < to && (end > from || start >= from);
}

export function inDayOrder(a: CalendarEvent, b: CalendarEvent): number {
  return Number(b.allDay) - Number(a.allDay) || a.start - b.start || a.end - b.end;
}

export function eventJson({ title, allDay, start, end, place, tentative, declined }: CalendarEvent) {
  const write = allDay ? dateOfWall : iso;
  return { title, all_day: allDay, start: write(start), end: write(end), place, tentative, declined };
}
