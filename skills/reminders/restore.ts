import { formatMoment } from '../../rules/local-time.ts';
import { messageId, outbox } from '../../state/files/outbox.ts';
import type { RestorePart, Restoring } from '../_kit/hooks.ts';
import { fellDue, reminders } from './state.ts';

/** Names the backup's reminders that a restore drops, and that there is no record of sending. */
export default function unsentReminders({ skill, now, zone, saved, present }: Restoring): RestorePart {
  const waiting = new Set(present(reminders)?.reminders.map(({ id }) => id));
  const sent = [saved(outbox), present(outbox) ?? outbox.empty].flatMap(({ settled, queued }) => [
    ...settled,
    ...queued.map(({ id }) => id),
  ]);
  const isAccountedFor = (id: string) =>
    waiting.has(id) || sent.some((key) => key.startsWith(messageId(skill, `${id}/`)));
  const unsent = saved(reminders).reminders.filter((one) => fellDue(one, now) && !isAccountedFor(one.id));
  return {
    json: { reminders_not_sent: unsent.map(({ text, due_at }) => ({ text, due_at })) },
    remarks: unsent.map(
      ({ text, due_at }) =>
        `A reminder fell due on ${formatMoment(Date.parse(due_at), zone)}, and may not have reached you: ${text}`,
    ),
  };
}
