// Moves queued messages to the inbox, and makes one delivery of each for every channel.

import { inboxOf } from '../../state/files/inbox.ts';
import {
  type Delivery,
  newDelivery,
  outbox,
  plainMessage,
  type QueuedMessage,
  REMEMBERED_KEYS,
  withoutDeliveries,
} from '../../state/files/outbox.ts';
import type { Context } from '../_kit/skill.ts';
import { channelNames, expiredEarly, expiredForItsAge, lapse, type Moment, readyAmong } from './due.ts';
import type { deliver } from './manifest.ts';

// One write settles a batch, and every key in it has to fit among those remembered.
const BATCH = REMEMBERED_KEYS / 2;
// Older ones are still in the inbox.
const FAILURES_KEPT = 100;

function withLapses(
  deliveries: readonly Delivery[],
  superseded: ReadonlySet<string>,
  context: Moment,
): Delivery[] {
  const marked = deliveries.map((stored): Delivery => {
    const delivery: Delivery = expiredEarly(stored, context)
      ? { ...stored, status: 'pending', error: null }
      : stored;
    // A superseded alert that is waiting still goes, before its correction. A refused one could be retried after it.
    const { status, message } = delivery;
    const isUntrue =
      superseded.has(message.id) &&
      (status === 'refused' ||
        (message.urgency === 'timely' && (status === 'pending' || expiredForItsAge(delivery))));
    const reason = isUntrue ? 'a later message made it untrue' : lapse(delivery, context);
    const error = [reason, delivery.error && `last error: ${delivery.error}`].filter(Boolean).join('; ');
    return reason ? { ...delivery, status: 'expired', retry_at: null, error } : delivery;
  });
  const kept = new Set(marked.filter(({ status }) => status !== 'pending').slice(-FAILURES_KEPT));
  return marked.filter((delivery) => delivery.status === 'pending' || kept.has(delivery));
}

/** A message that leaves withdraws those before it on its topic, even if they are still held. */
function sortOut(queued: readonly QueuedMessage[], leaving: ReadonlySet<string>) {
  const goes = ({ id, is_withdrawn }: QueuedMessage) => leaving.has(id) && !is_withdrawn;
  const newest = new Map(
    queued.flatMap((message, index) => (message.topic && goes(message) ? [[message.topic, index]] : [])),
  );
  const marked = queued.map((message, index) =>
    index < (newest.get(message.topic ?? '') ?? 0) ? { ...message, is_withdrawn: true } : message,
  );
  return {
    going: marked.filter(goes),
    staying: marked.filter(({ id }) => !leaving.has(id)),
    isReplaced: ({ topic = '' }: QueuedMessage) => newest.has(topic),
  };
}

export async function fanOut(context: Context<typeof deliver>) {
  const { state, settings } = context;
  const { queued } = await state.read(outbox);
  const ready = [...readyAmong(queued, context)];
  const batch = ready.slice(0, BATCH).map(plainMessage);

  // The inbox is written first and skips known ids, so a run that dies here loses and repeats nothing.
  for (const [month, arrivals] of Map.groupBy(batch, ({ created_at }) => created_at.slice(0, 7))) {
    await state.update(inboxOf(month), ({ messages }) => {
      const known = new Set(messages.map(({ id }) => id));
      return { messages: [...messages, ...arrivals.filter(({ id }) => !known.has(id))] };
    });
  }

  const ids = new Set(batch.map(({ id }) => id));
  const { before } = await state.update(outbox, (box) => {
    const { going, staying, isReplaced } = sortOut(box.queued, ids);
    const fresh = going.flatMap((message) =>
      channelNames(settings)
        .filter((channel) => channel !== message.except_channel)
        .map((channel) => newDelivery(channel, message)),
    );
    return {
      ...box,
      queued: staying,
      deliveries: withLapses(
        [...withoutDeliveries(box.deliveries, isReplaced), ...fresh],
        new Set(box.queued.flatMap(({ supersedes = [] }) => supersedes)),
        context,
      ),
      settled: [...new Set([...box.settled, ...ids])].slice(-REMEMBERED_KEYS),
    };
  });
  // Of two runs that overlap, the one that settled a message delivered it.
  return {
    delivered: sortOut(before.queued, ids).going.map(plainMessage),
    held: queued.length - ready.length,
  };
}
