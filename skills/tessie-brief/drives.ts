// Today's remaining drives, from the calendars, by vehicle.

import { setTimeout as sleep } from 'node:timers/promises';
import { localDate } from '../../rules/local-time.ts';
import { SECOND } from '../../rules/time.ts';
import type { Spot } from '../../rules/whereabouts.ts';
import { fold } from '../../rules/words.ts';
import type { Agenda } from '../_kit/calendar/agenda.ts';
import { type CalendarEvent, daysFrom } from '../_kit/calendar/event.ts';
import { readOwnerDay } from '../_kit/owner-sources.ts';
import type { Reader } from '../_kit/sources.ts';
import type { FleetCheck, Vin } from './api.ts';
import { hasPhysicalPlace, kilometresOf, type Notes, notesOf } from './event-notes.ts';
import type { Vehicle } from './fleet.ts';
import type { TessieOptions } from './options.ts';

const CALENDAR_PATIENCE = 35 * SECOND;
const NO_VEHICLE = 'none';

/** With neither a distance nor a spot, its length is unknown. */
export interface Drive {
  vin: Vin;
  start: number;
  /** An all-day event counts too, since it has no time of departure. */
  isUnderWay: boolean;
  statedKm?: number;
  spot?: Spot;
}

/** The one value that all agree on. */
function agreed<Value>(values: readonly Value[]): Value | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

/** What names the event's vehicle: the event, else its driver, else the default. */
function vehicleNames({ uid, title }: CalendarEvent, notes: Notes, options: TessieOptions) {
  const listed = options.event_vehicles.filter(({ event }) => event === uid || fold(event) === fold(title));
  const byEvent = [...notes.vehicle, ...listed.map(({ vehicle }) => vehicle)];
  if (byEvent.length > 0) return byEvent;
  if (notes.driver.length === 0) return [options.default_vehicle];
  return notes.driver.flatMap((name) => {
    const theirs = options.person_vehicles.filter(({ driver }) => fold(driver) === fold(name));
    return theirs.length > 0 ? theirs.map(({ vehicle }) => vehicle) : [undefined];
  });
}

function findVehicle(fleet: readonly Vehicle[], typed = ''): Vin | typeof NO_VEHICLE | undefined {
  const key = fold(typed);
  const named = fleet.filter(({ vin, name }) => key !== '' && [vin, name].map(fold).includes(key));
  return named.length === 0 && key === NO_VEHICLE ? NO_VEHICLE : agreed(named)?.vin;
}

function lengthOf({ place, travel }: CalendarEvent, notes: Notes, { places }: TessieOptions) {
  if (notes.distance.length > 0) return { statedKm: agreed(notes.distance.map(kilometresOf)) };
  return { spot: travel?.spot ?? agreed(places.filter(({ name }) => fold(name) === fold(place))) };
}

/** Undefined if the calendars take too long. It saves no copy of any. */
async function readAgenda(reader: Reader, zone: string, patience: number): Promise<Agenda | undefined> {
  const day = daysFrom(localDate(reader.now, zone), zone);
  const waiting = new AbortController();
  return Promise.race([
    readOwnerDay({ ...reader, dryRun: true }, day, { withTravel: true }),
    sleep(Math.max(0, patience), undefined, waiting),
  ]).finally(() => waiting.abort());
}

/** In order of time. Undefined when a drive could be missing, or could be any vehicle's. */
export async function readDrives(
  reader: Reader,
  { options, now, timeLeft }: FleetCheck,
  fleet: readonly Vehicle[],
  zone: string,
): Promise<Drive[] | undefined> {
  const agenda = await readAgenda(reader, zone, Math.min(CALENDAR_PATIENCE, timeLeft()));
  if (!agenda || agenda.sources.length === 0 || agenda.problems.length > 0) return undefined;

  const drives: Drive[] = [];
  for (const event of agenda.events) {
    const { allDay, start, end } = event;
    if ((!allDay && start < now && end <= now) || !hasPhysicalPlace(event)) continue;
    const notes = notesOf(event);
    const vin = agreed(vehicleNames(event, notes, options).map((name) => findVehicle(fleet, name)));
    if (vin === undefined) return undefined;
    if (vin !== NO_VEHICLE)
      drives.push({ vin, start, isUnderWay: allDay || start < now, ...lengthOf(event, notes, options) });
  }
  return drives;
}
