// Turns a run's news into messages. A fault that many watches share is one message, not one each.

import { sharedSubject } from '../../state/activity.ts';
import { digest } from '../_kit/digest.ts';
import { partsOf } from './address.ts';
import type { Step } from './advance.ts';
import type { Run } from './manifest.ts';
import { type Asked, openModel, type Payload } from './model/index.ts';
import type { Change } from './model/summary.ts';
import { describePayload, expiryNotice, resultNotice, sharedNotice } from './wording.ts';

type Batch = [Step, ...Step[]];

/** The same for a run that repeats one that died, and new for each later change. */
function keyOf({ watch, news }: Step): string {
  const { id, added_at, notices, snapshot, told } = watch;
  return `${id}:${notices}:${digest(added_at, news, snapshot?.commit, snapshot?.result, told)}`;
}

/** The steps that have news, as one list for each message. */
function batchesOf(steps: readonly Step[]): Batch[] {
  const topicOf = ({ news, watch }: Step) =>
    news === 'result' ? watch.id : news === 'expired' ? news : `${news} ${watch.trouble?.reason}`;
  const withNews = steps.filter(({ news }) => news);
  return [...Map.groupBy(withNews, topicOf).values()] as Batch[];
}

/** Each result tells all of how a watch stands, and so replaces one that is still waiting. A fault does not. */
export const topicsOf = (id: string) => ({ result: `${id}:result`, trouble: `${id}:trouble` });

function noticeOf(batch: Batch, zone: string) {
  const [first] = batch;
  const { news, watch } = first;
  const subject = sharedSubject(batch.map((step) => step.watch.id));
  if (batch.length > 1)
    return { key: digest(...batch.map(keyOf).sort()), subject, text: sharedNotice(batch, zone) };
  const own = { key: keyOf(first), subject };

  if (news === 'expired') return { ...own, text: expiryNotice(watch, zone) };
  const { result, trouble } = topicsOf(watch.id);
  if (watch.snapshot && !watch.trouble)
    return { ...own, topic: result, text: resultNotice(first, watch.snapshot) };
  return { ...own, topic: trouble, text: sharedNotice(batch, zone) };
}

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

/** Sends a run's notices, each with the model's summary after it if there is one. */
export async function sendNotices(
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

    // This is asked last of all, so that a pause or cancel during the check wins.
    const [first, ...rest] = await stillWanted(batch);
    if (!first) continue;
    const notice = noticeOf([first, ...rest], context.zone);
    const text = [notice.text, ...modelsPart(asked, context.dryRun)].join('\n\n');
    if (await context.send({ ...notice, text, urgency: 'alert' })) told.notices++;
  }
  return told;
}
