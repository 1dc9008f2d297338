import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { mapValues } from '../../rules/records.ts';
import { right, type State, startsWith } from '../contract.ts';
import { defineFile, instantField } from '../state-file.ts';
import { claim } from './runs.ts';
import { trouble } from './trouble.ts';

export const message = z.object({
  id: z.string(),
  skill: z.string(),
  created_at: instantField,
  text: z.string(),
  /** The request that it asks the owner to answer. */
  approval: z.optional(z.string()),
});
export type Message = z.output<typeof message>;

const queuedMessage = z.object({
  ...message.shape,
  urgency: z.enum(['alert', 'timely']),
  /** When it stops being of use on a remote channel. */
  expires_at: z.optional(instantField),
  /** One for each line of a text whose lines tell of different times. */
  lines: z.optional(z.array(z.object({ needed_by: instantField, expires_at: instantField }))),
  /** A message about a failing channel does not go to that channel. */
  except_channel: z.optional(z.string()),
  supersedes: z.optional(z.array(z.string())),
  /** Of the messages that wait on one topic, only the newest goes to the channels. */
  topic: z.optional(z.string()),
  /** The owner or a later message has settled its topic, so it goes to the inbox alone. */
  is_withdrawn: z.optional(z.boolean()),
});
export type QueuedMessage = z.output<typeof queuedMessage>;

/** One message on its way to one channel. It is removed once all its parts are acknowledged. */
const delivery = z.object({
  channel: z.string(),
  message: queuedMessage,
  status: z.enum(['pending', 'refused', 'expired']),
  parts_sent: z.number(),
  attempts: z.number(),
  /** How many attempts got an answer that did not show whether the message arrived. */
  unclear_answers: z.optional(z.number()),
  retry_at: z.nullable(instantField),
  error: z.nullable(z.string()),
});
export type Delivery = z.output<typeof delivery>;

const channel = z.object({
  /** Held by the one process that is sending on it. */
  claim: z.nullable(claim),
  /** From the service's retry_after. */
  paused_until: z.nullable(instantField),
  memo: z.record(z.string(), z.string()),
  trouble: z.nullable(trouble),
});
export type ChannelState = z.output<typeof channel>;

/** Keys are dropped by count and not by age, so that a wrong clock cannot drop any. */
export const REMEMBERED_KEYS = 2000;

const schema = z.object({
  queued: z.array(queuedMessage),
  deliveries: z.array(delivery),
  channels: z.record(z.string(), channel),
  settled: z.array(z.string()),
  /** Messages that were delivered under a fast clock, and may be sent again. */
  premature: z.optional(z.array(z.string())),
});

export const outbox = defineFile({
  name: 'outbox.json',
  holds: `Messages waiting for the inbox or a channel, each channel’s standing, and the last ${REMEMBERED_KEYS} keys`,
  version: 1,
  undo: 'never',
  schema,
  empty: { queued: [], deliveries: [], channels: {}, settled: [] },
  restore: (saved, present) => {
    const error = 'it was waiting when the backup was made, and may have been sent since';
    const expired = { status: 'expired', retry_at: null, error } as const;
    const isUnknown = (id: string) => !hasMessage(present, id);
    const doubtful = saved.deliveries
      .filter(({ message }) => isUnknown(message.id))
      .map((delivery) => (delivery.status === 'pending' ? { ...delivery, ...expired } : delivery));
    const channels = mapValues(saved.channels, (channel) => ({ ...channel, claim: null }));
    const settled = [...saved.settled, ...saved.queued.map(({ id }) => id)].filter(isUnknown);
    return {
      ...present,
      deliveries: [...doubtful, ...present.deliveries],
      channels: { ...channels, ...present.channels },
      settled: [...settled, ...present.settled].slice(-REMEMBERED_KEYS),
    };
  },
});
export type Outbox = z.output<typeof schema>;

export const addMessages = right(
  outbox,
  'adds',
  (before, after, actor) =>
    isDeepStrictEqual({ ...after, queued: before.queued }, before) &&
    startsWith(after.queued, before.queued) &&
    after.queued.slice(before.queued.length).every(({ skill }) => skill === actor),
);

