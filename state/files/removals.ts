import * as z from 'zod/mini';
import { defineFile } from '../state-file.ts';

export const REMEMBERED_REMOVALS = 5000;

export const removals = defineFile({
  name: 'removals.json',
  holds: `Digests of the last ${REMEMBERED_REMOVALS} things that the owner cancelled or took back, so that no restore revives one`,
  version: 1,
  schema: z.lazy(() => z.object({ removed: z.array(z.string()) })),
  empty: { removed: [] },
  restore: (saved, present) => ({
    removed: [...new Set([...saved.removed, ...present.removed])].slice(-REMEMBERED_REMOVALS),
  }),
});
