// Turns a run's news into messages. A fault that many watches share is one message, not one each.

import { groupBy } from '../../rules/group-by.ts';
import { sharedSubject } from '../../state/activity.ts';
import { digest } from '../_kit/digest.ts';
import type { Step } from './advance.ts';
import { expiryNotice, resultNotice, sharedNotice } from './wording.ts';

/** The same for a run that repeats one that died, and new for each later change. */
function keyOf({ watch, news }: Step): string {
  const { id, added_at, notices, snapshot, told } = watch;
  return `${id}:${notices}:${digest(added_at, news, snapshot?.commit, snapshot?.result, told)}`;
}

/** The steps that have news, as one list for each message. */
export function batchesOf(steps: readonly Step[]) {
  const topicOf = ({ news, watch }: Step) =>
    news === 'result' ? watch.id : news === 'expired' ? news : `${news} ${watch.trouble?.reason}`;
  return [
    ...groupBy(
      steps.filter(({ news }) => news),
      topicOf,
    ).values(),
  ];
}

export function noticeOf(batch: readonly [Step, ...Step[]], zone: string) {
  const [first] = batch;
  const { news, watch } = first;
  const subject = sharedSubject(batch.map((step) => step.watch.id));
  if (batch.length > 1)
    return { key: digest(...batch.map(keyOf).sort()), subject, text: sharedNotice(batch, zone) };
  const own = { key: keyOf(first), subject };
  // These two tell the whole of how it stands, so an earlier one that is still waiting need not go.
  if (news === 'expired') return { ...own, topic: watch.id, text: expiryNotice(watch, zone) };
  if (watch.snapshot && !watch.trouble)
    return { ...own, topic: watch.id, text: resultNotice(first, watch.snapshot) };
  return { ...own, text: sharedNotice(batch, zone) };
}
