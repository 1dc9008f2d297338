import * as z from 'zod/mini';
import { right } from '../../state/contract.ts';
import { dateField, defineFile, instantField, union } from '../../state/state-file.ts';

const common = () => ({
  id: z.string(),
  title: z.string(),
  added_at: instantField,
  checked_at: instantField,
});

const show = () =>
  z.object({
    ...common(),
    tvmaze_id: z.int(),
    season: z.nullable(z.int()),
    platform: z.nullable(z.string()),
    episodes: z.boolean(),
    expected: z.nullable(
      z.object({
        text: z.string(),
        from: z.nullable(dateField),
        precision: z.enum(['day', 'month', 'quarter', 'year']),
      }),
    ),
    /** `unknown`: it has premiered, but not on the tracked platform as far as TVmaze knows. */
    verdict: z.enum(['unreleased', 'released', 'unknown', 'cancelled']),
    premiere: z.nullable(dateField),
    ended: z.boolean(),
    unknown_checks: z.int(),
    seen: z.array(z.string()),
  });

const feed = () =>
  z.object({
    ...common(),
    source: z.union([z.object({ url: z.string() }), z.object({ secret: z.string() })]),
    keyword: z.nullable(z.string()),
    /** The headers that make the next request conditional. */
    validators: z.record(z.string(), z.string()),
    seen: z.array(z.string()),
  });

export type ShowEntry = z.output<ReturnType<typeof show>>;
export type FeedEntry = z.output<ReturnType<typeof feed>>;
export type Entry = ShowEntry | FeedEntry;

export const watchlist = defineFile({
  name: 'watchlist.json',
  holds: 'The shows and feeds that the owner follows, and what has been told of each',
  version: 1,
  // Built on first use, so that a tick does not pay for it.
  schema: z.lazy(() => z.object({ entries: z.array(z.union([show(), feed()])) })),
  empty: { entries: [] },
  restore: (saved, present) => ({ entries: union(saved.entries, present.entries) }),
  removable: ({ entries }, keep) => ({ entries: entries.filter(({ id, added_at }) => keep(id, added_at)) }),
});

export const isShow = (entry: Entry): entry is ShowEntry => 'tvmaze_id' in entry;

const idsOf = (entries: readonly Entry[]) => entries.map(({ id }) => id).join();

export const recordChecks = right(
  watchlist,
  'updates entries',
  (before, after) => idsOf(before.entries) === idsOf(after.entries),
);

export const watchlistByOwner = right(watchlist, 'adds, replaces or removes one entry', (before, after) => {
  const [was, is] = [before, after].map(({ entries }) => entries.map((entry) => JSON.stringify(entry)));
  const all = new Set([was, is].flat()).size;
  return all - before.entries.length <= 1 && all - after.entries.length <= 1;
});
