import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../rules/errors.ts';
import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { type Damage, listDamage } from '../../state/damage.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { health, type Problem } from '../../state/files/health.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { readWithRevision } from '../_kit/revision.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import type { Check, Finding } from './check.ts';
import { type Found, review } from './incidents.ts';
import { checkDisk, checkLogs } from './machine-checks.ts';
import type { heartbeat } from './manifest.ts';
import { checkReplies } from './replies-check.ts';
import { checkChannels, checkGoogleAccess, checkSources, ping } from './service-checks.ts';
import {
  checkConfig,
  checkDeliveries,
  checkHousehold,
  checkOwnSkills,
  checkRuns,
  checkStateFiles,
} from './state-checks.ts';

const CHECKS: Record<string, Check> = {
  state: checkStateFiles,
  runs: checkRuns,
  deliveries: checkDeliveries,
  config: checkConfig,
  disk: checkDisk,
  logs: checkLogs,
  channels: checkChannels,
  sources: checkSources,
  google: checkGoogleAccess,
  household: checkHousehold,
  replies: checkReplies,
  skills: checkOwnSkills,
  ping,
};

async function runChecks(context: Context<typeof heartbeat>, open: readonly Problem[]) {
  const found: Found[] = [];
  for (const [check, perform] of Object.entries(CHECKS)) {
    const id = `check:${check}`;
    const findings = await perform(context, open).catch((error): Finding[] => [
      {
        id,
        text: `The ${check} check could not run: ${messageOf(error)}`,
        cleared: `the ${check} check runs again.`,
      },
      // What could not be checked is unknown, not mended.
      ...open.filter((problem) => problem.check === check && problem.id !== id),
    ]);
    found.push(...findings.map((finding) => ({ subject: finding.id, ...finding, check })));
  }
  return found;
}

function damageNotice({ file, keptAs, restored }: Damage): string {
  const fate = restored
    ? 'Its last good version was restored'
    : 'It had no good copy, so it starts again empty';
  return `The state file ${file} was damaged. ${fate}. The damaged one is kept as state/damaged/${keptAs}.`;
}

export async function run(context: Context<typeof heartbeat>): Promise<SkillResult> {
  const { home, state, now, send } = context;
  const known = await readWithRevision(state, health);
  const found = await runChecks(context, known.problems);
  // If the dismissals cannot be read, the state check has said so and nothing is silenced.
  const silenced = await state.read(dismissals).catch(() => dismissals.empty);
  const { problems, started, cleared } = review(known, found, silenced, now);
  const damage = listDamage(home);
  const newDamage = damage.filter(({ keptAs }) => !known.reported_damage.includes(keptAs));

  const messages = [
    ...newDamage.map((damaged) => ({ key: `damaged:${damaged.keptAs}`, text: damageNotice(damaged) })),
    ...started.map(({ id, text, told_in }) => ({
      key: told_in,
      exceptChannel: /^channel:(.+)/.exec(id)?.[1],
      text: `${text}\nTo silence this: daybell dismiss ${id}`,
    })),
    ...cleared.map(({ id, cleared, told_in }) => ({
      supersedes: told_in ? [told_in] : [],
      key: `${known.revision}:${id}:cleared`,
      text: `Cleared: ${cleared}`,
    })),
  ];
  for (const message of messages) await send({ ...message, urgency: 'alert' });

  const next = { revision: known.revision, problems, reported_damage: damage.map(({ keptAs }) => keptAs) };
  if (!isDeepStrictEqual(next, known)) {
    const revision = messages.length > 0 ? uniqueId() : known.revision;
    await state.update(health, () => ({ ...next, revision }));
  }
  return {
    summary:
      problems.length > 0
        ? `${count(problems.length, 'open problem')}: ${problems.map(({ id }) => id).join(', ')}.`
        : 'No problems found.',
    wakeAgent: started.length + newDamage.length > 0,
    data: {
      checked_at: iso(now),
      problems: problems.map(({ id, text, since }) => ({ id, text, since })),
      started: started.map(({ id }) => id),
      cleared: cleared.map(({ id }) => id),
      damaged: newDamage.map(({ file }) => file),
    },
  };
}
