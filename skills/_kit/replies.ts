// Sends the replies that chat owes. The poller and the heartbeat both do, and a claim on each reply
// keeps them apart.

import { messageOf } from '../../rules/errors.ts';
import { formatSpan } from '../../rules/local-time.ts';
import { DAY, iso, MINUTE } from '../../rules/time.ts';
import { claimHealth, newClaim } from '../../state/claims.ts';
import type { State } from '../../state/contract.ts';
import { type OwedReply, type SessionState, sessionState } from '../../state/files/session-state.ts';
import { withShortWaits } from './http.ts';
import { ServiceError, waitAskedBy } from './service-error.ts';
import { type Post, plainPost } from './telegram.ts';

// Longer than a command may run, or one part take to send.
export const REPLY_LEASE = 5 * MINUTE;
const REMEMBERED_LOSSES = 200;

export interface Courier {
  state: State<never, typeof sessionState>;
  clock(): number;
  post(message: Post): Promise<unknown>;
}

export function isPolled({ poller }: SessionState): boolean {
  // A poller runs for months, so only its death ends its claim.
  return poller !== null && claimHealth(poller) !== 'killed';
}

export function withLoss(file: SessionState, reply: OwedReply, why: string): SessionState {
  const { id, sender, command, at, is_stranger } = reply;
  const loss = is_stranger ? [] : [{ id, sender, command, at, why }];
  return {
    ...file,
    owed: file.owed.filter((other) => other.id !== id),
    lost: [...file.lost, ...loss].slice(-REMEMBERED_LOSSES),
  };
}

/** A reply with nothing left to send is no longer owed. */
export function withReply(file: SessionState, reply: OwedReply): SessionState {
  const owed = file.owed.map((other) => (other.id === reply.id ? reply : other));
  return { ...file, owed: owed.filter(({ parts }) => parts?.length !== 0) };
}

/** Says whether the claim was still this process's. If it was not, nothing changes. */
export async function changeIfHeld(
  { state }: Courier,
  { id, claim }: OwedReply,
  change: (file: SessionState) => SessionState,
): Promise<boolean> {
  const isHeld = ({ owed }: SessionState) =>
    owed.some((reply) => reply.id === id && reply.claim?.id === claim?.id);
  return isHeld((await state.update(sessionState, (file) => (isHeld(file) ? change(file) : file))).before);
}

/** Sends a reply that this process has claimed. False means that Telegram is not taking messages just now. */
export async function sendReply(courier: Courier, claimed: OwedReply): Promise<boolean> {
  const { chat, message, thread } = claimed.to;
  for (let reply = claimed; reply.parts?.length;) {
    const [text = '', ...parts] = reply.parts;
    const post = {
      ...plainPost(chat, text, parts.length === 0 ? reply.buttons : []),
      message_thread_id: thread,
      reply_parameters: { message_id: message, allow_sending_without_reply: true },
    };
    try {
      await withShortWaits(1, () => courier.post(post));
    } catch (error) {
      const now = courier.clock();
      // A fault on this machine, such as an unmounted secrets.env, is no refusal by Telegram.
      const isRefused = error instanceof ServiceError && error.fault !== 'passing';
      const isKept = !isRefused && !reply.is_stranger && now < Date.parse(reply.at) + DAY;
      const wait = waitAskedBy(error);
      const released = { ...reply, claim: null, retry_at: wait ? iso(now + wait) : null };
      await changeIfHeld(courier, reply, (file) =>
        isKept ? withReply(file, released) : withLoss(file, released, messageOf(error)),
      );
      return !isKept;
    }
    const rest: OwedReply = { ...reply, parts, claim: newClaim(courier.clock(), REPLY_LEASE) };
    if (!(await changeIfHeld(courier, reply, (file) => withReply(file, rest)))) break;
    reply = rest;
  }
  return true;
}

export const interrupted = (command: string) =>
  `I was interrupted while working on your ${command}, so it may or may not have taken effect. Check before you send it again.`;

function isAbandoned({ claim, retry_at }: OwedReply, now: number): boolean {
  const wait = retry_at ? Date.parse(retry_at) - now : 0;
  // A longer wait was worked out by a clock that was wrong.
  return (wait <= 0 || wait > DAY) && (!claim || claimHealth(claim) !== 'live');
}

/** Sends, oldest first, the replies that no living process is working on. */
export async function sendAbandoned(courier: Courier, timeLimit: number): Promise<void> {
  const { state, clock } = courier;
  const started = clock();
  for (const { id } of (await state.read(sessionState)).owed.filter((reply) => isAbandoned(reply, started))) {
    const now = clock();
    if (now - started > timeLimit) return;
    const claim = newClaim(now, REPLY_LEASE);
    const { after } = await state.update(sessionState, (file) => {
      const reply = file.owed.find((other) => other.id === id && isAbandoned(other, now));
      return reply
        ? withReply(file, { ...reply, claim, parts: reply.parts ?? [interrupted(reply.command)] })
        : file;
    });
    const mine = after.owed.find((reply) => reply.claim?.id === claim.id);
    if (!mine) continue;
    // "Today" and "now" in an old answer would mislead.
    const age = now - Date.parse(mine.at);
    const heading = age > REPLY_LEASE ? `(This answer is ${formatSpan(age)} old.)\n` : '';
    const post = (message: Post) => courier.post({ ...message, text: heading + message.text });
    if (!(await sendReply({ ...courier, post }, mine))) return;
  }
}
