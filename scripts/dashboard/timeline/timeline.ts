// The past week and the coming one, for each skill that is in use.

import { forecast, simulate, until } from '../../../rules/forecast.ts';
import { formatMoment } from '../../../rules/local-time.ts';
import { describeSchedule } from '../../../rules/schedule.ts';
import { DAY, HOUR, iso } from '../../../rules/time.ts';
import { type Stay, whereabouts, ZONE_REASONS } from '../../../rules/whereabouts.ts';
import { readActivity } from '../../../state/activity.ts';
import { ask } from '../../runner/manifests.ts';
import type { Session } from '../../runner/session.ts';
import { type Timetable, timetableOf } from '../../runner/timetable.ts';
import { type Cell, startOf } from './cell.ts';
import { type Day, dateAt, daysAround, trackOf } from './days.ts';
import { eachRun } from './each-run.ts';
import { frequentRuns } from './frequent.ts';
import { runsWhenNeeded } from './when-needed.ts';

const DAYS_EACH_WAY = 7;
/** The rest of the first or last day, wherever on Earth it is spent. */
const REACH = (DAYS_EACH_WAY + 2) * DAY;
/** A skill with more runs a day than this is shown as stretches. */
const MOST_RUNS_LISTED = 8;

/** In place of when a skill runs. */
export const BROKEN = 'broken';

export interface Row {
  skill: string;
  /** When it runs, in words. */
  runs: string;
  scheduled: boolean;
  cells: Cell[];
}

export interface ZoneChange {
  date: string;
  at: string;
  from: string;
  to: string;
  reason: string;
}

export interface Timeline {
  today: string;
  dates: string[];
  zone_changes: ZoneChange[];
  rows: Row[];
}

function zoneChanges(
  track: readonly Stay[],
  days: readonly Day[],
  { now, itinerary }: Timetable,
): ZoneChange[] {
  return track.slice(1).flatMap(({ zone, from: at }, index) => {
    const date = dateAt(days, at);
    const from = (track[index] as Stay).zone;
    const place = whereabouts(itinerary, at);
    const source = place.zone === zone ? ` (${ZONE_REASONS[place.source]})` : '';
    const change = `from ${from} to ${zone} on ${formatMoment(at, zone)}${source}`;
    const reason = `Daybell ${at > now ? 'will move' : 'moved'} ${change}.`;
    return date ? { date, at: iso(at), from, to: zone, reason } : [];
  });
}

export async function readTimeline(session: Session): Promise<Timeline> {
  const timetable = await timetableOf(session);
  const { now, itinerary } = timetable;
  const log = readActivity(session.home, { since: now - REACH, until: now + 1 });
  const logOf = Map.groupBy(log, ({ skill }) => skill);
  const track = trackOf(log, itinerary, now, now + REACH);
  const days = daysAround(now, DAYS_EACH_WAY, track);
  const dates = days.map(({ date }) => date);
  const today = dates[DAYS_EACH_WAY] as string;
  const [start, end] = [(days[0] as Day).from, (days.at(-1) as Day).to];
  const travelled = { home: itinerary.home, pin: null, stays: track };
  const heartbeats = (logOf.get('heartbeat') ?? []).map((beat) => ({
    dueAt: Date.parse(beat.occurrence),
    startedAt: startOf(beat),
    zone: beat.zone,
  }));

  const rows = timetable.skills.flatMap(({ skill: { name, schedule }, record }): Row | [] => {
    if (!schedule) return [];
    const expected = simulate(schedule, undefined, travelled, { from: start, to: now + 1 });
    const planned = [...until(end, forecast(schedule, record, itinerary, now))];
    const isFrequent = [expected, planned].some((runs) =>
      runs.some(({ at }, index) => (runs[index + MOST_RUNS_LISTED]?.at ?? Infinity) - at < DAY - HOUR),
    );
    const own = logOf.get(name) ?? [];
    const evidence = { now, days, track, schedule, record, log: own, heartbeats, expected, planned };
    const cells = (isFrequent ? frequentRuns : eachRun)(evidence);
    return { skill: name, runs: describeSchedule(schedule), scheduled: true, cells };
  });
  for (const skill of session.skills.filter(({ schedule }) => !schedule)) {
    const { name, fault, runsWhen = 'when needed' } = skill;
    const leading = session.skills.find(({ chain = [], thenChain = [] }) =>
      [...chain, ...thenChain].includes(name),
    );
    const isIdle = await ask(session, skill, 'isIdle');
    const leader = isIdle ? undefined : rows.find((row) => row.skill === leading?.name);
    let cells = runsWhenNeeded(logOf.get(name) ?? [], days, leader);
    if (fault)
      cells = [
        ...cells.filter(({ date }) => date !== today),
        { date: today, state: 'failed', reasons: [fault] },
      ];
    if (cells.length > 0)
      rows.push({ skill: name, runs: fault ? BROKEN : runsWhen, scheduled: false, cells });
  }

  return { today, dates, zone_changes: zoneChanges(track, days, timetable), rows };
}
