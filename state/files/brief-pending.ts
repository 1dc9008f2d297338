import * as z from 'zod/mini';
import { right, startsWith } from '../contract.ts';
import { defineFile, union } from '../state-file.ts';

const item = z.object({
  id: z.string(),
  /** The heading that the item appears under in the brief. */
  section: z.string(),
  text: z.string(),
});
export type PendingItem = z.output<typeof item>;

export const briefPending = defineFile({
  name: 'morning-brief-pending.json',
  holds: 'What the night found for the next brief',
  version: 1,
  schema: z.object({
    items: z.array(item),
    /** The ids of the last items that a brief showed. */
    reported: z.array(z.string()),
    /** What the brief with this key holds. Once that brief is queued they are struck out, by this run or the next. */
    reporting: z.optional(
      z.object({ key: z.string(), settled: z.array(z.string()), findings: z.array(z.string()) }),
    ),
    /** Items that were shown after the backup that was restored. Each is passed over once. */
    told_before_restore: z.array(z.string()),
  }),
  empty: { items: [], reported: [], told_before_restore: [] },
  restore: (saved, present) => {
    const toldBefore = new Set(saved.reported);
    const toldSince = new Set(present.reported.filter((id) => !toldBefore.has(id)));
    return {
      items: union(
        saved.items.filter(({ id }) => !toldSince.has(id)),
        present.items,
      ),
      reported: [...new Set([...saved.reported, ...present.reported])],
      // The night's skills have gone back in time, and will find these again.
      told_before_restore: [...toldSince].filter((id) => !saved.items.some((item) => item.id === id)),
    };
  },
  removable: (file, keep) => ({ ...file, items: file.items.filter(({ id }) => keep(id)) }),
});

export const addPending = right(briefPending, 'adds', (before, after) =>
  startsWith(after.items, before.items),
);

export const removePending = right(briefPending, 'removes', (before, after) => {
  const known = new Set(before.items.map((pending) => JSON.stringify(pending)));
  return after.items.every((pending) => known.has(JSON.stringify(pending)));
});

export const REMEMBERED_ITEMS = 1000;

export const UNDATED_SECTION = 'No date yet';
