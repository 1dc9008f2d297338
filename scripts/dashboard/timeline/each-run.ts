// Judges each occurrence of a skill that runs a few times a day at most, and says why.

import { judge, LATE_AFTER } from '../../../rules/due.ts';
import type { PlannedRun } from '../../../rules/forecast.ts';
import { formatMoment, formatSpan, localTime } from '../../../rules/local-time.ts';
import { isFailure, newRecord } from '../../../rules/run-record.ts';
import { fixedZoneOf, isDaily, latestOccurrence } from '../../../rules/schedule.ts';
import { count } from '../../../rules/wording.ts';
import type { ActivityEntry } from '../../../state/activity.ts';
import { type Cell, causeOf, type RunState, startOf, worst } from './cell.ts';
import { dateAt, zoneAt } from './days.ts';
import type { Evidence } from './evidence.ts';

interface Finding {
  state: RunState;
  time?: string;
  reason: string;
}

/**
 * A heartbeat first runs whatever is due. So if one passed a run by, the schedule was different then,
 * and today's is no measure of it.
 */
function wasPassedBy({ heartbeats }: Evidence, zone: string, from: number, to: number): boolean {
  return heartbeats.some((beat) => beat.dueAt >= from && beat.startedAt < to && beat.zone === zone);
}

function setbacksIn(attempts: readonly ActivityEntry[]): string {
  const failures = attempts.filter(({ outcome }) => isFailure(outcome));
  const last = failures.at(-1) ?? attempts.at(-1);
  if (!last) return '';
  const what = failures.length > 0 ? `${count(failures.length, 'attempt')} failed` : 'It was put off';
  return `${what}: ${causeOf(last)}`;
}

const anyFailed = (attempts: readonly ActivityEntry[]) => attempts.some(({ outcome }) => isFailure(outcome));

function succeeded(evidence: Evidence, id: string, at: number, attempts: readonly ActivityEntry[]): Finding {
  const { schedule, record, track } = evidence;
  const zone = zoneAt(track, at);
  const time = localTime(at, zone);
  const ran = `It ran on ${formatMoment(at, zone)}`;
  const { id: latest, dueAt } = latestOccurrence(schedule, at, zone);
  const firstTry = attempts[0] ? startOf(attempts[0]) : at;
  const from = latest !== id || wasPassedBy(evidence, zone, dueAt, firstTry) ? firstTry : dueAt;
  const setbacks = setbacksIn(attempts);
  if (at - from <= LATE_AFTER) return { state: 'on-time', time, reason: `${ran}. ${setbacks}`.trim() };

  const cause =
    setbacks ||
    (Date.parse(record.since) > dueAt
      ? 'It had not been set up by then.'
      : fixedZoneOf(schedule) || zoneAt(track, dueAt) === zone
        ? 'Daybell was not running then, or the machine was asleep.'
        : `That time had passed in ${zone} when Daybell followed you there.`);
  const delay = `${formatSpan(at - from)} after it was due at ${localTime(from, zone)}`;
  return { state: 'late', time, reason: `${ran}, ${delay}. ${cause}` };
}

function stillOwed({ now, schedule, track }: Evidence, at: number, attempts: ActivityEntry[]): Finding {
  const zone = zoneAt(track, at);
  const when = at > now ? `on ${formatMoment(at, zone)} (${zone})` : 'with the next tick';
  if (attempts.length > 0) {
    const state = anyFailed(attempts) ? 'failed' : 'due';
    return { state, reason: `${setbacksIn(attempts)} It is tried again ${when}.` };
  }
  if (at > now) return { state: 'planned', time: localTime(at, zone), reason: `It will run ${when}.` };
  const { dueAt } = latestOccurrence(schedule, now, zone);
  const reason = `It has been due since ${formatMoment(dueAt, zone)}, and runs ${when}.`;
  return { state: now - dueAt > LATE_AFTER ? 'late' : 'due', reason };
}

