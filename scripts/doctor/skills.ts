// Whether each skill can reach its services.

import { oneLine } from '../../rules/wording.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { contextFor } from '../runner/command-context.ts';
import { callHook } from '../runner/hooks.ts';
import { ask } from '../runner/manifests.ts';
import type { Session } from '../runner/session.ts';
import { attempt, type Result } from './result.ts';

/** A step of a chain gets a dry run, which tries its sources. Any skill may add checks of its own. */
export async function checkSkill(session: Session, skill: Skill): Promise<Result[]> {
  const { name: check, reportsInBrief } = skill;
  if (skill.fault) return [{ check, status: 'failed', detail: skill.fault }];
  const hasWork = reportsInBrief && !(await ask(session, skill, 'isIdle'));
  const { finished, detail = '' } = hasWork ? await (await contextFor(session, check)).preview() : {};
  if (hasWork && !finished) return [{ check, status: 'failed', detail: oneLine(detail) }];
  const probes = (await callHook(session, skill, 'doctor', finished)) ?? [];
  const probed = probes.map(
    async ({ check, isNote, run }): Promise<Result[]> =>
      isNote ? [{ check, status: 'note', detail: await run() }] : attempt(session, check, run),
  );
  const ran: Result[] = finished
    ? [{ check, status: 'ok', detail: finished.summary.replace(/\n.*/s, '') }]
    : [];
  const notes = (finished?.warnings ?? []).map(
    (warning): Result => ({ check, status: 'note', detail: warning }),
  );
  return [...ran, ...notes, ...(await Promise.all(probed)).flat()];
}
