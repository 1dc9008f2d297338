// One VEVENT, read as far as its timing. It may be a single event, a series, or a change to one.
import ICAL from 'ical.js';
import { DAY, SECOND, startOfDay } from '../../../rules/time.ts';
import { quote } from '../../../rules/wording.ts';
import { instantOfWall, type Offsets } from '../../../rules/zone-offsets.ts';
import type { Properties } from './properties.ts';
import { parseRule, type Rule } from './rule.ts';
import { instantOf, parseStamp, type Stamp, UTC } from './stamp.ts';
import type { CalendarZones } from './zones.ts';

/** Days follow the wall clock across a clock change. The rest is elapsed time. */
export interface Length {
  days: number;
  elapsed: number;
}

export interface Timing {
  allDay: boolean;
  wall: number;
  /** UTC for an all-day event, so that its instants are its wall times. */
  offsets: Offsets;
  length: Length;
}

export interface Entry extends Timing {
  properties: Properties;
  offset: number;
  sequence: number;
  /** When it was last changed, as written. */
  changedAt: string;
  rules: Rule[];
  exceptRules: Rule[];
  extraDates: { stamp: Stamp; length?: Length }[];
  exceptDates: Stamp[];
  /** The occurrence that this entry changes, and whether it changes all later ones too. */
  replaces?: { stamp: Stamp; andLater: boolean };
}

export function byVersion(a: Entry, b: Entry): number {
  return a.sequence - b.sequence || Number(a.changedAt) - Number(b.changedAt);
}

export function spanOf({ wall, offsets, length }: Timing): { start: number; end: number } {
  return {
    start: instantOfWall(wall, offsets),
    end: instantOfWall(wall + length.days * DAY, offsets) + length.elapsed,
  };
}

const LONGEST = 1000 * 366 * DAY;

function parseLength(text: string): Length {
  try {
    const duration = ICAL.Duration.fromString(text.toUpperCase());
    const days = duration.weeks * 7 + duration.days;
    const total = Math.abs(duration.toSeconds()) * SECOND;
    // ical.js takes the M of "P1M" for minutes.
    if (total < LONGEST && !/^[^T]*[MY]/i.test(text)) {
      return duration.isNegative ? { days: 0, elapsed: 0 } : { days, elapsed: total - days * DAY };
    }
  } catch {
    // The error below words this for the owner.
  }
  throw new Error(`${quote(text)} is not a duration such as PT1H30M`);
}

/** An end before the start says nothing reliable, so the event keeps only its start. */
function lengthBetween(start: Stamp, end: Stamp, floating: Offsets): Length {
  return { days: 0, elapsed: Math.max(0, instantOf(end, floating) - instantOf(start, floating)) };
}

/** Every value of a property that may repeat and may hold a list. A period keeps its second half. */
export function stamps(properties: Properties, name: string, zones: CalendarZones) {
  return properties.all(name).flatMap(({ value, parameters, type }) => {
    const zone = () => (parameters.tzid ? zones.named(String(parameters.tzid)) : undefined);
    return value
      .split(',')
      .filter((item) => item.trim())
      .map((item) => {
        const [start = '', until] = item.split(/(?<=T[\d:]{1,8}Z?)\//i);
        const stamp = parseStamp(type === 'date' ? start.replace(/T0{6}Z?$/i, '') : start, zone);
        return { stamp, until, zone, parameters };
      });
  });
}

function allDayTiming(start: Stamp, end: Stamp | undefined, given: Length | undefined): Timing {
  const wall = startOfDay(start.wall);
  const days = end ? (end.wall - wall) / DAY : (given?.days ?? 0) + (given?.elapsed ?? 0) / DAY;
  return { allDay: true, wall, offsets: UTC, length: { days: Math.max(1, Math.ceil(days)), elapsed: 0 } };
}

function timingOf(properties: Properties, zones: CalendarZones): Timing {
  // The cancellation of one occurrence need not say when it was.
  const start = stamps(properties, properties.has('DTSTART') ? 'DTSTART' : 'RECURRENCE-ID', zones)[0]?.stamp;
  if (!start) throw new Error('it has no DTSTART');
  const end = stamps(properties, 'DTEND', zones)[0]?.stamp;
  const duration = end ? '' : properties.text('DURATION');
  const given = duration ? parseLength(duration) : undefined;

  const isOutlookAllDay =
    properties.keyword('X-MICROSOFT-CDO-ALLDAYEVENT') === 'TRUE' && start.wall === startOfDay(start.wall);
  if (start.isDate || isOutlookAllDay) return allDayTiming(start, end, given);

  const offsets = start.offsets ?? zones.floating;
  return {
    allDay: false,
    wall: start.wall,
    offsets,
    length: given ?? lengthBetween(start, end ?? start, offsets),
  };
}

export function parseEntry(properties: Properties, offset: number, zones: CalendarZones): Entry {
  const timing = timingOf(properties, zones);
  const rules = (name: string) => properties.all(name).map(({ value }) => parseRule(value));
  const periodLength = (start: Stamp, until: string, zone: () => Offsets | undefined) =>
    /^[+-]?P/i.test(until)
      ? parseLength(until)
      : lengthBetween(start, parseStamp(until, zone), timing.offsets);
  const [changed = ''] = properties.lines(properties.has('LAST-MODIFIED') ? 'LAST-MODIFIED' : 'DTSTAMP');
  const [replaced] = stamps(properties, 'RECURRENCE-ID', zones);
  return {
    ...timing,
    properties,
    offset,
    sequence: Number(properties.text('SEQUENCE')) || 0,
    changedAt: changed.replace(/\D/g, ''),
    rules: rules('RRULE'),
    exceptRules: rules('EXRULE'),
    extraDates: stamps(properties, 'RDATE', zones).map(({ stamp, until, zone }) => ({
      stamp,
      length: until ? periodLength(stamp, until, zone) : undefined,
    })),
    exceptDates: stamps(properties, 'EXDATE', zones).map(({ stamp }) => stamp),
    replaces: replaced && {
      stamp: replaced.stamp,
      andLater: /^THISANDFUTURE$/i.test(String(replaced.parameters.range)),
    },
  };
}
