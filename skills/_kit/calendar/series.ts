// The occurrences on one day of the entries that share a UID.
import { DAY, startOfDay } from '../../../rules/time.ts';
import { instantOfWall } from '../../../rules/zone-offsets.ts';
import type { Spend } from './budget.ts';
import { byVersion, type Entry, type Length, spanOf, type Timing } from './entry.ts';
import { type Days, type Span, touches } from './event.ts';
import { wallTimes } from './recurrence.ts';
import type { Rule } from './rule.ts';
import { instantOf, type Stamp } from './stamp.ts';
import type { CalendarZones } from './zones.ts';

export interface Occurrence {
  entry: Entry;
  allDay: boolean;
  start: number;
  end: number;
  slot?: number;
}

/** A place in a series, by the wall time and the instant that the series' own rules give it. */
interface Slot {
  wall: number;
  instant: number;
  length?: Length;
}

function slotAt(master: Entry, wall: number): Slot {
  return { wall, instant: instantOfWall(wall, master.offsets) };
}

/** Writers refer to a slot in any form: a date or a time, in UTC, in any zone or in none. */
export function slotOf(master: Entry, stamp: Stamp, zones: CalendarZones): Slot {
  if (master.allDay) return slotAt(master, zones.dayOf(stamp));
  if (stamp.isDate) return slotAt(master, stamp.wall + master.wall - startOfDay(master.wall));
  const instant = instantOf(stamp, master.offsets);
  const wall = instant + master.offsets(instant);
  // Some writers name an occurrence by the midnight of its day.
  const isDayOnly =
    wall === startOfDay(wall) &&
    stamp.wall === wall &&
    master.rules.length > 0 &&
    master.rules.every(isOnceADay);
  return isDayOnly ? slotAt(master, wall + master.wall - startOfDay(master.wall)) : { wall, instant };
}

function isOnceADay({ frequency, hours }: Rule): boolean {
  return !hours && !/^(SECOND|MINUTE|HOUR)/.test(frequency);
}

function ruleSlots(master: Entry, rule: Rule, span: Span, zones: CalendarZones, spend: Spend): Slot[] {
  const { until } = rule;
  const lastDay = until && (until.isDate || master.allDay) ? zones.dayOf(until) : Infinity;
  const lastInstant = until && lastDay === Infinity ? instantOf(until, master.offsets) : Infinity;
  const to = Math.min(span.to, lastDay + DAY, lastInstant + DAY);
  if (to <= span.from) return [];
  const walls = wallTimes(rule, master.wall, { from: span.from, to }, spend);
  return walls
    .map((wall) => slotAt(master, master.allDay ? startOfDay(wall) : wall))
    .filter(({ instant }) => instant <= lastInstant);
}

/** The slots within a span of wall times, and all that are listed one by one. */
function slotsOf(master: Entry, span: Span, zones: CalendarZones, spend: Spend): Slot[] {
  const fromRules = (rules: readonly Rule[]) =>
    rules.flatMap((rule) => ruleSlots(master, rule, span, zones, spend));
  const endedBeforeItBegan = master.rules.some(
    ({ until }) =>
      until &&
      (until.isDate || master.allDay
        ? zones.dayOf(until) < startOfDay(master.wall)
        : instantOf(until, master.offsets) < slotAt(master, master.wall).instant),
  );
  const listed = master.extraDates.map(({ stamp, length }) => ({ ...slotOf(master, stamp, zones), length }));
  const slots = [
    ...(endedBeforeItBegan ? [] : [slotAt(master, master.wall)]),
    ...fromRules(master.rules),
    ...listed,
  ];
  spend(listed.length);

  const byInstant = new Map(slots.map((slot) => [slot.instant, slot]));
  for (const { instant } of fromRules(master.exceptRules)) byInstant.delete(instant);
  return [...byInstant.values()];
}

function exclusionsOf(master: Entry, zones: CalendarZones): (slot: Slot) => boolean {
  const instants = new Set(master.exceptDates.map((stamp) => slotOf(master, stamp, zones).instant));
  const days = new Set(master.exceptDates.filter(({ isDate }) => isDate).map(({ wall }) => wall));
  return ({ instant, wall }) => instants.has(instant) || days.has(startOfDay(wall));
}

/** A change's timing on the series' clock, so that later occurrences follow the series' clock changes. */
function onClockOf(master: Entry, change: Entry): Timing {
  if (master.allDay || change.allDay) return change;
  const { start } = spanOf(change);
  return { ...change, wall: start + master.offsets(start), offsets: master.offsets };
}

export function occurrenceOf(entry: Entry, timing: Timing, slot: Slot | undefined): Occurrence {
  return { entry, allDay: timing.allDay, ...spanOf(timing), slot: slot?.instant };
}

export function seriesOn(
  day: Days,
  master: Entry,
  edits: readonly Entry[],
  zones: CalendarZones,
  spend: Spend,
): Occurrence[] {
  const repeats = master.rules.length + master.extraDates.length > 0;
  const isExcluded = exclusionsOf(master, zones);
  const changes = new Map<number, { entry: Entry; slot: Slot }>();
  for (const entry of edits.toSorted(byVersion)) {
    const slot = entry.replaces && slotOf(master, entry.replaces.stamp, zones);
    if (slot) changes.set(slot.instant, { entry, slot });
  }

  // A change from before the series was cancelled, cut short or given a new time no longer has an occurrence to change.
  const isLeftBehind = (entry: Entry, { wall, instant }: Slot) =>
    entry.sequence < master.sequence &&
    (master.properties.keyword('STATUS') === 'CANCELLED' ||
      !slotsOf(master, { from: wall - DAY, to: wall + DAY }, zones, spend).some(
        (slot) => slot.instant === instant,
      ));

  // Some writers exclude a slot as well as moving it, and others leave the change behind when a
  // moved occurrence is deleted. Whichever was changed last wins.
  const found = [...changes.values()]
    .filter(({ entry, slot }) => !isExcluded(slot) || entry.sequence > master.sequence)
    .filter(({ entry, slot }) => touches(day, occurrenceOf(entry, entry, slot)) && !isLeftBehind(entry, slot))
    .map(({ entry, slot }) => occurrenceOf(entry, entry, slot));

  // Each "this and later" change starts a new stretch, moved and shaped like that change.
  const stretches = [...changes.values()]
    .filter(({ entry }) => entry.replaces?.andLater)
    .sort((a, b) => a.slot.instant - b.slot.instant);
  stretches.unshift({ entry: master, slot: { instant: -Infinity, wall: master.wall } });

  for (const [index, { entry, slot: first }] of stretches.entries()) {
    const [from, to] = [first.instant, stretches[index + 1]?.slot.instant ?? Infinity];
    const timing = entry === master ? master : onClockOf(master, entry);
    const shift = timing.wall - first.wall;
    const reach = timing.length.days * DAY + timing.length.elapsed;
    // No zone is a whole day from UTC, so a day's margin on each side covers them all.
    const span = { from: day.instants.from - shift - reach - DAY, to: day.instants.to - shift + DAY };
    for (const slot of slotsOf(master, span, zones, spend)) {
      if (slot.instant < from || slot.instant >= to || changes.has(slot.instant) || isExcluded(slot))
        continue;
      const wall = timing.allDay ? startOfDay(slot.wall + shift) : slot.wall + shift;
      const length = slot.length ?? timing.length;
      found.push(occurrenceOf(entry, { ...timing, wall, length }, repeats ? slot : undefined));
    }
  }
  return found.filter((occurrence) => touches(day, occurrence));
}
