// Moves queued messages to the inbox, and makes one delivery of each for every channel.

import { inboxOf } from '../../state/files/inbox.ts';
import {
  type Delivery,
  type Message,
  newDelivery,
  outbox,
  plainMessage,
  type QueuedMessage,
  REMEMBERED_KEYS,
  withoutDeliveries,
} from '../../state/files/outbox.ts';
import type { Context } from '../_kit/skill.ts';
import type { deliver } from './manifest.ts';
import { channelNames, expiredEarly, expiredForItsAge, isReady, lapse } from './work.ts';

// One write settles a batch, and every key in it has to fit among those remembered.
const BATCH = REMEMBERED_KEYS / 2;
// Older ones are still in the inbox.
const FAILURES_KEPT = 100;

function withLapses(
  deliveries: readonly Delivery[],
  superseded: ReadonlySet<string>,
  context: Context<typeof deliver>,
): Delivery[] {
  const marked = deliveries.map((stored): Delivery => {
    const delivery: Delivery = expiredEarly(stored, context)
      ? { ...stored, status: 'pending', error: null }
      : stored;
    // A waiting alert still goes, in order, so the last word is the true one. A refused one could come after.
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

/** Tells whether a message was withdrawn, or a later one of these is on its topic. */
function mootAmong(messages: readonly QueuedMessage[]) {
  const newest = new Map(messages.map(({ topic, id }) => [topic, id]));
  return ({ id, topic, is_withdrawn }: QueuedMessage) =>
    !!is_withdrawn || (topic !== undefined && (newest.get(topic) ?? id) !== id);
}

export async function fanOut(
  context: Context<typeof deliver>,
): Promise<{ delivered: Message[]; held: number }> {
  const { state, settings } = context;
  const { queued } = await state.read(outbox);
  const ready = queued.filter((message) => isReady(message, context));
  const batch = ready.slice(0, BATCH).map(plainMessage);

  // Inbox first: a run that dies before settling adds nothing the second time.
  for (const month of new Set(batch.map(({ created_at }) => created_at.slice(0, 7)))) {
    await state.update(inboxOf(month), ({ messages }) => {
      const known = new Set(messages.map(({ id }) => id));
      return {
        messages: [
          ...messages,
          ...batch.filter(({ id, created_at }) => created_at.startsWith(month) && !known.has(id)),
        ],
      };
    });
  }

  const ids = new Set(batch.map(({ id }) => id));
  const { before } = await state.update(outbox, (box) => {
    const leaving = box.queued.filter(({ id }) => ids.has(id));
    const fresh = leaving.flatMap((message) =>
      channelNames(settings)
        .filter((channel) => channel !== message.except_channel)
        .map((channel) => newDelivery(channel, message)),
    );
    return {
      ...box,
      queued: box.queued.filter(({ id }) => !ids.has(id)),
      deliveries: withLapses(
        withoutDeliveries([...box.deliveries, ...fresh], mootAmong(leaving)),
        new Set(box.queued.flatMap(({ supersedes = [] }) => supersedes)),
        context,
      ),
      settled: [...new Set([...box.settled, ...ids])].slice(-REMEMBERED_KEYS),
    };
  });
  // Of two runs that overlap, the one that settled a message delivered it.
  const settled = before.queued.filter(({ id }) => ids.has(id));
  const isMoot = mootAmong(settled);
  return {
    delivered: settled.filter((message) => !isMoot(message)).map(plainMessage),
    held: queued.length - ready.length,
  };
}
