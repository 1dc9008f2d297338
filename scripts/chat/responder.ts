// Takes a message from its arrival to its reply. The update is recorded before anything is done about
// it, so it is acted on at most once. The reply is recorded before it is sent, so it is never lost unheard.

import { iso, MINUTE } from '../../rules/time.ts';
import { shortened } from '../../rules/wording.ts';
import {
  type Courier,
  changeIfHeld,
  interrupted,
  REPLY_LEASE,
  sendReply,
  withLoss,
  withReply,
} from '../../skills/_kit/replies.ts';
import { split, utf16Units } from '../../skills/deliver/channels/split.ts';
import { newClaim } from '../../state/claims.ts';
import { type OwedReply, sessionState } from '../../state/files/session-state.ts';
import type { Secrets } from '../../state/secrets.ts';
import type { Caller, Gate } from '../gate/gate.ts';
import type { Bot } from './bot.ts';
import type { CallRunner } from './call-process.ts';
import { type Form, formsOf } from './forms.ts';
import type { Incoming } from './incoming.ts';
import { type Call, type ChatReply, type Plan, planFor } from './plan.ts';
import { ANSWERED_ALREADY, NO_SENDER, withChatCommands } from './wording.ts';

// Telegram hands over again at most the last batch, which is 100 updates.
const REMEMBERED = 300;
const MOST_OWED = 100;
// Telegram takes 4096. The rest is room to say that an answer is late.
const PART = utf16Units(4000);
const MOST_PARTS = 10;
// A live location moves every few seconds.
const BETWEEN_MOVES = 5 * MINUTE;

export interface Connection extends Courier {
  bot: Bot;
  secrets: Secrets;
}

type Work = () => Promise<unknown>;

function partsOf(text: string): string[] {
  const parts = split(text, PART);
  const rest = `The rest is too long for chat: ${parts.length - MOST_PARTS} more messages.`;
  return parts.length > MOST_PARTS + 1 ? [...parts.slice(0, MOST_PARTS), rest] : parts;
}

/** This is never retried, since Telegram refuses an answer to an old press, and a button that stays does no harm. */
function acknowledge({ bot }: Connection, query: string, toast?: string, clear?: Incoming['to']) {
  return Promise.allSettled([
    bot.call('answerCallbackQuery', { callback_query_id: query, text: toast && shortened(toast, 190) }),
    clear &&
      bot.call('editMessageReplyMarkup', {
        chat_id: clear.chat,
        message_id: clear.message,
        reply_markup: { inline_keyboard: [] },
      }),
  ]);
}

export class Responder {
  /** It decides first, and so keeps the rate limits. An allowed call meets a gate again in its own process. */
  readonly #gate: Gate;
  readonly #runCall: CallRunner;
  readonly #giveUp: AbortSignal;
  #lastMove = 0;

  constructor(gate: Gate, runCall: CallRunner, giveUp: AbortSignal) {
    this.#gate = gate;
    this.#runCall = runCall;
    this.#giveUp = giveUp;
  }

  /** Records the update, and returns the rest of the work. One that gets no answer leaves no record. */
  async admit(connection: Connection, incoming: Incoming): Promise<Work | undefined> {
    const { id, request, sender, room } = incoming;
    if ((await connection.state.read(sessionState)).acted_on.includes(id)) return undefined;
    const caller: Caller = { surface: 'chat', sender: sender ?? 'anonymous', room };
    const now = connection.clock();
    const { all, allowed } = await this.#gate.catalogue(caller);
    const tools = sender ? allowed.map(({ name }) => name) : [];
    const sentAt = Math.min(incoming.sentAt ?? now, now);
    const forms = formsOf(all);
    const plan = planFor(request, { caller, forms, tools, sentAt, now });
    if (!plan) return undefined;
    if ('run' in plan) {
      if (request.kind === 'location' && request.isLiveUpdate) {
        if (Math.abs(sentAt - this.#lastMove) < BETWEEN_MOVES) return undefined;
        this.#lastMove = sentAt;
      }
      return (await this.#gate.mayAnswer(caller))
        ? this.#admitWork(connection, incoming, caller, plan)
        : undefined;
    }

    const text = await this.#wordsFor(caller, forms, sender ? plan : { say: NO_SENDER });
    if (text === undefined) return undefined;
    if (request.kind === 'press') {
      await this.#record(connection, [id]);
      return () => acknowledge(connection, request.query, text);
    }
    const reply = { ...this.#owing(connection, incoming, 'message'), parts: partsOf(text) };
    reply.is_stranger = tools.length === 0;
    await this.#record(connection, [id], reply);
    return () => sendReply(connection, reply);
  }

  async #wordsFor(
    caller: Caller,
    forms: Form[],
    plan: Exclude<Plan, { name: string }>,
  ): Promise<string | undefined> {
    if ('say' in plan)
      return (await this.#gate.mayAnswer(caller))
        ? ((await this.#gate.whyClosed(caller)) ?? plan.say)
        : undefined;
    // Should the tool have been allowed this very moment, an input that no tool has keeps it from running.
    const outcome = await this.#gate.call(caller, plan.lacks, { unrecorded: true });
    if (outcome.outcome !== 'refused') return 'What you may use has just changed. Send that again.';
    return outcome.isSilent ? undefined : withChatCommands(forms, outcome.text);
  }

  async #admitWork(
    connection: Connection,
    incoming: Incoming,
    caller: Caller,
    { name, run }: Extract<Plan, { name: string }>,
  ): Promise<Work> {
    const { id, request, to } = incoming;
    const call: Call = (tool, input, asOf) =>
      this.#runCall({ caller, tool, input, now: connection.clock(), asOf }, this.#giveUp);
    // A move gets no reply. If it changes the zone, tz-sync says so.
    if (request.kind === 'location' && request.isLiveUpdate) {
      await this.#record(connection, [id]);
      return () => run(call).catch(() => {});
    }

    const owed = this.#owing(connection, incoming, name);
    const serve = async () => {
      const { text, buttons = [] } = await run(call).catch((): ChatReply => ({ text: interrupted(name) }));
      const reply = { ...owed, parts: partsOf(connection.secrets.redact(text)), buttons };
      if (await changeIfHeld(connection, owed, (file) => withReply(file, reply)))
        await sendReply(connection, reply);
    };
    if (request.kind !== 'press') {
      await this.#record(connection, [id], owed);
      return serve;
    }
    // A message's buttons are good for one press between them.
    const buttons = `buttons/${to.chat}/${to.message}`;
    if ((await connection.state.read(sessionState)).acted_on.includes(buttons))
      return () => acknowledge(connection, request.query, ANSWERED_ALREADY, to);
    await this.#record(connection, [id, buttons], owed);
    return () => Promise.all([acknowledge(connection, request.query, undefined, to), serve()]);
  }

  #owing({ clock }: Connection, { id, to, sender = 'anonymous' }: Incoming, command: string): OwedReply {
    const claim = newClaim(clock(), REPLY_LEASE);
    const unanswered = { is_stranger: false, parts: null, buttons: [], claim, retry_at: null };
    return { id, sender, command, at: iso(clock()), to, ...unanswered };
  }

  async #record({ state }: Connection, keys: string[], ...replies: OwedReply[]): Promise<void> {
    await state.update(sessionState, (file) => {
      const acted_on = [...file.acted_on, ...keys].slice(-REMEMBERED);
      const next = { ...file, acted_on, owed: [...file.owed, ...replies] };
      const [oldest] = next.owed.slice(0, -MOST_OWED);
      return oldest ? withLoss(next, oldest, 'too many replies were waiting') : next;
    });
  }
}
