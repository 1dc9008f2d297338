// Reads one day's events from an .ics file. An event that cannot be read is reported and skipped.

import { messageOf } from '../../../rules/errors.ts';
import { quote } from '../../../rules/wording.ts';
import { NOT_UTF8 } from '../../../state/read-file.ts';
import { type EntryFault, skippedEvent } from '../sources.ts';
import { CalendarLimitError, calendarBudget, type Spend } from './budget.ts';
import { describe } from './details.ts';
import { byVersion, type Entry, parseEntry } from './entry.ts';
import { type CalendarEvent, type Days, touches } from './event.ts';
import { mayTouch } from './prefilter.ts';
import { Properties, uidOf } from './properties.ts';
import type { EventQuery } from './request.ts';
import { type Block, lineFinder, type RawCalendar, scan, undecoded } from './scan.ts';
import { type Occurrence, occurrenceOf, seriesOn, slotOf } from './series.ts';
import { CalendarZones } from './zones.ts';

const MOST_FROM_ONE_EVENT = 1500;
const MOST_IN_A_DAY = 10_000;

const FILE_FAULTS = {
  remedy: 'Export it again as .ics',
  cutShort: 'the file stops early, so events may be missing. Export it again.',
  garbled: NOT_UTF8,
};
const REMOTE_FAULTS = {
  remedy: 'Check its URL',
  cutShort: 'it stops early, so events may be missing.',
  garbled: 'some letters cannot be read. Retype them where the calendar is kept.',
};

interface IcsOptions extends Partial<Omit<EventQuery, 'day'>> {
  /** The calendar comes from a server, so the owner has no file to mend. */
  isRemote?: boolean;
  /** Parses every event, without the short cut. */
  exhaustive?: boolean;
}

export interface IcsDay {
  events: CalendarEvent[];
  /** Each starts with its line number, or its event's title. */
  faults: EntryFault[];
  complete: boolean;
}

interface Reading {
  day: Days;
  options: IcsOptions;
  openBudget(): Spend;
  events: CalendarEvent[];
  faults: (EntryFault & { offset: number })[];
}

/** A fault in one event is noted, and costs no other. */
function guarded<Value>(
  reading: Reading,
  { properties, offset }: Pick<Entry, 'properties' | 'offset'>,
  read: () => Value,
): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof CalendarLimitError) throw error;
    const text = skippedEvent(properties.raw('SUMMARY'), messageOf(error));
    reading.faults.push({ offset, text, uid: properties.raw('UID').trim() });
    return undefined;
  }
}

function readGroup(reading: Reading, group: Entry[], zones: CalendarZones, owner: Set<string>): void {
  const edits = group.filter(({ replaces }) => replaces);
  const newest = group.reduce(
    (most, { replaces, sequence }) => (replaces ? most : Math.max(most, sequence)),
    -Infinity,
  );
  // Versions of one event differ in SEQUENCE. Careless feeds give one UID to many separate events.
  const current = group.filter(({ replaces, sequence }) => !replaces && sequence === newest).sort(byVersion);
  const lastChanges = new Map(current.map(({ wall, changedAt }) => [wall, changedAt]));
  const masters = current.filter(({ wall, changedAt }) => lastChanges.get(wall) === changedAt);
  const seen = new Set<string>();

  const add = (occurrences: readonly Occurrence[], master?: Entry) => {
    if (occurrences.length > MOST_FROM_ONE_EVENT) {
      throw new Error(`it repeats more than the limit of ${MOST_FROM_ONE_EVENT} times a day`);
    }
    for (const found of occurrences) {
      const event = describe(
        found,
        master?.properties,
        owner,
        reading.options.withTravel ? zones : undefined,
      );
      if (!event) continue;
      const identity = `${event.start} ${event.title}`;
      if (!seen.has(identity)) reading.events.push(event);
      seen.add(identity);
    }
    if (reading.events.length > MOST_IN_A_DAY) {
      throw new CalendarLimitError(
        `it has more than the limit of ${MOST_IN_A_DAY} events on one day. Split the calendar`,
      );
    }
  };

  const read = masters.filter((master) =>
    guarded(reading, master, () => {
      const spend = reading.openBudget();
      spend(edits.length);
      add(seriesOn(reading.day, master, edits, zones, spend), master);
      return true;
    }),
  );
  if (read.length > 0) return;

  // A guest invited to single occurrences has the changes without their series.
  const bySlot = new Map(edits.toSorted(byVersion).map((edit) => [edit.replaces?.stamp.wall, edit]));
  for (const edit of bySlot.values()) {
    guarded(reading, edit, () => {
      const found = occurrenceOf(edit, edit, edit.replaces && slotOf(edit, edit.replaces.stamp, zones));
      if (touches(reading.day, found)) add([found]);
    });
  }
}

function readCalendar(reading: Reading, { header, zones: zoneBlocks, events }: RawCalendar): void {
  const { day, options, openBudget } = reading;
  const properties = new Properties(header);
  if (properties.keyword('METHOD') === 'CANCEL') return;
  const zones = new CalendarZones(zoneBlocks, properties.text('X-WR-TIMEZONE'), day.zone, openBudget);
  // Google names a person's main calendar after their address.
  const name = properties.text('X-WR-CALNAME').toLowerCase();
  const owner = new Set(options.owner?.length ? options.owner : /^[^\s@]+@\S+$/.test(name) ? [name] : []);

  const wanted = options.uids && new Set<string | Block>(options.uids);
  // Entries that share a UID can cancel or replace each other, so they are read together.
  for (const [uid, blocks] of Map.groupBy(events, (block) => uidOf(block.text) || block)) {
    if (wanted && !wanted.has(uid)) continue;
    if (!options.exhaustive && !blocks.some((block) => mayTouch(day, block))) continue;
    const entries = blocks.flatMap(({ text, offset }) => {
      const properties = new Properties(text);
      return guarded(reading, { properties, offset }, () => parseEntry(properties, offset, zones)) ?? [];
    });
    readGroup(reading, entries, zones, owner);
  }
}

export function readIcs(bytes: Buffer, day: Days, options: IcsOptions = {}): IcsDay {
  const words = options.isRemote ? REMOTE_FAULTS : FILE_FAULTS;
  const text = undecoded(bytes);
  const { calendars, complete } = scan(text);
  if (calendars.length === 0)
    throw new Error(`it is not a calendar: line 1 should be BEGIN:VCALENDAR. ${words.remedy}`);

  const reading: Reading = { day, options, openBudget: calendarBudget(), events: [], faults: [] };
  for (const calendar of calendars) readCalendar(reading, calendar);
  if (!complete) reading.faults.push({ offset: text.trimEnd().length, text: words.cutShort });

  const lineAt = lineFinder(text);
  const faults = reading.faults
    .sort((a, b) => a.offset - b.offset)
    .map(({ offset, text, uid }) => ({ text: `line ${lineAt(offset)}: ${text}`, uid }));
  const { events } = reading;
  const garbled = events.find(({ title, place }) => (title + place).includes('\ufffd'));
  if (garbled) faults.push({ text: `${quote(garbled.title)}: ${words.garbled}`, uid: garbled.uid });
  return { events, faults, complete };
}