function neverTried(evidence: Evidence, { occurrence, at }: PlannedRun): Finding | undefined {
  const zone = zoneAt(evidence.track, at);
  const since = Date.parse(evidence.record.since);
  const then = judge(evidence.schedule, newRecord(since), Math.max(at, since), zone);
  const { id, lapsesAt } = then.occurrence;
  if (then.standing !== 'due' || id !== occurrence || wasPassedBy(evidence, zone, at, lapsesAt)) return;
  const span = `from ${formatMoment(at, zone)}, and Daybell did not run while it was owed`;
  return { state: 'missed', reason: `It was due ${span}.` };
}

function findingOn(evidence: Evidence, id: string, entries: readonly ActivityEntry[]): Finding | undefined {
  const { record, expected, planned } = evidence;
  const attempts = entries.filter(({ outcome }) => outcome !== 'ok' && outcome !== 'missed');
  // The record still knows of a success whose log has been removed.
  const success =
    entries.find(({ outcome }) => outcome === 'ok')?.started_at ??
    record.done.find(({ occurrence, is_given_up }) => occurrence === id && !is_given_up)?.at;
  if (success) return succeeded(evidence, id, Date.parse(success), attempts);
  if (record.attempt?.claim && record.attempt.occurrence === id)
    return { state: 'running', reason: `It is running now. ${setbacksIn(attempts)}`.trim() };

  const next = planned.find(({ occurrence }) => occurrence === id);
  if (next) return stillOwed(evidence, next.at, attempts);
  if (attempts.length > 0) {
    const state = anyFailed(attempts) ? 'failed' : 'missed';
    return { state, reason: `${setbacksIn(attempts)} It is no longer owed.` };
  }
  const due = expected.find(({ occurrence }) => occurrence === id);
  const [miss] = entries;
  if (!miss) return due && neverTried(evidence, due);
  const cause = due ? 'Daybell did not run in that time' : `that had passed when you reached ${miss.zone}`;
  return {
    state: 'missed',
    reason: `It was owed until ${formatMoment(startOf(miss), miss.zone)}, and ${cause}.`,
  };
}

export function eachRun(evidence: Evidence): Cell[] {
  const { schedule, days, log, expected, planned } = evidence;
  const logged = Map.groupBy(log, ({ occurrence }) => occurrence);
  const moments = new Map([
    ...log.map((run) => [run.occurrence, startOf(run)] as const),
    ...[...planned, ...expected].map(({ occurrence, at }) => [occurrence, at] as const),
  ]);
  moments.delete('manual');
  const scheduled = [...moments]
    .sort(([, a], [, b]) => a - b)
    .flatMap(([id, at]) => {
      const finding = findingOn(evidence, id, logged.get(id) ?? []);
      return finding
        ? {
            ...finding,
            date: isDaily(schedule) && !schedule.zone && !id.includes('T') ? id : dateAt(days, at),
          }
        : [];
    });
  const findings = Map.groupBy(scheduled, ({ date }) => date);
  const byHand = Map.groupBy(logged.get('manual') ?? [], (run) => dateAt(days, startOf(run)));

  return days.flatMap(({ date }): Cell | [] => {
    const own = findings.get(date) ?? [];
    const extra = (byHand.get(date) ?? []).slice(-3).map((run) => {
      const when = `A run by hand at ${localTime(startOf(run), run.zone)}`;
      return run.outcome === 'ok'
        ? ({ state: 'ran', reason: `${when} succeeded.` } as const)
        : ({ state: 'failed', reason: `${when} did not finish: ${causeOf(run)}` } as const);
    });
    if (own.length + extra.length === 0) return [];
    return {
      date,
      state: worst(own.length > 0 ? own : extra),
      note: own.length > 1 ? `×${own.length}` : own[0]?.time,
      runs: own.map(({ state }) => state),
      reasons: [...own, ...extra].map(({ reason }) => reason),
    };
  });
}
