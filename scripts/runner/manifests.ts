// What the runner learns of a skill without starting it.

import { UsageError } from '../../rules/errors.ts';
import { quote, suggestion } from '../../rules/wording.ts';
import { accessOf, WHATEVER_IS_DUE } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { openState } from '../../state/contract.ts';
import type { Session } from './session.ts';

export function findSkill({ skills }: Session, typed: string): Skill {
  const skill = skills.find(({ name }) => name === typed.toLowerCase());
  if (skill) return skill;
  const names = skills.map(({ name }) => name);
  const partial = names.filter((name) => typed.length > 3 && name.includes(typed.toLowerCase()));
  const hint =
    partial.length > 0 ? ` Did you mean ${partial.sort().join(' or ')}?` : suggestion(typed, names);
  throw new UsageError(
    `There is no skill called ${quote(typed)}.${hint} The skills are ${names.join(', ')}.`,
  );
}

/** An owner's skill that nothing waits for runs last, so that it holds nothing up however long it takes. */
export function runsApart({ skills }: Session, { own, name }: Skill): boolean {
  return own !== undefined && !skills.some(({ after }) => after?.includes(name));
}

/** The skills that WHATEVER_IS_DUE stands for in the heartbeat's chain. */
export function runningWhenDue(session: Session): Skill[] {
  return session.skills.filter(
    (skill) =>
      (skill.schedule || skill.runsOnItsOwn) &&
      !skill.chain?.includes(WHATEVER_IS_DUE) &&
      !runsApart(session, skill),
  );
}

export async function ask(session: Session, skill: Skill, question: 'isWanted' | 'isIdle'): Promise<boolean> {
  if (!skill[question]) return false;
  const { home, store, settings } = session;
  const now = session.clock();
  const options = settings.options[skill.name];
  const state = openState(store, accessOf(skill));
  const precheck = { home, now, zone: await session.zone(now), settings, options, state };
  // A file that cannot be read is the heartbeat's to report, and must not stop the other skills.
  return skill[question](precheck).catch(() => false);
}
