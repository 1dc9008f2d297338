import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { HOUR, iso } from '../../rules/time.ts';
import { count, quote } from '../../rules/wording.ts';
import { type Moment, readyAmong } from '../../skills/deliver/work.ts';
import { type Delivery, newDelivery, type Outbox, outbox, plainMessage } from '../../state/files/outbox.ts';
import { Runner } from '../runner/runner.ts';
import type { Session } from '../session.ts';
import { operation, table } from './operation.ts';
import { failuresIn, warningsIn } from './running.ts';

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

async function momentOf(session: Session): Promise<Moment> {
  const now = session.clock();
  return { now, zone: await session.zone(now), settings: session.settings };
}

export const listOutbox = operation(z.object({}), async (session) => {
  const moment = await momentOf(session);
  const entries = undelivered(await session.asOwner.read(outbox), moment);
  const show = ({ id, channel, status, held, retry_at, error, text }: (typeof entries)[number]) => {
    const standing = held
      ? 'held for quiet hours'
      : retry_at
        ? `retry ${formatMoment(Date.parse(retry_at), moment.zone)}`
        : status;
    return `${table([[channel, standing, id]])}\n  ${quote(text.split('\n')[0] ?? '')}${error ? `\n  ${error}` : ''}`;
  };
  return { json: entries, text: () => entries.map(show).join('\n') || 'Everything has been delivered.' };
});

// An expired message that the owner asks for by name gets this much more time.
const SECOND_CHANCE = HOUR;

const which = z.object({
  id: z.optional(z.string()),
  channel: z.optional(z.string().check(z.toLowerCase())),
});

export const retryOutbox = operation(which, async (session, { id, channel }) => {
  const now = session.clock();
  const isChosen = (delivery: Delivery) =>
    (!channel || delivery.channel === channel) &&
    (id ? delivery.message.id === id : delivery.status !== 'expired');
  const revive = (delivery: Delivery): Delivery => ({
    ...delivery,
    message: id
      ? {
          ...delivery.message,
          expires_at: iso(Math.max(now + SECOND_CHANCE, Date.parse(delivery.message.expires_at ?? '') || 0)),
        }
      : delivery.message,
    status: 'pending',
    retry_at: null,
  });
  const { before } = await session.asOwner.update(outbox, (box) => ({
    ...box,
    deliveries: box.deliveries.map((delivery) => (isChosen(delivery) ? revive(delivery) : delivery)),
  }));
  const chosen = before.deliveries.filter(isChosen);
  if (id && chosen.length === 0)
    throw new UsageError(`No undelivered message has the id ${quote(id)}. See \`daybell outbox\`.`);

  const runner = new Runner(session);
  await runner.runIfWanted('deliver');
  const { deliveries } = await session.asOwner.read(outbox);
  const left = deliveries.filter((other) =>
    chosen.some(({ channel, message }) => channel === other.channel && message.id === other.message.id),
  );
  const sent = chosen.length - left.length;
  return {
    json: { retried: chosen.length, sent },
    text: () =>
      chosen.length > 0
        ? `Sent ${sent} of ${count(chosen.length, 'message')}.${left.length > 0 ? ' See `daybell outbox` for the rest.' : ''}`
        : 'Nothing to retry.',
    failures: [...warningsIn(runner.reports), ...failuresIn(runner.reports)],
  };
});

export const clearOutbox = operation(z.object({}), async (session) => {
  const { before, after } = await session.asOwner.update(outbox, (box) => ({
    ...box,
    deliveries: box.deliveries.filter(({ status }) => status === 'pending'),
  }));
  const cleared = before.deliveries.length - after.deliveries.length;
  return {
    json: { cleared },
    text: () => `Cleared ${count(cleared, 'refused or expired message')}. They are still in the inbox.`,
  };
});
