// What an occurrence says besides its time.

import type { CalendarEvent, TravelClues } from './event.ts';
import type { Properties } from './properties.ts';
import type { Occurrence } from './series.ts';
import type { CalendarZones } from './zones.ts';

const NOTES = ['VEHICLE', 'DRIVER', 'DISTANCE'];

/** Another guest's refusal must never hide the owner's meeting, so the owner has to be recognised. */
function isDeclined(properties: Properties, owner: ReadonlySet<string>): boolean {
  const guests = properties.lines('ATTENDEE');
  const refusals = guests.filter((line) => /;PARTSTAT="?DECLINED/i.test(line));
  const addresses = (line: string) => line.toLowerCase().match(/(?<=:|;email="?)[^\s:;"]+@[^\s:;"]+/g) ?? [];
  if (refusals.some((line) => addresses(line).some((address) => owner.has(address)))) return true;
  // With one guest and no organiser, that guest can only be the calendar's owner.
  return owner.size === 0 && guests.length === 1 && refusals.length === 1 && !properties.has('ORGANIZER');
}

function travelClues(properties: Properties, zones: CalendarZones): TravelClues {
  const zoneOf = (name: string) => {
    const [time] = properties.all(name);
    return time?.parameters.tzid && !/Z$/i.test(time.value)
      ? zones.ianaName(String(time.parameters.tzid))
      : undefined;
  };
  const appleSpot = /:geo:([-\d.,]+)$/.exec(properties.lines('X-APPLE-STRUCTURED-LOCATION')[0] ?? '')?.[1];
  const position = properties.text('GEO') || appleSpot || '';
  const [latitude = Number.NaN, longitude = Number.NaN] = position.split(/\\?[;,]/).map(Number.parseFloat);
  return {
    startZone: zoneOf('DTSTART'),
    endZone: zoneOf('DTEND'),
    spot: Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : undefined,
    description: properties.text('DESCRIPTION'),
    notes: NOTES.flatMap((name) =>
      properties.all(`X-DAYBELL-${name}`).map(({ value }) => `${name}: ${value}`),
    ),
  };
}

/** Undefined for a cancelled occurrence. A change that has no title keeps that of its series. */
export function describe(
  { entry, allDay, start, end, slot }: Occurrence,
  series: Properties | undefined,
  owner: ReadonlySet<string>,
  travelZones?: CalendarZones,
): CalendarEvent | undefined {
  const own = entry.properties;
  const status = own.keyword('STATUS');
  if (status === 'CANCELLED' || status === 'CANCELED') return undefined;
  return {
    uid: own.raw('UID').trim(),
    slot,
    title: (own.has('SUMMARY') ? own : (series ?? own)).text('SUMMARY'),
    place: own.text('LOCATION'),
    allDay,
    start,
    end,
    busy: own.keyword('TRANSP') !== 'TRANSPARENT',
    tentative: status === 'TENTATIVE',
    declined: isDeclined(own, owner),
    travel: travelZones && travelClues(own, travelZones),
  };
}
