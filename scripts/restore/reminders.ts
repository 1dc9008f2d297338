import { messageId, outbox } from '../../state/files/outbox.ts';
import { type Reminder, reminders } from '../../state/files/reminders.ts';
import { removals } from '../../state/files/removals.ts';
import { withoutRemoved } from '../../state/removals.ts';
import type { ValueOf } from '../../state/state-file.ts';
import type { Store } from '../../state/store.ts';
import { fellDue } from './decisions.ts';
import type { Plan } from './plan.ts';

/** The backup's reminders that a restore dropped, and that this home has no record of sending. */
export async function unsentReminders(store: Store, { state }: Plan, now: number): Promise<Reminder[]> {
  const saved = state.find(({ file }) => file === reminders)?.saved as ValueOf<typeof reminders>;
  const waiting = new Set((await store.read(reminders)).reminders.map(({ id }) => id));
  const { settled, queued } = await store.read(outbox);
  const sent = [...settled, ...queued.map(({ id }) => id)];
  const removed = new Set((await store.read(removals)).removed);
  return withoutRemoved(reminders, saved, removed).reminders.filter(
    (reminder) =>
      fellDue(reminder, now) &&
      !waiting.has(reminder.id) &&
      !sent.some((id) => id.startsWith(messageId('reminders', `${reminder.id}/`))),
  );
}
