import { command } from '../_kit/command.ts';
import type { Commanding } from './manifest.ts';
import { readQueue } from './search.ts';
import { queueLines } from './wording.ts';

const reviews = command({
  usage: 'reviews',
  summary: 'list the pull requests that wait for your review, and your own',
  tool: { name: 'list_reviews' },
  async run(context: Commanding) {
    const queue = await readQueue(context);
    const isWhole = !queue.to_review.unknown && !queue.mine.unknown;
    return {
      json: queue,
      text: () =>
        queueLines(queue, context.now).join('\n') ||
        'Nothing waits for your review, and none of yours is open.',
      failures: isWhole ? [] : ['This list may be incomplete.'],
    };
  },
});

export default [reviews];
