import { isFailure } from '../../rules/run-record.ts';
import { WHATEVER_IS_DUE } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { runs } from '../../state/files/runs.ts';
import { type Host, OWN_HOSTS } from './job.ts';
import { ask, findSkill } from './manifests.ts';
import type { Session } from './session.ts';

/** The hosts for a skill and the steps of its chain, started together so that they load side by side. */
export interface Chain {
  own: Host;
  /** A step with no host stands for whatever is due. */
  steps: { step: string; host?: Host }[];
  /** These start only in their turn, which may be minutes away. */
  laterSteps: string[];
}

/** A step that last failed runs anyway, since only a run can show that it is well again. */
async function isSpared(session: Session, step: string): Promise<boolean> {
  if (step === WHATEVER_IS_DUE || !(await ask(session, findSkill(session, step), 'isIdle'))) return false;
  return !isFailure((await session.asRunner.read(runs)).skills[step]?.last?.outcome);
}

async function needed(session: Session, steps: readonly string[]): Promise<string[]> {
  const spared = await Promise.all(steps.map((step) => isSpared(session, step)));
  return steps.filter((_, index) => !spared[index]);
}

export async function withChain<Result>(
  session: Session,
  { name, own: kind, chain = [], thenChain = [] }: Skill,
  started: Host | undefined,
  use: (chain: Chain) => Promise<Result>,
): Promise<Result> {
  const steps = (await needed(session, chain)).map((step) => ({
    step,
    host: step === WHATEVER_IS_DUE ? undefined : session.startHost(step),
  }));
  const own = started ?? session.startHost(kind ? OWN_HOSTS[kind] : name);
  try {
    return await use({ own, steps, laterSteps: await needed(session, thenChain) });
  } finally {
    for (const host of [own, ...steps.map(({ host }) => host)]) host?.dismiss();
  }
}
