import { formatMoment } from '../../rules/local-time.ts';
import { HOUR, MINUTE } from '../../rules/time.ts';
import type { QueuedMessage } from '../../state/files/outbox.ts';
import { isUrgent } from './due.ts';

/** A phone shows only when a message arrived, so one that is late has to say when it was made. */
export function delayNote(message: QueuedMessage, now: number, zone: string): string | undefined {
  const madeAt = Date.parse(message.created_at);
  const lateAfter = isUrgent(message, now) ? 15 * MINUTE : HOUR;
  return now - madeAt > lateAfter ? `(Delayed: this is from ${formatMoment(madeAt, zone)}.)` : undefined;
}
