import { iso } from '../../rules/time.ts';
import { newDelivery, type Outbox, plainMessage } from '../../state/files/outbox.ts';
import { type Moment, readyAmong } from './due.ts';

/** Everything that has not yet reached the inbox or one of its channels. */
export function undelivered(box: Outbox, moment: Moment) {
  const forInbox = box.queued.map((message) => newDelivery('inbox', message));
  const entries = [...box.deliveries, ...forInbox];
  const ready = readyAmong(
    entries.map(({ message }) => message),
    moment,
  );
  return entries.map(({ message, ...delivery }) => {
    const isPending = delivery.status === 'pending';
    const pause = box.channels[delivery.channel]?.paused_until;
    const waits = [delivery.retry_at, pause].flatMap((until) =>
      until && isPending ? Date.parse(until) : [],
    );
    return {
      ...plainMessage(message),
      ...delivery,
      held: isPending && !ready.has(message),
      retry_at: waits.length > 0 ? iso(Math.max(...waits)) : null,
    };
  });
}
