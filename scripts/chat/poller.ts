// Reads the bot's updates until it is stopped or chat is switched off.

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../rules/errors.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { sendAbandoned } from '../../skills/_kit/replies.ts';
import { ServiceError } from '../../skills/_kit/service-error.ts';
import { openState } from '../../state/contract.ts';
import { health } from '../../state/files/health.ts';
import { sessionState } from '../../state/files/session-state.ts';
import { Store } from '../../state/store.ts';
import { Gate } from '../gate/gate.ts';
import { CHAT } from '../runner/access.ts';
import { watchConfig } from '../runner/long-running.ts';
import { Runner } from '../runner/runner.ts';
import { openSession, type Session, type SessionOptions } from '../runner/session.ts';
import { openBot, POLL_SECONDS } from './bot.ts';
import type { CallRunner } from './call-process.ts';
import { readUpdate, UPDATE_KINDS } from './incoming.ts';
import { Pauses } from './pauses.ts';
import { PollerClaim } from './poller-claim.ts';
import { type Connection, Responder } from './responder.ts';

// Messages are answered in order, except that one which takes longer than this is overtaken.
const TURN = 2 * SECOND;
const MOST_AT_ONCE = 8;
const LONGEST_WAIT = MINUTE;
// This is shorter than the daemon waits before it kills the poller.
const TIME_TO_FINISH = 3 * SECOND;

export interface PollerOptions extends Omit<SessionOptions, 'mode' | 'signal'> {
  signal: AbortSignal;
  runCall: CallRunner;
  /** How far the clock is from Telegram's. */
  skew: number;
  log(text: string): void;
  /** Told the bot's name whenever it connects. */
  onConnect?(botName: string): void;
}

const pause = (time: number, signal: AbortSignal) => sleep(time, undefined, { signal }).catch(() => {});

export class Poller {
  readonly #options: PollerOptions;
  readonly #state;
  readonly #claim: PollerClaim;
  readonly #giveUp = new AbortController();
  readonly #responder: Responder;
  readonly #pauses = new Pauses();
  readonly #jobs = new Set<Promise<unknown>>();
  /** Ends the current poll or wait. */
  #round = new AbortController();
  #botName?: string;
  #offset?: number;
  /** The first poll, and the first after a fault, does not wait, so that a problem is cleared at once. */
  #timeout = 0;
  #wait = SECOND;
  #loggedFault?: string;
  #isResending = false;

  constructor(options: PollerOptions) {
    this.#options = options;
    this.#state = openState(new Store(options.home), CHAT);
    this.#claim = new PollerClaim(this.#state, options.clock);
    this.#responder = new Responder(
      new Gate({ ...options, report: options.log }),
      options.runCall,
      this.#giveUp.signal,
    );
  }

  /** Throws AlreadyPolled if another process has the home. */
  async run(): Promise<void> {
    const { home, signal } = this.#options;
    const windDown = () => {
      this.#round.abort();
      setTimeout(() => this.#giveUp.abort(), TIME_TO_FINISH).unref();
    };
    signal.addEventListener('abort', windDown);
    const stopWatching = watchConfig(home, () => this.#round.abort());
    try {
      const open = () => openSession({ ...this.#options, mode: 'write' });
      let session = await open();
      while (!signal.aborted) {
        if (this.#round.signal.aborted) this.#disconnect();
        this.#round = new AbortController();
        // If the configuration breaks with no good one stored, the gate tells the owner why it refuses.
        session = await open().catch(() => session);
        if (!session.settings.chat || !session.settings.channels?.telegram) break;
        await this.#claim.hold();
        await this.#poll(session).catch((error) => this.#recover(session, error));
      }
    } finally {
      stopWatching();
      windDown();
      await Promise.all(this.#jobs);
      await this.#claim.release();
    }
  }

  #disconnect(): void {
    this.#botName = undefined;
    this.#offset = undefined;
  }

  async #poll(session: Session): Promise<void> {
    const { clock, skew, signal: stop, onConnect } = this.#options;
    const { signal } = this.#round;
    const bot = openBot(session);
    const post: Connection['post'] = (message) =>
      this.#pauses.around(
        message.chat_id,
        () => bot.call('sendMessage', message),
        () => this.#resend(connection),
      );
    const connection: Connection = { bot, secrets: session.secrets, state: this.#state, clock, post };
    if (!this.#botName) {
      this.#botName = await bot.username(signal);
      onConnect?.(this.#botName);
    }
    this.#resend(connection);

    const asked = { offset: this.#offset, timeout: this.#timeout, allowed_updates: UPDATE_KINDS };
    const updates = await bot.updates(asked, signal);
    // An offset is sent once, to acknowledge a batch. If it were kept, it could hide every update after
    // a silent week, when their numbers start again at random.
    this.#offset = undefined;
    this.#timeout = POLL_SECONDS;
    if (await this.#claim.succeeded()) {
      this.#wait = SECOND;
      this.#loggedFault = undefined;
      await this.#tellOwner(session);
    }
    // What is not admitted stays with Telegram, for the next poller.
    for (const update of updates) {
      while (this.#jobs.size >= MOST_AT_ONCE) await Promise.race(this.#jobs);
      if (stop.aborted) return;
      const incoming = readUpdate(update, this.#botName, skew);
      const work = incoming && (await this.#responder.admit(connection, incoming));
      if (work) await Promise.race([this.#start(work()), sleep(TURN, undefined, { ref: false })]);
      this.#offset = update.update_id + 1;
    }
    // A server that answers at once, where it should wait, must not cause a busy loop.
    if (updates.length === 0) await pause(SECOND / 10, signal);
  }

  async #recover(session: Session, error: unknown): Promise<void> {
    const { signal } = this.#round;
    if (signal.aborted) return;
    if (!(error instanceof ServiceError)) throw error;
    this.#offset = undefined;
    // A new token may be another bot's.
    if (error.fault === 'access') this.#disconnect();
    this.#timeout = 0;
    if (error.message !== this.#loggedFault)
      this.#options.log(`Chat is not working: ${error.message}. It keeps trying.`);
    this.#loggedFault = error.message;
    if (await this.#claim.failed(error)) await this.#tellOwner(session);
    await pause(error.retryAfter ?? this.#wait, signal);
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
  }

  #start(work: Promise<unknown>): Promise<unknown> {
    const job = work
      .catch((error) => this.#options.log(`Chat could not finish a reply: ${messageOf(error)}`))
      .finally(() => this.#jobs.delete(job));
    this.#jobs.add(job);
    return job;
  }

  #resend(connection: Connection): void {
    if (this.#isResending || this.#options.signal.aborted) return;
    this.#isResending = true;
    this.#start(sendAbandoned(connection, MINUTE).finally(() => (this.#isResending = false)));
  }

  /** The heartbeat's checks raise and clear problems. The owner should not wait a quarter of an hour for them. */
  async #tellOwner(session: Session): Promise<void> {
    const { trouble } = await this.#state.read(sessionState);
    const isRaised = (await session.asOwner.read(health)).problems.some(({ id }) => id === 'chat');
    if (!trouble && !isRaised) return;
    const runner = new Runner(session);
    await runner.runChecks();
    await runner.runIfWanted('deliver');
  }
}
