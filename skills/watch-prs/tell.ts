// Sends a run's notices, each with the model's summary after it if there is one.

import type { Context } from '../_kit/skill.ts';
import { partsOf } from './address.ts';
import type { Step } from './advance.ts';
import type { watchPrs } from './manifest.ts';
import { type Asked, type Change, openModel, type Payload } from './model/index.ts';
import { batchesOf, noticeOf } from './notices.ts';
import { describePayload } from './wording.ts';

type Run = Context<typeof watchPrs>;

function changeOf({ before, watch: { url }, seen: snapshot, news }: Step): Change | undefined {
  if (news !== 'result' || !snapshot) return undefined;
  const { repository, number } = partsOf(url);
  const { title, result, has_conflict, checks, judged } = snapshot;
  return {
    repository,
    number: Number(number),
    title,
    before: before.snapshot?.result,
    after: has_conflict ? `${result}, with a merge conflict` : result,
    checks: checks.map(({ name, state }) => ({ name, state, required: judged === 'required' || undefined })),
  };
}

function modelsPart({ answer, payload }: Partial<Asked<string>> = {}, dryRun: boolean): string[] {
  if (dryRun && payload) return [describePayload(payload)];
  return answer ? [`The model’s summary: ${answer}`] : [];
}

export async function tell(
  context: Run,
  steps: readonly Step[],
  stillWanted: (steps: readonly Step[]) => Promise<Step[]>,
) {
  const model = openModel(context);
  const told = { notices: 0, payloads: [] as Payload[], warnings: new Set<string>() };
  for (const batch of batchesOf(await stillWanted(steps))) {
    const change = changeOf(batch[0]);
    const asked = change && (await model?.summarise(change));
    if (asked?.payload) told.payloads.push(asked.payload);
    if (asked?.reason && !context.dryRun) {
      const detail = `The model gave no summary: ${asked.reason}.`;
      if (!told.warnings.has(detail)) context.record({ kind: 'failure', subject: batch[0].watch.id, detail });
      told.warnings.add(detail);
    }

    // Asked last of all, so that a pause or cancel during the check wins.
    const [first, ...rest] = await stillWanted(batch);
    if (!first) continue;
    const notice = noticeOf([first, ...rest], context.zone);
    const text = [notice.text, ...modelsPart(asked, context.dryRun)].join('\n\n');
    if (await context.send({ ...notice, text, urgency: 'alert' })) told.notices++;
  }
  return told;
}
