// Looks at the watches that a run has taken, a few at a time, within GitHub's limits and its own.

import { forEachConcurrently } from '../../rules/concurrency.ts';
import { HOUR, MINUTE, SECOND } from '../../rules/time.ts';
import { messageId, outbox, unsentTopics } from '../../state/files/outbox.ts';
import type { GitHub } from '../_kit/github.ts';
import { ServiceError } from '../_kit/service-error.ts';
import { afterFailure, afterLook, afterWaiting, type Step } from './advance.ts';
import { snapshotReader } from './look.ts';
import type { Run } from './manifest.ts';
import { topicsOf } from './notices.ts';
import type { Pages } from './pages.ts';
import type { Watch } from './state.ts';
import { CADENCE, LONGEST_WAIT } from './timing.ts';

const AT_ONCE = 6;
// GitHub allows 900 a minute. The watches that are left over stay due, for the next tick.
const MOST_REQUESTS = 800;
const STARTS_WITHIN = 100 * SECOND;
export const ENDS_WITHIN = 3 * MINUTE;
/** The pull request, its suites, runs and statuses, and a share of the branch's requirements. */
const REQUESTS_A_CHECK = 5;

function cadenceFor(watches: number, allowance = Infinity): number {
  const affordable = (watches * REQUESTS_A_CHECK * HOUR) / allowance;
  return Math.min(Math.max(Math.ceil(affordable / CADENCE), 1) * CADENCE, LONGEST_WAIT);
}

/** `polled` is how many watches share GitHub's allowance. */
export async function poll(
  context: Run,
  due: readonly Watch[],
  polled: number,
  github: GitHub,
  pages: Pages,
) {
  const { state, skill, now, clock } = context;
  const unsent = unsentTopics(await state.read(outbox));
  const look = snapshotReader(github, pages);
  const check = async (watch: Watch): Promise<Step> => {
    const isSpent = github.requests >= MOST_REQUESTS || clock() - now > STARTS_WITHIN;
    if (isSpent) return afterWaiting(watch, now);
    try {
      const snapshot = await look(watch);
      const isLastResultUnsent = unsent.has(messageId(skill, topicsOf(watch.id).result));
      return afterLook(watch, snapshot, now, cadenceFor(polled, github.allowance), isLastResultUnsent);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      return afterFailure(watch, error, now);
    }
  };

  // The longest unchecked go first, so that a rate limit does not always fall on the same ones.
  const lastCheck = ({ checked_at }: Watch) => (checked_at ? Date.parse(checked_at) : 0);
  const waiting = due.toSorted((a, b) => lastCheck(a) - lastCheck(b));
  const steps = new Map<Watch, Step>();
  await forEachConcurrently(waiting, async (watch) => void steps.set(watch, await check(watch)), AT_ONCE);
  return due.flatMap((watch) => steps.get(watch) ?? []);
}
