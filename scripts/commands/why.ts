import * as z from 'zod/mini';
import type { Standing, Verdict } from '../../rules/due.ts';
import { formatDate, formatMoment } from '../../rules/local-time.ts';
import type { Outcome, RunRecord } from '../../rules/run-record.ts';
import { describeSchedule, isDaily } from '../../rules/schedule.ts';
import { ZONE_REASONS } from '../../rules/whereabouts.ts';
import { command } from '../../skills/_kit/command.ts';
import { type Liveness, livenessOf } from '../runner/liveness.ts';
import { findSkill } from '../runner/manifests.ts';
import type { Session } from '../runner/session.ts';
import {
  describeNext,
  type SkillTimetable,
  type Timetable,
  timetableJson,
  timetableOf,
} from '../runner/timetable.ts';

const ENDINGS: Record<Outcome, string> = {
  ok: 'succeeded',
  waiting: 'was put off',
  failed: 'failed',
  stuck: 'got stuck',
  killed: 'was killed',
  interrupted: 'was interrupted',
  missed: 'was found missed',
};

function explainStanding(
  { standing, occurrence }: Verdict,
  record: RunRecord,
  zone: string,
  own?: string,
): string {
  const at = (instant: number | string | null | undefined) =>
    formatMoment(new Date(instant ?? 0).getTime(), zone);
  const { attempt, done } = record;
  const sentences: Record<Standing, () => string> = {
    due: () =>
      `is due and has not run yet. It runs with the next tick of \`daybell start\` or \`daybell tick\`, until ${at(occurrence.lapsesAt)}.`,
    running: () =>
      `waits on the run that process ${attempt?.claim?.pid} started on ${at(attempt?.claim?.at)}, which is still going.`,
    retrying: () => `has not succeeded yet, and is tried again on ${at(attempt?.retry_at)}.`,
    done: () =>
      `ran on ${at(done.find((run) => run.occurrence === occurrence.id)?.at)}. It runs only once, even if the zone changes.`,
    missed: () =>
      `was missed: it was owed until ${at(occurrence.lapsesAt)}, and ` +
      (attempt?.occurrence === occurrence.id
        ? 'no attempt had succeeded by then.'
        : 'Daybell did not run in that time.'),
    'not-owed': () =>
      done.some((run) => run.occurrence > occurrence.id || Date.parse(run.at) >= occurrence.dueAt)
        ? 'is not owed: another run has covered it.'
        : `is not owed: its time was before ${own ? 'the day this skill was first seen' : 'this home was set up'}.`,
  };
  return sentences[standing]();
}

function explain(
  { skill, record, verdict, next }: SkillTimetable,
  timetable: Timetable,
  liveness: Liveness,
): string[] {
  const { name, schedule, runsWhen, fault } = skill;
  const { zone, source } = timetable;
  const { last } = record;
  const lastRun = last
    ? `Its last run ${ENDINGS[last.outcome]} on ${formatMoment(Date.parse(last.at), zone)}${last.detail ? `: ${last.detail}` : '.'}`
    : 'It has never run here.';
  if (fault) return [`${name} cannot run. ${fault}`, lastRun];
  if (!schedule || !verdict || !next) return [`${name} runs ${runsWhen ?? 'only by hand'}.`, lastRun];

  const { id, dueAt } = verdict.occurrence;
  return [
    `${name} runs ${describeSchedule(schedule)}. Times are in ${zone} (${ZONE_REASONS[source]}).`,
    `The run for ${isDaily(schedule) ? formatDate(id) : formatMoment(dueAt, zone)} ${explainStanding(verdict, record, zone, skill.own)}`,
    ...(verdict.standing === 'done' && last?.outcome === 'ok' ? [] : [lastRun]),
    ...(verdict.standing === 'due' ? [] : [`Next run: ${describeNext(next, timetable, liveness)}.`]),
  ];
}

export const why = command({
  usage: 'why <skill>',
  summary: 'explain why a skill ran, or did not',
  example: 'why morning-brief',
  whenConfigIsBroken: 'warn',
  input: z.object({ skill: z.string() }),
  async run(session: Session, input) {
    const wanted = findSkill(session, input.skill);
    const timetable = await timetableOf(session);
    const own = timetable.skills.find(({ skill }) => skill === wanted) as SkillTimetable;
    const explanation = explain(own, timetable, await livenessOf(session, timetable)).join('\n');
    return {
      json: {
        ...timetableJson(own),
        occurrence: own.verdict?.occurrence.id ?? null,
        zone: timetable.zone,
        explanation,
      },
      text: () => explanation,
    };
  },
});

export default [why];
