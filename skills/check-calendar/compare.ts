// Tells what changed between two looks at the calendars.
import { wallAt } from '../../rules/local-time.ts';
import { startOfDay } from '../../rules/time.ts';
import type { Look, SeenEvent } from '../../state/files/calendar-state.ts';
import type { Agenda, SourcedEvent } from '../_kit/calendar/agenda.ts';
import { isWithin } from '../_kit/sources.ts';

/** What an event seen before and one read now have in common. */
export type Timed = Omit<SeenEvent, 'source' | 'reminded'>;

interface Comparison {
  /** Each event seen now, with what it was before. */
  pairs: Map<SourcedEvent, SeenEvent>;
  added: SourcedEvent[];
  /** No longer in view: cancelled, or moved beyond it. */
  gone: SeenEvent[];
  /** Not seen, but only because their source could not be read. */
  doubtful: SeenEvent[];
}

export function isInDoubt({ source, uid }: SeenEvent, { problems, sources }: Agenda): boolean {
  // A calendar that has vanished is not a set of cancellations, unless it was one event's own file, as sync tools keep them.
  if (!sources.includes(source) && !source.endsWith(`/${uid}.ics`)) return true;
  return problems.some(
    (problem) => isWithin(source, problem.source) && (!problem.uid || problem.uid === uid),
  );
}

export function occurrenceKey({ uid, slot }: Timed): string | undefined {
  return uid ? `${slot} ${uid}` : undefined;
}

/** How far ahead the last look saw this source. */
export function horizonOf(source: string, { unread, until }: Look): number {
  const overlapping = Object.entries(unread).filter(
    ([other]) => isWithin(source, other) || isWithin(other, source),
  );
  return Math.min(until, ...overlapping.map(([, seen]) => seen));
}

export function compare(before: Look, agenda: Agenda, zone: string): Comparison {
  const { events } = agenda;
  const pairs = new Map<SourcedEvent, SeenEvent>();
  const unmatched = new Set(before.events);
  const wasInView = ({ source, allDay, start }: SourcedEvent) => {
    const horizon = horizonOf(source, before);
    return start < (allDay ? wallAt(horizon, before.zone) : horizon);
  };

  const pairBy = (keyOf: (event: Timed) => string | undefined, among: readonly SourcedEvent[] = events) => {
    const waiting = Map.groupBy(unmatched, keyOf);
    waiting.delete(undefined);
    for (const event of among) {
      const old = pairs.has(event) ? undefined : waiting.get(keyOf(event))?.shift();
      if (old && unmatched.delete(old)) pairs.set(event, old);
    }
  };
  pairBy(({ uid, start }) => (uid ? `${start} ${uid}` : undefined));
  // Some feeds make up new UIDs with every download.
  pairBy(({ title, start }) => `${start} ${title}`);
  pairBy(occurrenceKey);
  // A whole series was given a new time, so its occurrences are new ones on the same days.
  const dayOf = ({ start, allDay }: Timed) => startOfDay(allDay ? start : wallAt(start, zone));
  pairBy((event) => (event.uid ? `${dayOf(event)} ${event.uid}` : undefined), events.filter(wasInView));

  // A file whose events have turned up in a new one was exported again under another name.
  const earlier = new Set(before.events.map(({ source }) => source));
  const successors = new Map(
    [...pairs].flatMap(([{ source, uid }, old]) =>
      uid === old.uid && !earlier.has(source) && !agenda.sources.includes(old.source)
        ? [[old.source, source]]
        : [],
    ),
  );
  const missing = [...unmatched].map((old) => ({ ...old, source: successors.get(old.source) ?? old.source }));
  return {
    pairs,
    added: events.filter((event) => !pairs.has(event) && wasInView(event)),
    gone: missing.filter((old) => !isInDoubt(old, agenda)),
    doubtful: missing.filter((old) => isInDoubt(old, agenda)),
  };
}

/** An event with no zone of its own keeps its clock time when the owner travels. That is not a move. */
export function hasMoved(old: Timed, oldZone: string, event: Timed, zone: string): boolean {
  if (old.allDay === event.allDay && old.start === event.start && old.end === event.end) return false;
  return (
    oldZone === zone || old.allDay || event.allDay || wallAt(old.start, oldZone) !== wallAt(event.start, zone)
  );
}
