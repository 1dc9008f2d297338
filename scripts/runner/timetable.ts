// Where each skill stands now, as `status`, `why` and `start` tell it.

import { judge, type Verdict } from '../../rules/due.ts';
import { forecast, type PlannedRun } from '../../rules/forecast.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { newRecord, type RunRecord } from '../../rules/run-record.ts';
import { iso } from '../../rules/time.ts';
import { type Itinerary, type Whereabouts, whereabouts } from '../../rules/whereabouts.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { closeLeftovers } from './leftovers.ts';
import type { Liveness } from './liveness.ts';
import type { Session } from './session.ts';

export interface SkillTimetable {
  skill: Skill;
  record: RunRecord;
  verdict?: Verdict;
  next?: PlannedRun;
}

export interface Timetable extends Whereabouts {
  now: number;
  itinerary: Itinerary;
  skills: SkillTimetable[];
}

export async function timetableOf(session: Session, wanted = session.skills): Promise<Timetable> {
  const now = session.clock();
  const itinerary = await session.itinerary();
  const place = whereabouts(itinerary, now);
  const records = await closeLeftovers({ ...session, mode: 'preview' });
  const skills = wanted.map((skill) => {
    const { name, schedule } = skill;
    const record = records[name] ?? newRecord(now);
    const verdict = schedule && judge(schedule, record, now, place.zone);
    return {
      skill,
      record,
      verdict,
      next: schedule && forecast(schedule, record, itinerary, now).next().value,
    };
  });
  return { ...place, now, itinerary, skills };
}

export function describeNext(next: PlannedRun, { now, zone }: Timetable, liveness?: Liveness): string {
  if (liveness?.state === 'stopped') return 'none while Daybell is stopped';
  const when =
    next.at <= now
      ? 'due now'
      : `${formatMoment(next.at, next.zone)}${next.zone === zone ? '' : ` (${next.zone})`}`;
  return liveness?.willRun === false ? `${when}, if Daybell is started` : when;
}

export function describeLast({ last }: RunRecord, { zone }: Timetable): string {
  return last ? `${formatMoment(Date.parse(last.at), zone)} ${last.outcome}` : 'never';
}

export function timetableJson({ skill, record, verdict, next }: SkillTimetable) {
  return {
    skill: skill.name,
    standing: verdict?.standing ?? null,
    last: record.last,
    ...(skill.fault && { problem: skill.fault }),
    next: next ? { occurrence: next.occurrence, at: iso(next.at), zone: next.zone } : null,
  };
}