export const settleMessages = right(outbox, 'settles', (before, after) => {
  const accountedFor = new Set([...after.settled, ...after.queued.map(({ id }) => id)]);
  return before.queued.every(({ id }) => accountedFor.has(id));
});

export const manageDeliveries = right(
  outbox,
  'withdraws messages, and manages `deliveries`',
  (before, after) => {
    const fixedPart = ({ deliveries: _, queued, ...rest }: Outbox) => [
      rest,
      queued.map((message) => ({ ...message, is_withdrawn: true })),
    ];
    return isDeepStrictEqual(fixedPart(before), fixedPart(after));
  },
);

export function messageId(skill: string, key: string): string {
  return `${skill}:${key}`;
}

export function plainMessage({ id, skill, created_at, text, approval }: Message): Message {
  return { id, skill, created_at, text, ...(approval && { approval }) };
}

/** A message that is owed again gets a new id, or the inbox and the channels would take it for a repeat. */
function presentId(box: Outbox, id: string): string {
  return box.premature?.includes(id) ? presentId(box, `${id}+again`) : id;
}

export function hasMessage(box: Outbox, firstId: string): boolean {
  const id = presentId(box, firstId);
  return box.settled.includes(id) || box.queued.some((waiting) => waiting.id === id);
}

/** Returns the id that it was queued under, or nothing if a message with its id was queued before. */
export async function enqueue(
  state: State<never, typeof outbox>,
  fresh: QueuedMessage,
): Promise<string | undefined> {
  const { before } = await state.update(outbox, (box) => {
    if (hasMessage(box, fresh.id)) return box;
    const supersedes = fresh.supersedes?.map((id) => presentId(box, id));
    return { ...box, queued: [...box.queued, { ...fresh, id: presentId(box, fresh.id), supersedes }] };
  });
  return hasMessage(before, fresh.id) ? undefined : presentId(before, fresh.id);
}

/** Stops what was made at an instant that has not yet come, and frees the keys of what was `delivered` then. */
export function withoutPremature(
  box: Outbox,
  delivered: readonly Message[],
  isEarly: (instant: number) => boolean,
): Outbox {
  const isPremature = ({ created_at }: Message) => isEarly(Date.parse(created_at));
  const ids = new Set([...(box.premature ?? []), ...delivered.map(({ id }) => id)]);
  return {
    ...box,
    queued: box.queued.filter((message) => !isPremature(message)),
    deliveries: withoutDeliveries(box.deliveries, isPremature),
    premature: [...ids].slice(-REMEMBERED_KEYS),
  };
}

/** A message that has begun to go is finished, or its first part would stand alone. */
export function withoutDeliveries(
  deliveries: readonly Delivery[],
  isMoot: (message: QueuedMessage) => boolean,
) {
  return deliveries.filter(({ message, parts_sent }) => parts_sent > 0 || !isMoot(message));
}

/** The topics on which a message has yet to go to some channel. */
export function unsentTopics({ queued, deliveries }: Outbox): Set<string | undefined> {
  const pending = deliveries.flatMap(({ status, message }) => (status === 'pending' ? message : []));
  return new Set([...queued, ...pending].flatMap(({ topic, is_withdrawn }) => (is_withdrawn ? [] : topic)));
}

/** Keeps what a skill has yet to send on a topic from the channels. The inbox still gets it. */
export async function withdraw(
  state: State<never, typeof outbox>,
  skill: string,
  ...topics: string[]
): Promise<void> {
  const isOnTopic = (message: QueuedMessage) =>
    topics.some((topic) => message.topic === messageId(skill, topic));
  await state.update(outbox, (box) => ({
    ...box,
    queued: box.queued.map((message) => (isOnTopic(message) ? { ...message, is_withdrawn: true } : message)),
    deliveries: withoutDeliveries(box.deliveries, isOnTopic),
  }));
}

export function newDelivery(channel: string, message: Delivery['message']): Delivery {
  return { channel, message, status: 'pending', parts_sent: 0, attempts: 0, retry_at: null, error: null };
}
