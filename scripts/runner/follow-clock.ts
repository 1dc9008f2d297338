// Follows the clock, and when it steps back makes owed again whatever was done in the time that has not yet come.
// Each stage can be repeated, and the step is marked as finished last, so the next tick takes up one that was killed.

import {
  type Clock,
  followsLeaps,
  isSteppedOver,
  isUnfinished,
  newClock,
  type StepBack,
  sizeOf,
  withStepFinished,
  withTick,
} from '../../rules/clock.ts';
import { formatMoment, formatSpan } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { dropMisses, readActivity } from '../../state/activity.ts';
import { claimHealth } from '../../state/claims.ts';
import { inboxMonths } from '../../state/files/inbox.ts';
import { enqueue, type Message, messageId, outbox, withoutPremature } from '../../state/files/outbox.ts';
import { storedFilesOf } from '../../state/files/own-skills.ts';
import { runs, withoutSuccesses } from '../../state/files/runs.ts';
import { revert } from '../../state/revert.ts';
import type { StateFile } from '../../state/state-file.ts';
import {
  dropEntries,
  logChange,
  readUndoLog,
  type Stamp,
  type UndoEntry,
  undoable,
} from '../../state/undo-log.ts';
import { RUNNER } from './access.ts';
import type { Session } from './session.ts';

/** Every file that a skill or the runner may have changed. */
function filesOf({ skills, ownSkills }: Session): StateFile[] {
  const files = [
    ...[RUNNER, ...skills].flatMap(({ writes }) => writes.map(({ file }) => file)),
    ...ownSkills.flatMap(storedFilesOf),
  ];
  return [...new Map(files.map((file) => [file.name, file])).values()];
}

/** Taking back is logged like any other change, so that it too can be taken back. */
async function takeBack(session: Session, isWrong: (entry: UndoEntry) => boolean, stamp: Stamp) {
  const { home, store } = session;
  for (const file of filesOf(session)) {
    const wrongEntries = () => readUndoLog(home, file).filter(isWrong);
    // A file that cannot be read is the heartbeat's to report, and must not stop the others.
    if (wrongEntries().length === 0 || !(await store.read(file).catch(() => {}))) continue;
    await undoable(store, () => stamp).update(file, (value) => {
      const reverted = wrongEntries().reduceRight((it, { difference }) => revert(it, difference), value);
      return file.schema.safeParse(reverted).success ? reverted : value;
    });
    await dropEntries(home, file, isWrong);
  }
}

async function deliveredDuring({ home, store }: Session, step: StepBack): Promise<Message[]> {
  const first = `inbox/${iso(step.to).slice(0, 7)}`;
  const months = inboxMonths(home).filter(({ path = '' }) => path >= first);
  const files = await Promise.all(months.map((month) => store.read(month).catch(() => month.empty)));
  return files
    .flatMap(({ messages }) => messages)
    .filter(({ created_at }) => isSteppedOver(step, Date.parse(created_at)));
}

/** What the skills have to add to the notice. One whose file cannot be read must not hold up the correction. */
async function remarksOn(session: Session, step: StepBack): Promise<string[]> {
  const { callHook } = await import('./hooks.ts');
  const remarks = session.skills.map((skill) =>
    callHook(session, skill, 'onClockCorrected', (instant) => isSteppedOver(step, instant)).catch(() => []),
  );
  return (await Promise.all(remarks)).flatMap((lines) => lines ?? []);
}

async function tellOwner(session: Session, step: StepBack, delivered: readonly Message[]): Promise<void> {
  const { premature } = await session.store.read(outbox);
  const early = new Set(delivered.map(({ id }) => id)).difference(new Set(premature)).size;
  const remarks = await remarksOn(session, step);
  if (early === 0 && remarks.length === 0) return;

  const time = formatMoment(step.to, await session.zone(step.to));
  const lines = [
    `This machine’s clock went back ${formatSpan(sizeOf(step))}, to ${time}.`,
    early > 0 &&
      `If it was fast, ${count(early, 'message')} came early or in error. ` +
        'What is still true will be sent again at its proper time. ' +
        'If it is slow now, put it right, or some messages will come twice.',
    ...remarks,
  ];
  await enqueue(session.asRunner, {
    id: messageId(RUNNER.actor, `clock:${iso(step.from)}`),
    skill: RUNNER.actor,
    created_at: iso(step.to),
    urgency: 'alert',
    text: lines.filter(Boolean).join('\n'),
  });
}

async function undo(session: Session, clock: Clock, step: StepBack): Promise<void> {
  const { home, store } = session;
  const stamp = { at: step.to, step: step.from };
  const isEarly = (instant: number) => isSteppedOver(step, instant);
  const delivered = await deliveredDuring(session, step);
  if (followsLeaps(clock, step)) dropMisses(home, step);
  await takeBack(session, (entry) => entry.step === undefined && isEarly(entry.at), stamp);
  await tellOwner(session, step, delivered);
  // The undo log of runs.json fills first, so early successes are also removed directly.
  await undoable(store, () => stamp).update(runs, (file) => withoutSuccesses(file, isEarly));
  // Changes to the outbox are not usually logged, but this one is, in case the step proves to be the mistake.
  await store.update(
    outbox,
    (box) => withoutPremature(box, delivered, isEarly),
    (update) => logChange(home, outbox, update, stamp),
  );
}

async function finishStep(session: Session, clock: Clock | undefined): Promise<void> {
  const step = clock?.step;
  if (!step || !isUnfinished(clock)) return;
  if (step.stage === 'undo') await undo(session, clock, step);
  else await takeBack(session, (entry) => entry.step === step.from, { at: clock.at });
  await session.asRunner.update(runs, (file) =>
    file.clock?.step?.from === step.from && file.clock.step.stage === step.stage
      ? { ...file, clock: withStepFinished(file.clock) }
      : file,
  );
}

/** Before the first tick, only the activity log can say what time it was. */
function firstClock(home: string, now: number): Clock {
  const [last] = readActivity(home, { until: now, limit: 1 });
  return newClock(last ? Date.parse(last.started_at) : now);
}

export async function followClock(session: Session): Promise<void> {
  const { asRunner: state } = session;
  const { clock, skills } = await state.read(runs);
  const now = session.clock();
  await finishStep(session, clock);
  if (clock && !withTick(clock, now)) return;
  // A run that began by the other clock has more to change, so the step waits for a later tick.
  const isStillRunning = Object.values(skills).some(
    ({ attempt }) =>
      attempt?.claim && Date.parse(attempt.claim.at) > now && claimHealth(attempt.claim) === 'live',
  );
  if (isStillRunning) return;
  const first = clock ?? firstClock(session.home, now);
  const { after } = await state.update(runs, (file) => {
    const known = file.clock ?? first;
    return { ...file, clock: withTick(known, session.clock()) ?? known };
  });
  await finishStep(session, after.clock);
}
