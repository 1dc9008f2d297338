import { isFailure } from '../../rules/run-record.ts';
import { WHATEVER_IS_DUE } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { runs } from '../../state/files/runs.ts';
import { type Host, OWN_HOSTS } from './job.ts';
import { ask, findSkill } from './manifests.ts';
import type { Session } from './session.ts';

/** A step that last failed runs anyway, since only a run can show that it is well again. */
async function canSkip(session: Session, step: string): Promise<boolean> {
  if (step === WHATEVER_IS_DUE || !(await ask(session, findSkill(session, step), 'isIdle'))) return false;
  return !isFailure((await session.asRunner.read(runs)).skills[step]?.last?.outcome);
}

async function needed(session: Session, steps: readonly string[] = []): Promise<string[]> {
  const skippable = await Promise.all(steps.map((step) => canSkip(session, step)));
  return steps.filter((_, index) => !skippable[index]);
}

/** Starts the hosts for a skill and the steps before it together, so that they load side by side. */
export async function startChain(session: Session, skill: Skill, started?: Host) {
  // The steps that come after it start only in their turn, which may be minutes away.
  const laterSteps = await needed(session, skill.thenChain);
  const steps = (await needed(session, skill.chain)).map((step) => ({
    step,
    host: step === WHATEVER_IS_DUE ? undefined : session.startHost(step),
  }));
  const host = started ?? session.startHost(skill.own ? OWN_HOSTS[skill.own] : skill.name);
  const dismiss = () => {
    for (const each of [{ host }, ...steps]) each.host?.dismiss();
  };
  return { host, steps, laterSteps, [Symbol.dispose]: dismiss };
}
export type Chain = Awaited<ReturnType<typeof startChain>>;
