// What in the outbox is ready to go.
import { DEFAULT_LIFE, isOver, LONGEST_PAUSE } from '../../rules/delivery.ts';
import { isHeld } from '../../rules/quiet-hours.ts';
import { HOUR } from '../../rules/time.ts';
import { claimHealth } from '../../state/claims.ts';
import type { ChannelOptions } from '../../state/config/services.ts';
import type { ChannelState, Delivery, Outbox, QueuedMessage } from '../../state/files/outbox.ts';
import type { Context } from '../_kit/skill.ts';

export type Moment = Pick<Context, 'settings' | 'now' | 'zone'>;
export type ChannelName = keyof ChannelOptions;

export const NEW_CHANNEL: ChannelState = { claim: null, paused_until: null, memo: {}, trouble: null };

export function channelNames({ channels = {} }: Context['settings']): ChannelName[] {
  return (Object.keys(channels) as ChannelName[]).filter((name) => channels[name]);
}

/**
 * Those of `messages`, oldest first, that quiet hours do not hold. A list of changes that cannot wait
 * takes its skill's earlier lists along, or they would contradict it in the morning.
 */
export function readyAmong(
  messages: readonly QueuedMessage[],
  { settings, now, zone }: Moment,
): Set<QueuedMessage> {
  const isFree = (message: QueuedMessage) => !isHeld(message, settings.quiet_hours, now, zone);
  const lastFreeList = new Map(
    messages.flatMap((message, index) => (message.lines && isFree(message) ? [[message.skill, index]] : [])),
  );
  const isTakenAlong = ({ lines, skill }: QueuedMessage, index: number) =>
    lines && index < (lastFreeList.get(skill) ?? 0);
  return new Set(messages.filter((message, index) => isFree(message) || isTakenAlong(message, index)));
}

const SOON = 12 * HOUR;

/** A reminder, or news of an event that is near. The brief is timely too, but need not wake anyone. */
export function isUrgent({ urgency, skill, lines = [] }: QueuedMessage, now: number): boolean {
  if (urgency === 'timely') return skill !== 'morning-brief';
  return lines.some(({ needed_by }) => Date.parse(needed_by) < now + SOON);
}

const OUTLIVED = 'it was of no more use';

function endOfUse({ expires_at, created_at }: QueuedMessage): number {
  return expires_at ? Date.parse(expires_at) : Date.parse(created_at) + DEFAULT_LIFE;
}

export function expiredForItsAge({ status, error }: Delivery): boolean {
  return status === 'expired' && !!error?.startsWith(OUTLIVED);
}

/** It expired under a clock that was ahead, and is still of use. */
export function expiredEarly(delivery: Delivery, { now }: Moment): boolean {
  const { message } = delivery;
  return expiredForItsAge(delivery) && Date.parse(message.created_at) <= now && now < endOfUse(message);
}

/** Why a pending delivery is of no more use, if it is not. */
export function lapse({ message, channel, status }: Delivery, { settings, now }: Moment): string | undefined {
  if (status !== 'pending') return undefined;
  if (!channelNames(settings).some((name) => name === channel)) return 'its channel was removed';
  return now >= endOfUse(message) ? OUTLIVED : undefined;
}

/** A message that has begun to go keeps its text, or its parts would shift. */
function withoutExpiredLines(delivery: Delivery, now: number): Delivery {
  const { lines, text } = delivery.message;
  if (!lines || delivery.parts_sent > 0) return delivery;
  const hasExpired = lines.map(({ expires_at }) => Date.parse(expires_at) <= now);
  // Only the owner's own retry sends a message of which nothing is left.
  if (hasExpired.every(Boolean)) return delivery;
  const isLive = (_: unknown, index: number) => !hasExpired[index];
  const live = { text: text.split('\n').filter(isLive).join('\n'), lines: lines.filter(isLive) };
  return { ...delivery, message: { ...delivery.message, ...live } };
}

/** Oldest first. */
export function sendable({ deliveries }: Outbox, name: string, moment: Moment): Delivery[] {
  const waiting = deliveries.filter(
    (delivery) => delivery.channel === name && delivery.status === 'pending' && !lapse(delivery, moment),
  );
  const ready = readyAmong(
    waiting.map(({ message }) => message),
    moment,
  );
  return waiting
    .filter(({ message }) => ready.has(message))
    .filter(
      ({ unclear_answers, retry_at }) => !unclear_answers || isOver(retry_at, moment.now, LONGEST_PAUSE),
    )
    .map((delivery) => withoutExpiredLines(delivery, moment.now));
}

/** A channel is due as soon as any of its messages is. The older ones are then tried first. */
export function isChannelDue(box: Outbox, name: string, moment: Moment): boolean {
  const { claim, paused_until } = box.channels[name] ?? NEW_CHANNEL;
  return (
    sendable(box, name, moment).some(({ retry_at }) => isOver(retry_at, moment.now)) &&
    isOver(paused_until, moment.now, LONGEST_PAUSE) &&
    !(claim && claimHealth(claim) === 'live')
  );
}

export function hasWork(box: Outbox, moment: Moment): boolean {
  return (
    readyAmong(box.queued, moment).size > 0 ||
    box.deliveries.some((delivery) => lapse(delivery, moment) || expiredEarly(delivery, moment)) ||
    channelNames(moment.settings).some((name) => isChannelDue(box, name, moment))
  );
}
