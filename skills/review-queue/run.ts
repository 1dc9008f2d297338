import type { Context, SkillResult } from '../_kit/skill.ts';
import type { reviewQueue } from './manifest.ts';
import { readQueue } from './search.ts';
import { queueLines, summaryOf } from './wording.ts';

export async function run(context: Context<typeof reviewQueue>): Promise<SkillResult> {
  const queue = await readQueue(context);
  const searches = [queue.to_review, queue.mine];
  // With nothing at all to show, the run has failed, so `doctor` and the heartbeat will say so too.
  if (searches.every(({ unknown, pull_requests }) => unknown && pull_requests.length === 0))
    throw new Error(`${queue.to_review.unknown}. What waits for you is unknown.`);
  return {
    summary: summaryOf(queue),
    data: { ...queue, lines: queueLines(queue, context.now, { isBrief: true }) },
    warnings: searches.flatMap(({ unknown }) => unknown ?? []),
  };
}
