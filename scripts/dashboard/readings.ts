// What the overview shows, each part read on its own, so that one that fails leaves the rest.
import { messageOf } from '../../rules/errors.ts';
import { approvals, type Request } from '../../state/files/approvals.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { health } from '../../state/files/health.ts';
import { type Message, outbox } from '../../state/files/outbox.ts';
import { type Reminder, reminders } from '../../state/files/reminders.ts';
import { runs } from '../../state/files/runs.ts';
import { watches } from '../../state/files/watches.ts';
import type { StateFile } from '../../state/state-file.ts';
import { listApprovals } from '../operations/approvals.ts';
import { inbox } from '../operations/history.ts';
import { livenessOf } from '../operations/liveness.ts';
import type { Operation } from '../operations/operation.ts';
import { listOutbox, type undelivered } from '../operations/outbox.ts';
import { outlookOf } from '../operations/outlook.ts';
import { listReminders } from '../operations/reminders.ts';
import { status } from '../operations/status.ts';
import { type Timeline, timeline } from '../operations/timeline.ts';
import { listWatches } from '../operations/watches.ts';
import type { Session } from '../session.ts';
import type { watchJson } from '../watches/describe.ts';

const LATEST_MESSAGES = '5';

export type OpenSession = (mode: 'preview' | 'write') => Promise<Session>;
export type Reading<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: string };

export interface Health {
  problems: { id: string; text: string; since: string }[];
  problems_current: boolean;
  dismissed: { problem: string; until: string | null }[];
}
export type Undelivered = ReturnType<typeof undelivered>[number];
export type Watch = ReturnType<typeof watchJson>;
export type Approval = Request & { summary: string };

/** A part that rests on a damaged file is unknown, since what stands in for the file may be old or empty. */
export async function reading<Value>(
  { store, secrets }: Session,
  read: () => Promise<Value>,
  files: readonly StateFile[] = [],
): Promise<Reading<Value>> {
  try {
    const value = secrets.filter().data(await read());
    const damaged = files.find(({ name }) => store.damaged.has(name));
    return damaged
      ? { fault: `state/${damaged.name} is damaged. The next heartbeat repairs it.` }
      : { value };
  } catch (error) {
    return { fault: secrets.redact(messageOf(error)) };
  }
}

export async function readOverview(session: Session) {
  const ask = async <Json>(operation: Operation, input = {}) =>
    (await operation(session, input)).json as Json;
  const answerOf = <Json>(operation: Operation, ...files: StateFile[]) =>
    reading(session, () => ask<Json>(operation), files);
  const deliveries = async () => ({
    waiting: await ask<Undelivered[]>(listOutbox),
    latest: await ask<Message[]>(inbox, { last: LATEST_MESSAGES }),
  });
  const readOutlook = async () => {
    const found = await outlookOf(session);
    return { ...found, liveness: await livenessOf(session, found) };
  };
  const outlook = await reading(session, readOutlook, [runs]);
  const now = session.clock();
  return {
    now,
    zone: (await reading(session, () => session.zone(now))).value ?? 'UTC',
    configError: session.configError,
    damaged: session.store.damaged,
    outlook,
    isHalted: outlook.value?.liveness.willRun === false,
    timeline: await answerOf<Timeline>(timeline, runs),
    health: await answerOf<Health>(status, health, dismissals),
    deliveries: await reading(session, deliveries, [outbox]),
    watches: await answerOf<Watch[]>(listWatches, watches),
    approvals: await answerOf<Approval[]>(listApprovals, approvals),
    reminders: await answerOf<Reminder[]>(listReminders, reminders),
  };
}
export type Overview = Awaited<ReturnType<typeof readOverview>>;
