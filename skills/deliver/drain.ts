// Sends what is waiting for one channel, part by part, settling each on its acknowledgement.

import { messageOf } from '../../rules/errors.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import { newClaim } from '../../state/claims.ts';
import { type Delivery, type Outbox, outbox, plainMessage } from '../../state/files/outbox.ts';
import { withShortWaits } from '../_kit/http.ts';
import { faultOf, waitAskedBy } from '../_kit/service-error.ts';
import type { Context } from '../_kit/skill.ts';
import { type Channel, type Memo, UnclearAnswer } from './channel.ts';
import { type ChannelName, isChannelDue, isUrgent, sendable } from './due.ts';
import type { deliver } from './manifest.ts';
import { openChannel } from './open-channel.ts';
import { acknowledged, type Failure, failed, postponed, withChannel } from './settle.ts';
import { delayNote } from './wording.ts';

// No new part is started after this, so the run ends well within its time limit. The next tick goes on.
const SENDING_TIME = 45 * SECOND;
const LEASE = 3 * MINUTE;
const MOST_SHORT_WAITS = 3;

type Delivering = Context<typeof deliver> & { isStopped(): boolean };

const mustEnd = ({ now, clock, isStopped }: Delivering) => isStopped() || clock() - now > SENDING_TIME;

interface Drained {
  sent: string[];
  failures: (Failure & { id: string })[];
}

function failureOf(error: unknown, { secrets }: Delivering): Failure {
  // The text is used as a clause of other sentences, which bring their own full stop.
  const text = oneLine(secrets.redact(messageOf(error))).replace(/\.$/, '');
  const failure = { text, fault: faultOf(error), retryAfter: waitAskedBy(error) };
  return error instanceof UnclearAnswer ? { ...failure, mayHaveArrived: true } : failure;
}

async function sendMessage(
  channel: Channel,
  delivery: Delivery,
  memo: Memo,
  context: Delivering,
): Promise<Failure | 'sent' | 'out of time'> {
  const { state, clock } = context;
  const save = (change: (box: Outbox) => Outbox) =>
    state.update(outbox, (box) => withChannel(change(box), delivery.channel, { memo }));
  const message = plainMessage(delivery.message);
  const texts = channel.split(message.text);
  const note = delayNote(delivery.message, clock(), context.zone);
  // The note joins the last part, so that it cannot shift the parts that an earlier attempt sent.
  if (note && texts.length > 0) texts.push(...channel.split(`${texts.pop()}\n\n${note}`));
  if (delivery.parts_sent >= texts.length)
    await save((box) => acknowledged(box, delivery, texts.length, texts.length));

  for (const [index, text] of texts.entries()) {
    if (index < delivery.parts_sent) continue;
    if (mustEnd(context)) return 'out of time';
    const part = { message, text, index, count: texts.length, isUrgent: isUrgent(delivery.message, clock()) };
    const failure = await withShortWaits(MOST_SHORT_WAITS, () => channel.send(part, memo)).then(
      () => undefined,
      (error) => failureOf(error, context),
    );
    const at = clock();
    await save((box) =>
      failure ? failed(box, delivery, failure, at) : acknowledged(box, delivery, index + 1, texts.length),
    );
    if (failure) return failure;
    if (channel.afterwards) {
      await channel.afterwards(part, memo).catch(() => {});
      await save((box) => box);
    }
  }
  return 'sent';
}

async function sendAll(name: ChannelName, context: Delivering, drained: Drained): Promise<void> {
  const { state, settings, secrets, clock } = context;
  const channel = await openChannel(name, settings, secrets);
  const tried = new Set<string>();
  for (;;) {
    // Read afresh each time: another run may have added a message, and left it to this one.
    const box = await state.read(outbox);
    const untried = sendable(box, name, context).filter(({ message }) => !tried.has(message.id));
    const hasFailed = drained.failures.some(({ fault }) => fault === 'passing');
    // After a failure, the newest shows whether the fault is the channel's or that message's.
    const delivery = untried.at(hasFailed && drained.sent.length === 0 ? -1 : 0);
    if (!delivery) return;
    const later = untried.filter((other) => other !== delivery);
    const { id } = delivery.message;
    tried.add(id);

    const result = await sendMessage(channel, delivery, { ...box.channels[name]?.memo }, context);
    if (result === 'out of time') return;
    if (result === 'sent') {
      drained.sent.push(id);
      continue;
    }
    drained.failures.push({ ...result, id });
    if (result.retryAfter !== undefined) return;
    // Order is kept through a short outage, but a message that keeps failing must not block the rest.
    const mayBeOutage =
      (delivery.attempts < 2 || hasFailed) && (drained.sent.length === 0 || delivery.attempts === 0);
    if (result.fault === 'passing' && mayBeOutage) {
      const at = clock();
      await state.update(outbox, (current) =>
        later.reduce((next, waiting) => postponed(next, waiting, result.text, at), current),
      );
      return;
    }
  }
}

async function takeTurn(name: ChannelName, context: Delivering, drained: Drained): Promise<boolean> {
  const { state, now } = context;
  if (!isChannelDue(await state.read(outbox), name, context)) return false;

  const claim = newClaim(now, LEASE);
  const isMine = (box: Outbox) => box.channels[name]?.claim?.id === claim.id;
  const { after } = await state.update(outbox, (box) =>
    isChannelDue(box, name, context) ? withChannel(box, name, { claim }) : box,
  );
  if (!isMine(after)) return false;
  try {
    await sendAll(name, context, drained);
  } finally {
    await state.update(outbox, (box) => (isMine(box) ? withChannel(box, name, { claim: null }) : box));
  }
  return true;
}

export async function drain(name: ChannelName, context: Delivering): Promise<Drained> {
  const drained: Drained = { sent: [], failures: [] };
  // Another run may have left a message to this one just as it was giving up the channel.
  while (await takeTurn(name, context, drained)) if (drained.failures.length > 0 || mustEnd(context)) break;
  return drained;
}
