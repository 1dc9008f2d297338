import * as z from 'zod/mini';
import { isSnoozed } from '../../rules/snooze.ts';
import { defineFile, instantField, union, type ValueOf } from '../state-file.ts';

export const dismissals = defineFile({
  name: 'dismissals.json',
  holds: 'The problems that the owner has silenced, and until when',
  version: 1,
  schema: z.object({
    dismissed: z.array(z.object({ problem: z.string(), until: z.nullable(instantField) })),
  }),
  empty: { dismissed: [] },
  restore: (saved, present) => ({
    dismissed: union(saved.dismissed, present.dismissed, ({ problem }) => problem),
  }),
  removable: (file, keep) => ({
    ...file,
    dismissed: file.dismissed.filter(({ problem, until }) => keep(problem, until)),
  }),
});
type Dismissals = ValueOf<typeof dismissals>;

export function isDismissed({ dismissed }: Dismissals, id: string, now: number): boolean {
  return dismissed.some(({ problem, until }) => problem === id && (until === null || isSnoozed(until, now)));
}

export function hasLapsedSince({ dismissed }: Dismissals, id: string, since: string, now: number): boolean {
  return dismissed.some(
    ({ problem, until }) => problem === id && isSnoozed(until, Date.parse(since)) && !isSnoozed(until, now),
  );
}
