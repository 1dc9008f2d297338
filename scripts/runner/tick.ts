// One pass over the schedule: runs what is due, in order, and delivers what is queued.

import { neverBack } from '../../rules/clock.ts';
import { finishAll, forEachConcurrently } from '../../rules/concurrency.ts';
import { judge } from '../../rules/due.ts';
import { isFailure, type RunRecord } from '../../rules/run-record.ts';
import { HOUR, iso } from '../../rules/time.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { enqueue, type Message, messageId } from '../../state/files/outbox.ts';
import { runs } from '../../state/files/runs.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { RUNNER } from './access.ts';
import { followClock } from './follow-clock.ts';
import { closeLeftovers } from './leftovers.ts';
import { findSkill, runningWhenDue, runsApart } from './manifests.ts';
import type { Report } from './reports.ts';
import { Runner } from './runner.ts';
import type { Session } from './session.ts';

export function deliveredIn(reports: readonly Report[]): Message[] {
  const deliveries = reports.filter(({ skill }) => skill === 'deliver');
  return deliveries.flatMap(
    ({ finished }) => (finished?.data as { delivered: Message[] } | undefined)?.delivered ?? [],
  );
}

async function isDue(session: Session, { schedule }: Skill, record: RunRecord | undefined): Promise<boolean> {
  const now = session.clock();
  return !!schedule && !!record && judge(schedule, record, now, await session.zone(now)).standing === 'due';
}

/** An owner's skill that runs very often may always be running, so it must not keep the brief waiting. */
function holdsUp(session: Session, name: string, record: RunRecord | undefined): boolean {
  if (!record?.attempt?.claim) return false;
  const hasJustRun = record.last && session.clock() - Date.parse(record.last.at) < HOUR;
  return !(hasJustRun && findSkill(session, name).own);
}

/** Runs the skills side by side, except where one is to go after another. A retry holds nothing up. */
async function runDue(session: Session, runner: Runner, skills: readonly Skill[]): Promise<void> {
  const { skills: records } = await session.asRunner.read(runs);
  const started = new Map<string, Promise<void>>();

  const run = async (skill: Skill) => {
    if (skill.runsOnItsOwn) {
      if ((await runner.runIfWanted(skill.name))?.sent.length) await runner.runIfWanted('deliver');
      return;
    }
    if (!(await isDue(session, skill, records[skill.name]))) return;
    const first = (skill.after ?? []).filter((name) => !records[name]?.attempt?.failures);
    await Promise.allSettled(first.map((name) => started.get(name)));
    // A slow clock may have been put right while they ran.
    await followClock(session);
    // Another process is running one of them, and will come to this skill next.
    const { skills: latest } = await session.asRunner.read(runs);
    if (first.some((name) => holdsUp(session, name, latest[name]))) return;
    if ((await runner.runIfDue(skill))?.sent.length) await runner.runIfWanted('deliver');
  };
  for (const skill of skills) started.set(skill.name, run(skill));
  await finishAll([...started.values()]);
  await runner.runIfWanted('deliver');
}

/** Runs the owner's skills that nothing waits for. */
function runApart(session: Session, runner: Runner, records: Record<string, RunRecord>): Promise<void> {
  const apart = session.skills.filter((skill) => runsApart(session, skill));
  return forEachConcurrently(apart, async (skill) => {
    const hasRun = (await isDue(session, skill, records[skill.name])) && (await runner.runIfDue(skill));
    // Even a run that failed may have queued something first.
    if (hasRun) await runner.runIfWanted('deliver');
  });
}

/** The heartbeat reports every failure but its own, so the runner reports that one. */
async function reportHeartbeatFailure(session: Session, { outcome, detail }: Report): Promise<void> {
  const { asRunner: state, clock } = session;
  const { heartbeat_incident: open } = await state.read(runs);
  if (open ? outcome !== 'ok' : !isFailure(outcome)) return;

  const incident = open ? null : uniqueId();
  const text = open
    ? 'Cleared: the heartbeat is running again.'
    : `The heartbeat failed, so nothing is being checked: ${detail} See \`daybell why heartbeat\`.`;
  const id = messageId(RUNNER.actor, incident ?? `${open}:cleared`);
  await enqueue(state, { id, skill: RUNNER.actor, created_at: iso(clock()), text, urgency: 'alert' });
  await state.update(runs, (file) => ({ ...file, heartbeat_incident: incident }));
}

export async function tick(opened: Session): Promise<Report[]> {
  // If the clock is put back meanwhile, the tick ends by the old one, and the next takes it back whole.
  const session = { ...opened, clock: neverBack(opened.clock) };
  const runner = new Runner(session);
  const { reports } = runner;
  const heartbeat = findSkill(session, 'heartbeat');
  const runOthers = () => runDue(session, runner, runningWhenDue(session));
  const conclude = async (beat: Report) => {
    await reportHeartbeatFailure(session, beat);
    await runner.runIfWanted('deliver');
  };

  await followClock(session);
  const records = await closeLeftovers(session);
  const beat = (await isDue(session, heartbeat, records[heartbeat.name]))
    ? await runner.runIfDue(heartbeat, () => followClock(session).then(runOthers))
    : undefined;
  if (beat) await conclude(beat);
  else {
    // A failing tz-sync is retried with the heartbeat, not every minute.
    if (!isFailure(records['tz-sync']?.last?.outcome)) await runner.runIfWanted('tz-sync');
    await runner.runIfWanted('check-calendar');
    await runOthers();
  }

  // The owner hears of these at once, not in a quarter of an hour.
  const checkAgain = async () => conclude(await runner.runChecks());
  const needsAttention = (from: number) =>
    reports.slice(from).some(({ finished }) => finished?.needsAttention);
  const isUnreported = needsAttention(beat ? reports.indexOf(beat) : 0);
  if (isUnreported || (!beat && (session.configErrorChanged || session.store.damaged.size > 0)))
    await checkAgain();

  if (session.ownSkills.length === 0) return reports;
  const heard = reports.length;
  await runApart(session, runner, records);
  if (session.signal?.aborted) return reports;
  const hasFailed = reports
    .slice(heard)
    .some(({ skill, outcome }) => skill !== 'deliver' && isFailure(outcome));
  if ((beat && hasFailed) || needsAttention(heard)) await checkAgain();
  if (beat) await session.retryBrokenSkills();
  return reports;
}
