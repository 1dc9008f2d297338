import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { HOUR, iso } from '../../rules/time.ts';
import { count, quote, table } from '../../rules/wording.ts';
import { type Delivery, outbox } from '../../state/files/outbox.ts';
import { command } from '../_kit/command.ts';
import { option } from '../_kit/inputs.ts';
import type { Commanding } from './manifest.ts';
import { undelivered } from './undelivered.ts';

export const listOutbox = command({
  usage: 'outbox list',
  isDefault: true,
  summary: 'list what is waiting, refused or expired',
  example: 'outbox',
  whenConfigIsBroken: 'warn',
  async run(context: Commanding) {
    const entries = undelivered(await context.state.read(outbox), context);
    const show = ({ id, channel, status, held, retry_at, error, text }: (typeof entries)[number]) => {
      const retry = retry_at && `retry ${formatMoment(Date.parse(retry_at), context.zone)}`;
      const state = held ? 'held for quiet hours' : retry || status;
      return `${table([[channel, state, id]])}\n  ${quote(text.split('\n')[0] ?? '')}${error ? `\n  ${error}` : ''}`;
    };
    return { json: entries, text: () => entries.map(show).join('\n') || 'Everything has been delivered.' };
  },
});

// An expired message that the owner asks for by name gets this much more time.
const SECOND_CHANCE = HOUR;

export const retryOutbox = command({
  usage: 'outbox retry [id]',
  summary: 'send what is waiting or was refused, now; with an id, that message even if it expired',
  example: 'outbox retry --channel telegram',
  changes: 'adds',
  runsSkills: true,
  action: 'retry',
  input: z.object({
    id: z.optional(z.string()),
    channel: option('name', 'only on this channel', z.string().check(z.toLowerCase())),
  }),
  async run(context: Commanding, { id, channel }) {
    const { now } = context;
    const isChosen = (delivery: Delivery) =>
      (!channel || delivery.channel === channel) &&
      (id ? delivery.message.id === id : delivery.status !== 'expired');
    const revive = (delivery: Delivery): Delivery => {
      const { message } = delivery;
      const expires_at = iso(Math.max(now + SECOND_CHANCE, Date.parse(message.expires_at ?? '') || 0));
      return {
        ...delivery,
        message: id ? { ...message, expires_at } : message,
        status: 'pending',
        retry_at: null,
      };
    };
    const { before } = await context.state.update(outbox, (box) => ({
      ...box,
      deliveries: box.deliveries.map((delivery) => (isChosen(delivery) ? revive(delivery) : delivery)),
    }));
    const chosen = before.deliveries.filter(isChosen);
    if (id && chosen.length === 0)
      throw new UsageError(`No undelivered message has the id ${quote(id)}. See \`daybell outbox\`.`);

    const { warnings, failures } = await context.runIfWanted();
    const { deliveries } = await context.state.read(outbox);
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
      failures: [...warnings, ...failures],
    };
  },
});

export const clearOutbox = command({
  usage: 'outbox clear',
  summary: 'forget what was refused or expired',
  changes: 'removes',
  async run(context: Commanding) {
    const { before, after } = await context.state.update(outbox, (box) => ({
      ...box,
      deliveries: box.deliveries.filter(({ status }) => status === 'pending'),
    }));
    const cleared = before.deliveries.length - after.deliveries.length;
    return {
      json: { cleared },
      text: () => `Cleared ${count(cleared, 'refused or expired message')}. They are still in the inbox.`,
    };
  },
});

export const summary = 'list and retry messages that have not been delivered';
export default [listOutbox, retryOutbox, clearOutbox];
