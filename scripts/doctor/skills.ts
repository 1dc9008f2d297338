// Whether the optional skills and the watches can reach their services.
import { oneLine } from '../../rules/wording.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { explainUnknowns } from '../../skills/tessie-brief/explain.ts';
import { ask } from '../runner/manifests.ts';
import { Runner } from '../runner/runner.ts';
import type { Session } from '../session.ts';
import { gitHubProbes, modelProbes } from '../watches/probes.ts';
import { attempt, type Result } from './result.ts';

export async function checkWatching(session: Session, zone: string): Promise<Result[]> {
  const probes = [...(await gitHubProbes(session, zone)), ...modelProbes(session, zone)];
  return (await Promise.all(probes.map(({ check, run }) => attempt(session, check, run)))).flat();
}

/** A dry run tries each of these skills' sources. */
export async function checkSkills(session: Session): Promise<Result[]> {
  const tryOne = async (skill: Skill): Promise<Result[]> => {
    if (await ask(session, skill, 'isIdle')) return [];
    const { finished, detail = '' } = await new Runner(session).runNow(skill, 'manual');
    const check = skill.name;
    if (!finished) return [{ check, status: 'failed', detail: oneLine(detail) }];
    const needs = check === 'tessie-brief' ? explainUnknowns(finished.data, session.settings) : [];
    return [
      { check, status: 'ok', detail: finished.summary.replace(/\n.*/s, '') },
      ...needs.map((need): Result => ({ check, status: 'note', detail: need })),
    ];
  };
  return (
    await Promise.all(session.skills.filter(({ reportsInBrief }) => reportsInBrief).map(tryOne))
  ).flat();
}
