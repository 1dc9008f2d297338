// Narrows a session to what one skill's commands and checks may use.

import { localDate } from '../../rules/local-time.ts';
import { whereabouts } from '../../rules/whereabouts.ts';
import type { CommandContext } from '../../skills/_kit/command-context.ts';
import { accessOf } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { logCommand } from '../../state/activity.ts';
import { openState } from '../../state/contract.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import { markingRemovals } from '../../state/removals.ts';
import type { Store } from '../../state/store.ts';
import { OWNER } from './access.ts';
import { livenessOf } from './liveness.ts';
import { findSkill } from './manifests.ts';
import { failuresIn, warningsIn } from './reports.ts';
import type { Runner } from './runner.ts';
import type { Session } from './session.ts';
import { timetableOf } from './timetable.ts';

function stateFor(store: Store, skill: Skill): CommandContext['state'] {
  const own = accessOf(skill);
  if (!skill.ownerWrites) return openState(store, own);
  const reads = [...own.reads, ...own.writes.map(({ file }) => file)];
  return markingRemovals(
    openState(store, { ...OWNER, reads, writes: [...OWNER.writes, ...skill.ownerWrites] }),
  );
}

export async function contextFor(session: Session, name: string): Promise<CommandContext> {
  const { home, clock, settings, secrets, store, mode } = session;
  const skill = findSkill(session, name);
  const now = clock();
  const stored = await session.asRunner.read(taskTz);
  // Asking the machine for its zone is slow and can fail, so a command that needs no zone is spared it.
  let zone: string | undefined;
  const zoneNow = () => (zone ??= whereabouts(itineraryOf(settings, stored), now).zone);
  const newRunner = async (of = session) => new (await import('./runner.ts')).Runner(of);
  const thenDeliver = async (run: (runner: Runner) => Promise<unknown>) => {
    const runner = await newRunner();
    if (await run(runner)) await runner.runIfWanted('deliver');
    return { warnings: warningsIn(runner.reports), failures: failuresIn(runner.reports) };
  };
  return {
    skill: name,
    home,
    now,
    clock,
    get zone() {
      return zoneNow();
    },
    get today() {
      return localDate(now, zoneNow());
    },
    settings,
    secrets,
    options: settings.options[name],
    dryRun: mode === 'preview',
    state: stateFor(store, skill),
    runNow: () => thenDeliver((runner) => runner.runNow(skill, 'manual')),
    runIfWanted: () => thenDeliver(async (runner) => (await runner.runIfWanted(name))?.sent.length),
    preview: async () => (await newRunner({ ...session, mode: 'preview' })).runNow(skill, 'manual'),
    async whyHalted() {
      const { willRun, reason } = await livenessOf(session, await timetableOf(session));
      return willRun ? undefined : reason;
    },
  };
}

export async function logOwnerCommand(session: Session, command: string, subject?: string): Promise<void> {
  const now = session.clock();
  logCommand({ home: session.home, now, zone: await session.zone(now) }, command, {
    skill: OWNER.actor,
    subject,
  });
}
