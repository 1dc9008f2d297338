// How the outcome of one attempt changes the outbox.

import { LONGEST_PAUSE, nextAttemptAt } from '../../rules/delivery.ts';
import { backoff, iso, MINUTE, onTheMinute } from '../../rules/time.ts';
import type { ChannelState, Delivery, Outbox } from '../../state/files/outbox.ts';
import { stillTroubled } from '../../state/files/trouble.ts';
import type { Fault } from '../_kit/service-error.ts';
import { NEW_CHANNEL } from './due.ts';

export interface Failure {
  text: string;
  fault: Fault;
  retryAfter?: number;
  mayHaveArrived?: true;
}

// With a wait that doubles from a minute, this many attempts span 17 hours.
const MOST_UNCLEAR_ANSWERS = 11;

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

export function failed(box: Outbox, delivery: Delivery, failure: Failure, now: number): Outbox {
  const { text, retryAfter, mayHaveArrived } = failure;
  const { channel: name, unclear_answers: unclear = 0 } = delivery;
  // Each further attempt may be a repeat for the receiver, so they grow rare and then end.
  const fault = mayHaveArrived && unclear + 1 >= MOST_UNCLEAR_ANSWERS ? 'refused' : failure.fault;
  const trouble = stillTroubled(box.channels[name]?.trouble, { name, text, fault, since: iso(now) });
  const pause = retryAfter === undefined ? null : iso(now + Math.min(retryAfter, LONGEST_PAUSE));
  const marked = withChannel(box, name, { trouble, paused_until: pause });
  if (fault === 'passing' && !pause && !mayHaveArrived) return postponed(marked, delivery, text, now);
  const status = fault === 'passing' ? 'pending' : 'refused';
  return withDelivery(marked, delivery, (current) => ({
    ...current,
    status,
    attempts: current.attempts + 1,
    retry_at: null,
    error: text,
    ...(mayHaveArrived && {
      unclear_answers: unclear + 1,
      retry_at: status === 'pending' ? onTheMinute(now + backoff(unclear, MINUTE, LONGEST_PAUSE)) : null,
    }),
  }));
}
