// What the overview shows, each part read on its own, so that one that fails leaves the rest.

import { messageOf } from '../../rules/errors.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import type { undelivered } from '../../skills/deliver/undelivered.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { health } from '../../state/files/health.ts';
import { type Message, outbox } from '../../state/files/outbox.ts';
import { runs } from '../../state/files/runs.ts';
import type { StateFile } from '../../state/state-file.ts';
import { runCommand } from '../commands/catalogue.ts';
import { callHook } from '../runner/hooks.ts';
import { livenessOf } from '../runner/liveness.ts';
import type { Session } from '../runner/session.ts';
import { timetableOf } from '../runner/timetable.ts';
import { readTimeline } from './timeline/timeline.ts';

const LATEST_MESSAGES = '5';

export type OpenSession = (mode: 'preview' | 'write') => Promise<Session>;
export type Reading<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: string };

export interface Health {
  problems: { id: string; text: string; since: string }[];
  problems_current: boolean;
  dismissed: { problem: string; until: string | null }[];
}
export type Undelivered = ReturnType<typeof undelivered>[number];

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

/** A panel without a title has no card, and only adds to what happens next. */
function readPanels(session: Session) {
  const read = async (skill: Skill) => {
    const { title, file } = skill.panel ?? {};
    const panel = async () => (await callHook(session, skill, 'dashboard')) ?? {};
    return { title, id: title?.toLowerCase() ?? '', ...(await reading(session, panel, file && [file])) };
  };
  return Promise.all(session.skills.filter(({ panel }) => panel).map(read));
}

export async function readOverview(session: Session) {
  const ask = async <Json>(words: string, input = {}) =>
    (await runCommand(session, words, input)).json as Json;
  const answerOf = <Json>(words: string, ...files: StateFile[]) =>
    reading(session, () => ask<Json>(words), files);
  const deliveries = async () => ({
    waiting: await ask<Undelivered[]>('outbox list'),
    latest: await ask<Message[]>('inbox', { last: LATEST_MESSAGES }),
  });
  const readTimetable = async () => {
    const found = await timetableOf(session);
    return { ...found, liveness: await livenessOf(session, found) };
  };
  const timetable = await reading(session, readTimetable, [runs]);
  const now = session.clock();
  return {
    now,
    zone: (await reading(session, () => session.zone(now))).value ?? 'UTC',
    configError: session.configError,
    damaged: session.store.damaged,
    timetable,
    isHalted: timetable.value?.liveness.willRun === false,
    timeline: await reading(session, () => readTimeline(session), [runs]),
    health: await answerOf<Health>('status', health, dismissals),
    deliveries: await reading(session, deliveries, [outbox]),
    panels: await readPanels(session),
  };
}
export type Overview = Awaited<ReturnType<typeof readOverview>>;
