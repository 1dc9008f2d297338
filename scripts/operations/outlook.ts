// Where each skill stands now, as `status`, `why` and `start` tell it.
import { judge, type Verdict } from '../../rules/due.ts';
import { forecast, type PlannedRun } from '../../rules/forecast.ts';
import { formatMoment, formatSpan } from '../../rules/local-time.ts';
import { newRecord, type RunRecord } from '../../rules/run-record.ts';
import { iso, MINUTE } from '../../rules/time.ts';
import { type Itinerary, type Whereabouts, whereabouts } from '../../rules/whereabouts.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { closeLeftovers } from '../runner/leftovers.ts';
import type { Session } from '../session.ts';

export interface SkillOutlook {
  skill: Skill;
  record: RunRecord;
  verdict?: Verdict;
  next?: PlannedRun;
}

export interface Outlook extends Whereabouts {
  now: number;
  itinerary: Itinerary;
  skills: SkillOutlook[];
}

export async function outlookOf(session: Session, wanted = session.skills): Promise<Outlook> {
  const now = session.clock();
  const itinerary = await session.itinerary();
  const place = whereabouts(itinerary, now);
  const records = await closeLeftovers({ ...session, mode: 'preview' });
  const skills = wanted.map((skill) => {
    const { name, schedule } = skill;
    const record = records[name] ?? newRecord(now);
    if (!schedule) return { skill, record };
    return {
      skill,
      record,
      verdict: judge(schedule, record, now, place.zone),
      next: forecast(schedule, record, itinerary, now).next().value,
    };
  });
  return { ...place, now, itinerary, skills };
}

export function describeNext(next: PlannedRun, { now, zone }: Outlook): string {
  return next.at <= now
    ? 'due now'
    : `${formatMoment(next.at, next.zone)}${next.zone === zone ? '' : ` (${next.zone})`}`;
}

export function describeLast({ last }: RunRecord, { zone }: Outlook): string {
  return last ? `${formatMoment(Date.parse(last.at), zone)} ${last.outcome}` : 'never';
}

export function outlookJson({ skill, record, verdict, next }: SkillOutlook) {
  return {
    skill: skill.name,
    standing: verdict?.standing ?? null,
    last: record.last,
    ...(skill.fault && { problem: skill.fault }),
    next: next ? { occurrence: next.occurrence, at: iso(next.at), zone: next.zone } : null,
  };
}

const HEARTBEAT_OVERDUE = 35 * MINUTE;

export function heartbeatOf({ skills }: Outlook): Partial<RunRecord> {
  return skills.find(({ skill }) => skill.name === 'heartbeat')?.record ?? {};
}

/** Nothing more is known of the scheduler, which may be a daemon or system cron. */
export function describeHeartbeat(outlook: Outlook): string {
  const age = outlook.now - Date.parse(heartbeatOf(outlook).last?.at ?? '');
  return `The last heartbeat was ${age < MINUTE ? 'just now' : `${formatSpan(age)} ago`}.`;
}

/** Why the list of problems cannot be trusted, if it cannot. */
export function doubtAboutHealth(outlook: Outlook): string | undefined {
  const { now } = outlook;
  const { last, attempt } = heartbeatOf(outlook);
  if (attempt?.claim && (!last || now - Date.parse(last.at) > HEARTBEAT_OVERDUE))
    return 'the heartbeat is running now';
  if (!last)
    return 'no heartbeat has run yet. Start Daybell with `daybell start` or `daybell service install`';
  const age = now - Date.parse(last.at);
  if (age > HEARTBEAT_OVERDUE)
    return `the last heartbeat was ${formatSpan(age)} ago. Is \`daybell start\` running?`;
  return last.outcome === 'ok' ? undefined : 'the last heartbeat did not finish. See `daybell why heartbeat`';
}
