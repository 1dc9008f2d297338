// How a watch moves on from a look, a failure or the passing of time, and whether that is news.
import { messageOf } from '../../rules/errors.ts';
import { backoff, DAY, iso } from '../../rules/time.ts';
import { digest } from '../_kit/digest.ts';
import { faultOf, ServiceError } from '../_kit/service-error.ts';
import { awaitsApproval } from './judge.ts';
import type { Snapshot, Watch } from './state.ts';
import { after, CADENCE, hasFailedTooLong, LONGEST_WAIT } from './timing.ts';

// Every tick reads watches.json, so it holds little beyond the checks that matter.
const MOST_CHECKS_KEPT = 10;
const FEWEST_CHECKS_KEPT = 3;
const DOUBTED_AFTER = 30 * DAY;

export interface Step {
  before: Watch;
  watch: Watch;
  /** What was done. `waited` is the passing of time, with no request. */
  act: 'looked' | 'failed' | 'waited';
  /** The snapshot with all its checks, of which the watch keeps only a few. */
  seen?: Snapshot;
  /** Why this check failed, which need not be what blocks the watch. */
  failure?: string;
  news?: 'result' | 'recovered' | 'blocked' | 'unreachable' | 'expired';
}

function step(before: Watch, act: Step['act'], changes: Partial<Watch>, news?: Step['news']): Step {
  const watch = { ...before, ...changes, claim: null, notices: before.notices + (news ? 1 : 0) };
  return { before, act, news, watch };
}

/** The facts that are each worth one notice, for as long as they hold on this commit. */
function factsOf({ commit, result, has_conflict, checks }: Snapshot, { told, notify }: Watch): string[] {
  const unconfirmed = digest(commit, 'unconfirmed');
  // A check that reports late does not make the same unconfirmed pass news again.
  const isUnconfirmed = result === 'unavailable' || (result === 'pending' && told.includes(unconfirmed));
  const faults = [
    // The link tells a run from its re-run, which may come and go between two polls.
    ...checks
      .filter((check) => check.state === 'failing' || awaitsApproval(check))
      .map(({ name, state, url }) => digest(commit, state, name, url)),
    ...(has_conflict ? [digest(commit, 'conflict')] : []),
  ];
  return [...(notify.includes('failing') ? faults : []), ...(isUnconfirmed ? [unconfirmed] : [])];
}

export function afterLook(
  watch: Watch,
  snapshot: Snapshot,
  now: number,
  cadence: number,
  isLastResultUnsent: boolean,
): Step {
  const { result, counts } = snapshot;
  const why = result === 'passed' || result === 'merged' || result === 'closed' ? result : undefined;
  const facts = factsOf(snapshot, watch);
  const known = new Set(watch.told);
  const isPushed = !!watch.snapshot && watch.snapshot.commit !== snapshot.commit;
  // What the owner has yet to hear is no longer so, and only a newer result replaces it.
  const isOutdated = isLastResultUnsent && watch.told.some((fact) => !facts.includes(fact));
  const isNews =
    why ||
    isOutdated ||
    (isPushed && watch.notify.includes('new_commit')) ||
    facts.some((fact) => !known.has(fact));
  const kept = Math.min(Math.max(counts.failing + counts.pending, FEWEST_CHECKS_KEPT), MOST_CHECKS_KEPT);
  const changes: Partial<Watch> = {
    status: why ? 'done' : 'active',
    ended: why ? { at: iso(now), why } : null,
    checked_at: iso(now),
    next_check_at: after(now, cadence),
    snapshot: { ...snapshot, checks: snapshot.checks.slice(0, kept) },
    trouble: null,
    told: facts,
  };
  const news = isNews ? 'result' : watch.trouble?.is_told ? 'recovered' : undefined;
  return { ...step(watch, 'looked', changes, news), seen: snapshot };
}

export function afterFailure(watch: Watch, error: unknown, now: number): Step {
  const isLockedOut = faultOf(error) === 'access';
  const wasBlocked = watch.status === 'blocked';
  const { since = after(now, 0), failures = 0, reason = '', is_told = false } = watch.trouble ?? {};
  const trouble = {
    // Trouble that began in the future was dated by a wrong clock.
    since: Date.parse(since) > now ? after(now, 0) : since,
    failures: failures + 1,
    // A network fault does not show that access is back, so the blocker stands.
    reason: wasBlocked && !isLockedOut ? reason : messageOf(error),
    is_locked_out: isLockedOut || wasBlocked,
    is_told,
  };
  const isTooLong = hasFailedTooLong({ ...watch, trouble }, now);
  const news = isLockedOut && !wasBlocked ? 'blocked' : isTooLong ? 'unreachable' : undefined;
  // Where GitHub has named a time, the rate limit does the waiting.
  const isTimed = error instanceof ServiceError && error.retryAfter !== undefined;
  const changes: Partial<Watch> = {
    status: isLockedOut ? 'blocked' : watch.status,
    next_check_at: after(now, isTimed ? CADENCE : backoff(trouble.failures, CADENCE, LONGEST_WAIT)),
    trouble: { ...trouble, is_told: is_told || !!news },
  };
  return { ...step(watch, 'failed', changes, news), failure: messageOf(error) };
}

export function afterExpiry(watch: Watch, now: number): Step {
  // So long past its end, and not seen since before it, the clock may be wrong. The next tick will tell.
  const end = Date.parse(watch.until);
  if (now - end > DOUBTED_AFTER && Date.parse(watch.next_check_at) < end + DOUBTED_AFTER)
    return step(watch, 'waited', { next_check_at: after(now, CADENCE) });
  const changes: Partial<Watch> = { status: 'done', ended: { at: iso(now), why: 'expired' } };
  return step(watch, 'waited', changes, watch.status === 'paused' ? undefined : 'expired');
}

/** For a watch that was taken but not looked at. */
export function afterWaiting(watch: Watch, now: number): Step {
  return watch.trouble && hasFailedTooLong(watch, now)
    ? step(watch, 'waited', { trouble: { ...watch.trouble, is_told: true } }, 'unreachable')
    : step(watch, 'waited', {});
}
