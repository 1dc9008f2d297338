import * as z from 'zod/mini';
import { right } from '../../state/contract.ts';
import { defineFile, instantField, union } from '../../state/state-file.ts';

const reminder = () =>
  z.object({
    id: z.string(),
    text: z.string(),
    due_at: instantField,
    /** Where the owner was when they set it. */
    zone: z.string(),
    created_at: instantField,
    /** The conversation that set it, unless that was the owner's own. */
    set_by: z.optional(z.string()),
    /** When it was found so overdue that the clock was doubted. */
    held_at: z.optional(instantField),
    /** Only one that was sent late is kept, in case the clock was wrong. */
    sent_at: z.optional(instantField),
  });
export type Reminder = z.output<ReturnType<typeof reminder>>;

export const MOST_REMINDERS = 500;

export const reminders = defineFile({
  name: 'reminders.json',
  holds: `Reminders that are waiting, and the last ${MOST_REMINDERS} that were sent late`,
  version: 1,
  schema: z.lazy(() => z.object({ reminders: z.array(reminder()) })),
  empty: { reminders: [] },
  restore: (saved, present, now) => {
    const ahead = saved.reminders.filter((reminder) => !reminder.sent_at && !fellDue(reminder, now));
    return { ...present, reminders: union(ahead, present.reminders) };
  },
  removable: (file, keep) => ({
    ...file,
    reminders: file.reminders.filter(({ id, created_at }) => keep(id, created_at)),
  }),
});

const asSet = ({ id, text, due_at }: Reminder) => `${id} ${due_at} ${text}`;

export const settleReminders = right(reminders, 'marks and removes', (before, after) => {
  const known = new Set(before.reminders.map(asSet));
  return after.reminders.every((kept) => known.has(asSet(kept)));
});

export const remindersByOwner = right(
  reminders,
  'adds or cancels one',
  (before, after) => Math.abs(before.reminders.length - after.reminders.length) <= 1,
);

/** It may have been sent since the backup, so it is named and not sent. */
export function fellDue({ due_at, sent_at }: Reminder, now: number): boolean {
  return !sent_at && Date.parse(due_at) <= now;
}
