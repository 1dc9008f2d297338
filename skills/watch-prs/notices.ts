// Turns a run's news into messages. A fault that many watches share is one message, not one each.

import { sharedSubject } from '../../state/activity.ts';
import { digest } from '../_kit/digest.ts';
import type { Step } from './advance.ts';
import { expiryNotice, resultNotice, sharedNotice } from './wording.ts';

type Batch = [Step, ...Step[]];

/** The same for a run that repeats one that died, and new for each later change. */
function keyOf({ watch, news }: Step): string {
  const { id, added_at, notices, snapshot, told } = watch;
  return `${id}:${notices}:${digest(added_at, news, snapshot?.commit, snapshot?.result, told)}`;
}

/** The steps that have news, as one list for each message. */
export function batchesOf(steps: readonly Step[]): Batch[] {
  const topicOf = ({ news, watch }: Step) =>
    news === 'result' ? watch.id : news === 'expired' ? news : `${news} ${watch.trouble?.reason}`;
  const withNews = steps.filter(({ news }) => news);
  return [...Map.groupBy(withNews, topicOf).values()] as Batch[];
}

/** Each result tells all of how a watch stands, and so replaces one that is still waiting. A fault does not. */
export const topicsOf = (id: string) => ({ result: `${id}:result`, trouble: `${id}:trouble` });

export function noticeOf(batch: Batch, zone: string) {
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
