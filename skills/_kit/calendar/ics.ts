// Reads one day's events from an .ics file. An event that cannot be read is reported and skipped.

import { messageOf } from '../../../rules/errors.ts';
import { quote } from '../../../rules/wording.ts';
import { NOT_UTF8 } from '../../../state/read-file.ts';
import type { EntryFault } from '../sources.ts';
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

function guarded<Value>(
  reading: Reading,
  properties: Properties,
  offset: number,
  read: () => Value,
): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof CalendarLimitError) throw error;
    const title = properties.raw('SUMMARY');
    const event = title ? `the event ${quote(title)}` : 'an event';
    reading.faults.push({
      offset,
      text: `${event} was skipped: ${messageOf(error)}. Fix or delete it.`,
      uid: properties.raw('UID').trim(),
    });
    return undefined;
  }
}

/** Entries that share a UID can cancel or replace each other, so they are read together. */
function groupByUid(blocks: readonly Block[]): Iterable<Block[]> {
  const groups = new Map<string | Block, Block[]>();
  for (const block of blocks) {
    const key = uidOf(block.text) || block;
    const group = groups.get(key);
    if (group) group.push(block);
    else groups.set(key, [block]);
  }
  return groups.values();
}

function parseGroup(reading: Reading, blocks: readonly Block[], zones: CalendarZones): Entry[] {
  return blocks.flatMap(({ text, offset }) => {
    const properties = new Properties(text);
    return guarded(reading, properties, offset, () => parseEntry(properties, offset, zones)) ?? [];
  });
}

function readGroup(
  reading: Reading,
  group: readonly Entry[],
  zones: CalendarZones,
  owner: ReadonlySet<string>,
): void {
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
    for (const event of occurrences.flatMap(
      (found) =>
        describe(found, master?.properties, owner, reading.options.withTravel ? zones : undefined) ?? [],
    )) {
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
    guarded(reading, master.properties, master.offset, () => {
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
    guarded(reading, edit.properties, edit.offset, () =>
      add(
        [occurrenceOf(edit, edit, edit.replaces && slotOf(edit, edit.replaces.stamp, zones))].filter(
          (found) => touches(reading.day, found),
        ),
      ),
    );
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

  const wanted = options.uids && new Set(options.uids);
  for (const blocks of groupByUid(events)) {
    if (wanted && !wanted.has(uidOf(blocks[0]?.text ?? ''))) continue;
    if (!options.exhaustive && !blocks.some((block) => mayTouch(day, block))) continue;
    readGroup(reading, parseGroup(reading, blocks, zones), zones, owner);
  }
}

export function readIcs(bytes: Buffer, day: Days, options: IcsOptions = {}): IcsDay {
  const text = undecoded(bytes);
  const { calendars, complete } = scan(text);
  if (calendars.length === 0)
    throw new Error(
      `it is not a calendar: line 1 should be BEGIN:VCALENDAR. ${options.isRemote ? 'Check its URL' : 'Export it again as .ics'}`,
    );

  const reading: Reading = { day, options, openBudget: calendarBudget(), events: [], faults: [] };
  for (const calendar of calendars) readCalendar(reading, calendar);
  if (!complete) {
    reading.faults.push({
      offset: text.trimEnd().length,
      text: options.isRemote
        ? 'it stops early, so events may be missing.'
        : 'the file stops early, so events may be missing. Export it again.',
    });
  }

  const lineAt = lineFinder(text);
  const faults = reading.faults
    .sort((a, b) => a.offset - b.offset)
    .map(({ offset, text, uid }) => ({ text: `line ${lineAt(offset)}: ${text}`, uid }));
  const { events } = reading;
  const garbled = events.find(({ title, place }) => (title + place).includes('\ufffd'));
  const remedy = options.isRemote
    ? 'some letters cannot be read. Retype them where the calendar is kept.'
    : NOT_UTF8;
  if (garbled) faults.push({ text: `${quote(garbled.title)}: ${remedy}`, uid: garbled.uid });
  return { events, faults, complete };
}
