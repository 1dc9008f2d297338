// How the outcome of one attempt changes the outbox.
import { LONGEST_PAUSE, nextAttemptAt } from '../../rules/delivery.ts';
import { iso } from '../../rules/time.ts';
import type { ChannelState, Delivery, Outbox } from '../../state/files/outbox.ts';
import { stillTroubled } from '../../state/files/trouble.ts';
import type { Fault } from '../_kit/service-error.ts';
import { NEW_CHANNEL } from './work.ts';

export interface Failure {
  text: string;
  fault: Fault;
  retryAfter?: number;
}

export function withChannel(box: Outbox, name: string, change: Partial<ChannelState>): Outbox {
  return {
    ...box,
    channels: { ...box.channels, [name]: { ...NEW_CHANNEL, ...box.channels[name], ...change } },
  };
}

/** `change` returns nothing to remove the delivery. */
function withDelivery(
  box: Outbox,
  { channel, message }: Delivery,
  change: (current: Delivery) => Delivery | [],
): Outbox {
  const isIt = (other: Delivery) => other.channel === channel && other.message.id === message.id;
  return { ...box, deliveries: box.deliveries.flatMap((other) => (isIt(other) ? change(other) : other)) };
}

/** The rest of a message is cut from the same text as the part that went. */
export function acknowledged(box: Outbox, delivery: Delivery, partsSent: number, parts: number): Outbox {
  const settled = withDelivery(box, delivery, (current) =>
    partsSent >= parts ? [] : { ...current, message: delivery.message, parts_sent: partsSent },
  );
  // A part that follows may still be refused, so only a whole message shows that the channel is well.
  return partsSent >= parts
    ? withChannel(settled, delivery.channel, { trouble: null, paused_until: null })
    : settled;
}

export function postponed(box: Outbox, delivery: Delivery, error: string, now: number): Outbox {
  return withDelivery(box, delivery, (current) => {
    const attempts = current.attempts + 1;
    return { ...current, attempts, error, retry_at: nextAttemptAt(now, attempts, current.message.urgency) };
  });
}

export function failed(
  box: Outbox,
  delivery: Delivery,
  { text, fault, retryAfter }: Failure,
  now: number,
): Outbox {
  const { channel: name } = delivery;
  const trouble = stillTroubled(box.channels[name]?.trouble, { name, text, fault, since: iso(now) });
  const pause = retryAfter === undefined ? null : iso(now + Math.min(retryAfter, LONGEST_PAUSE));
  const marked = withChannel(box, name, { trouble, paused_until: pause });
  if (fault === 'passing' && !pause) return postponed(marked, delivery, text, now);
  const status = fault === 'passing' ? 'pending' : 'refused';
  return withDelivery(marked, delivery, (current) => ({
    ...current,
    status,
    attempts: current.attempts + 1,
    retry_at: null,
    error: text,
  }));
}
