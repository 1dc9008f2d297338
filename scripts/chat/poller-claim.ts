// Records which process polls Telegram for a home, and whether its polling is failing.

import { messageOf } from '../../rules/errors.ts';
import { iso, MINUTE } from '../../rules/time.ts';
import { isPolled } from '../../skills/_kit/replies.ts';
import { faultOf } from '../../skills/_kit/service-error.ts';
import { Conflict } from '../../skills/_kit/telegram.ts';
import { newClaim } from '../../state/claims.ts';
import { openState, type StateOf } from '../../state/contract.ts';
import { sessionState } from '../../state/files/session-state.ts';
import { stillTroubled } from '../../state/files/trouble.ts';
import type { Store } from '../../state/store.ts';
import { CHAT } from '../runner/access.ts';

// Two pollers take turns to win, so one good poll does not show that the other has gone.
const QUIET_AFTER_CONFLICT = 5 * MINUTE;

export class AlreadyPolled extends Error {}

/** A file that cannot be read is the heartbeat's to report, and must not end a pass. */
export function isUnattended(store: Store): Promise<boolean> {
  return openState(store, CHAT)
    .read(sessionState)
    .then(
      (file) => !isPolled(file),
      () => false,
    );
}

export class PollerClaim {
  readonly #state: StateOf<typeof CHAT>;
  readonly #clock: () => number;
  readonly #claim;
  #lastConflict = Number.NEGATIVE_INFINITY;

  constructor(state: StateOf<typeof CHAT>, clock: () => number) {
    this.#state = state;
    this.#clock = clock;
    this.#claim = newClaim(clock(), 0);
  }

  /** This is called before every poll, since the file may have been lost or replaced. */
  async hold(): Promise<void> {
    const mine = this.#claim;
    if ((await this.#state.read(sessionState)).poller?.id === mine.id) return;
    const { after } = await this.#state.update(sessionState, (file) =>
      isPolled(file) ? file : { ...file, poller: mine },
    );
    if (after.poller?.id !== mine.id)
      throw new AlreadyPolled(`Chat is already running for this home, as process ${after.poller?.pid}.`);
  }

  async release(): Promise<void> {
    await this.#state.update(sessionState, (file) =>
      file.poller?.id === this.#claim.id ? { ...file, poller: null } : file,
    );
  }

  /** Says whether the owner should hear of it at once. */
  async failed(error: unknown): Promise<boolean> {
    const now = this.#clock();
    // One conflict is what `daybell init` causes when it looks for the chat.
    const isFirstConflict = error instanceof Conflict && !this.#isAfterConflict(now);
    if (error instanceof Conflict) this.#lastConflict = now;
    const text = messageOf(error);
    const fault = isFirstConflict ? 'passing' : faultOf(error);
    const { before } = await this.#state.update(sessionState, (file) => {
      const earlier = file.trouble?.name === 'telegram' ? file.trouble : null;
      return { ...file, trouble: stillTroubled(earlier, { name: 'telegram', text, fault, since: iso(now) }) };
    });
    return fault !== 'passing' && (before.trouble?.text !== text || before.trouble.fault !== fault);
  }

  /** Says whether a trouble has just ended. */
  async succeeded(): Promise<boolean> {
    if (this.#isAfterConflict(this.#clock()) || !(await this.#state.read(sessionState)).trouble) return false;
    await this.#state.update(sessionState, (file) => ({ ...file, trouble: null }));
    return true;
  }

  #isAfterConflict(now: number): boolean {
    return Math.abs(now - this.#lastConflict) < QUIET_AFTER_CONFLICT;
  }
}
