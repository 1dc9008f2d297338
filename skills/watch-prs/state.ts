import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { right, wholeFile } from '../../state/contract.ts';
import { claim } from '../../state/files/runs.ts';
import { defineFile, instantField, union, type ValueOf } from '../../state/state-file.ts';

/** What the owner may ask to hear of. The end of a watch, and a failure to check it, are always told. */
export const TOPICS = ['passing', 'failing', 'new_commit'] as const;

const check = () =>
  z.object({
    name: z.string(),
    state: z.enum(['failing', 'pending', 'passed']),
    /** GitHub's own word, such as "timed out". */
    detail: z.string(),
    url: z.nullable(z.string()),
  });

/** What one check of a pull request found. */
const snapshot = () =>
  z.object({
    title: z.string(),
    commit: z.string(),
    branch: z.string(),
    /** `unavailable`: nothing is failing or pending, but `doubt` keeps that from being a pass. */
    result: z.enum(['pending', 'failing', 'unavailable', 'passed', 'merged', 'closed']),
    judged: z.enum(['required', 'reported']),
    doubt: z.nullable(z.string()),
    has_conflict: z.boolean(),
    counts: z.object({ failing: z.number(), pending: z.number(), passed: z.number() }),
    /** The first few, worst first. */
    checks: z.array(check()),
  });

const watch = () =>
  z.object({
    id: z.string(),
    url: z.string(),
    added_at: instantField,
    until: instantField,
    notify: z.array(z.enum(TOPICS)),
    status: z.enum(['active', 'paused', 'blocked', 'done', 'cancelled']),
    ended: z.nullable(
      z.object({ at: instantField, why: z.enum(['passed', 'merged', 'closed', 'expired', 'cancelled']) }),
    ),
    next_check_at: instantField,
    /** Held by the run that is checking it. Pausing or cancelling takes it away, and so voids that check. */
    claim: z.nullable(claim),
    checked_at: z.nullable(instantField),
    snapshot: z.nullable(snapshot()),
    /** Why every check has failed since `since`. */
    trouble: z.nullable(
      z.object({
        since: instantField,
        failures: z.number(),
        reason: z.string(),
        is_locked_out: z.boolean(),
        is_told: z.boolean(),
      }),
    ),
    /** Digests of what the owner has been told and is still so. */
    told: z.array(z.string()),
    /** How many notices it has had, which tells a second failure from the first. */
    notices: z.number(),
  });

export type Watch = z.output<ReturnType<typeof watch>>;
export type Snapshot = z.output<ReturnType<typeof snapshot>>;
export type Check = z.output<ReturnType<typeof check>>;

/** They are kept by count, not age, so that no wrong clock can erase one. */
const FINISHED_KEPT = 50;

export const watches = defineFile({
  name: 'watches.json',
  holds: `Pull requests that are being watched, the last ${FINISHED_KEPT} finished watches, and any rate limit`,
  version: 1,
  schema: z.lazy(() =>
    z.object({
      watches: z.array(watch()),
      rate_limit: z.nullable(z.object({ until: instantField, is_anonymous: z.boolean() })),
    }),
  ),
  empty: { watches: [], rate_limit: null },
  // A watch that this home knows keeps its pause, its end, and what has been told of it.
  restore: (saved, present) => {
    const isWatchedAnew = ({ id, url, ended }: Watch) =>
      !ended && present.watches.some((other) => other.url === url && other.id !== id);
    const restored = saved.watches.flatMap((watch) =>
      isWatchedAnew(watch) ? [] : { ...watch, claim: null },
    );
    return { ...present, watches: union<Watch>(restored, present.watches) };
  },
});
export type Watches = ValueOf<typeof watches>;

export const isPolled = ({ status }: Watch) => status === 'active' || status === 'blocked';

/** Puts changed watches in their places. Those that have just finished go last, and push out the oldest. */
export function withWatches(file: Watches, changed: readonly Watch[]): Watches {
  const byId = new Map(changed.map((watch) => [watch.id, watch]));
  const all = [
    ...file.watches.flatMap((watch) => (byId.get(watch.id)?.ended ? [] : (byId.get(watch.id) ?? watch))),
    ...changed.filter(({ ended }) => ended),
  ];
  const dropped = new Set(all.filter(({ ended }) => ended).slice(0, -FINISHED_KEPT));
  return { ...file, watches: all.filter((watch) => !dropped.has(watch)) };
}

export const watchesByOwner = wholeFile(watches);

export const recordWatchChecks = right(
  watches,
  'records checks; cannot add, extend or resume a watch',
  (before, after) => {
    const earlier = new Map(before.watches.map((watch) => [watch.id, watch]));
    const scopeOf = ({ url, until, notify }: Watch) => [url, until, notify];
    return after.watches.every((watch) => {
      const was = earlier.get(watch.id);
      return !!was && isDeepStrictEqual(scopeOf(was), scopeOf(watch)) && (isPolled(was) || !isPolled(watch));
    });
  },
);
