// One look at today and tomorrow, and what changed since the last.

import { localDate, wallAt } from '../../rules/local-time.ts';
import { addDays } from '../../rules/time.ts';
import { type Look, type SeenEvent, seenEvent } from '../../state/files/calendar-state.ts';
import { type Days, daysFrom, touches } from '../_kit/calendar/event.ts';
import { readAllEvents } from '../_kit/owner-sources.ts';
import { isWithin, type Reader, type SourceProblem } from '../_kit/sources.ts';
import { compare, hasMoved, horizonOf, isInDoubt, occurrenceKey, type Timed } from './compare.ts';
import type { Fingerprint } from './due.ts';

const DAYS_WATCHED = 2;
const SEARCH = { daysBack: 30, days: 400 };

export type Change =
  { kind: 'added' | 'cancelled'; event: Timed } | { kind: 'moved'; event: Timed; from: Timed };

/** Looks further afield for events that left the view, to tell a move from a cancellation. */
async function findMoved(context: Reader, gone: readonly SeenEvent[], view: Days) {
  const uids = [...new Set(gone.map(({ uid }) => uid).filter(Boolean))];
  const wide = daysFrom(addDays(view.date, -SEARCH.daysBack), view.zone, SEARCH.days);
  const agenda = uids.length > 0 ? await readAllEvents(context, wide, { uids }) : undefined;
  const found = new Map(agenda?.events.map((event) => [occurrenceKey(event), event]));
  const unknown = gone.filter((old) => agenda && isInDoubt(old, agenda));
  const changes = gone
    .filter((old) => !unknown.includes(old))
    .map((old): Change => {
      const event = old.uid ? found.get(occurrenceKey(old)) : undefined;
      return event ? { kind: 'moved', event, from: old } : { kind: 'cancelled', event: old };
    });
  return { changes, unknown };
}

/** A series that was split or given another day comes as one event gone and another like it added. */
function joinMoves(changes: readonly Change[], zone: string): Change[] {
  const added = new Set(changes.filter(({ kind }) => kind === 'added'));
  const isSame = (a: Timed, b: Timed) =>
    a.title === b.title && (a.uid === b.uid || localDate(a.start, zone) === localDate(b.start, zone));
  const others = changes
    .filter((change) => !added.has(change))
    .map((change): Change => {
      const twin =
        change.kind === 'cancelled' ? [...added].find(({ event }) => isSame(event, change.event)) : undefined;
      return twin && added.delete(twin) ? { kind: 'moved', event: twin.event, from: change.event } : change;
    });
  return [...added, ...others];
}

export async function takeLook(
  context: Reader & { zone: string },
  last: Look | null,
  { sources, stamp }: Fingerprint,
): Promise<{ look: Look; changes: Change[]; problems: SourceProblem[] }> {
  const { now, zone } = context;
  const view = daysFrom(localDate(now, zone), zone, DAYS_WATCHED);
  const agenda = await readAllEvents(context, view);
  const { events, problems } = agenda;
  // A first look saw nothing before it, so nothing in it is news.
  const isBaseline = last?.sources !== sources;
  const before =
    last && !isBaseline ? last : { zone, sources, stamp, until: 0, unread: {}, events: last?.events ?? [] };
  const { pairs, added, gone, doubtful } = compare(before, agenda, zone);

  const isAhead = ({ allDay, start, end }: Timed) =>
    Math.max(start, end) > (allDay ? wallAt(now, zone) : now);
  const vanished = isBaseline ? [] : gone.filter((old) => isAhead(old) && touches(view, old));
  const traced = await findMoved(context, vanished, view);
  const moved = [...pairs]
    .filter(([event, old]) => !isBaseline && !event.declined && (isAhead(event) || isAhead(old)))
    .filter(([event, old]) => hasMoved(old, before.zone, event, zone));
  // Once the date has gone back, the view holds days that the last look did not see.
  const lastDate = addDays(localDate(before.until, before.zone), -DAYS_WATCHED);
  const lastView = daysFrom(lastDate, before.zone, DAYS_WATCHED);
  const changes: Change[] = [
    ...added
      .filter((event) => !event.declined && isAhead(event) && touches(lastView, event))
      .map((event) => ({ kind: 'added' as const, event })),
    ...moved.map(([event, from]) => ({ kind: 'moved' as const, event, from })),
    ...traced.changes,
  ];

  const seen = events
    .filter(({ declined }) => !declined)
    .map((event) => {
      const old = pairs.get(event);
      return seenEvent.parse({ ...event, reminded: old?.start === event.start && old.reminded });
    });
  const unread = problems
    .filter(({ uid }) => uid === undefined)
    .map(({ source }) => [source, horizonOf(source, before)]);
  // A file may be back in a moment. A calendar that its account no longer lists will not be.
  const mayComeBack = ({ source }: SeenEvent) =>
    problems.some((problem) => isWithin(source, problem.source)) || (!isBaseline && /\.ics$/i.test(source));
  const look = {
    zone,
    sources,
    stamp: traced.unknown.length > 0 ? null : stamp,
    until: view.instants.to,
    unread: Object.fromEntries(unread),
    events: [...seen, ...[...doubtful.filter(mayComeBack), ...traced.unknown].filter(isAhead)],
  };
  return { look, changes: joinMoves(changes, zone), problems };
}
