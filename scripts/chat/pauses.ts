// A 429 asks for silence in the whole chat, not only for the message that met it.
import { SECOND } from '../../rules/time.ts';
import { ServiceError } from '../../skills/_kit/service-error.ts';

// A timer may fire a moment before its time.
const SLACK = SECOND / 10;

export class Pauses {
  readonly #ends = new Map<unknown, number>();

  /** Sends, unless the chat is paused. `resume` is called after a pause that this send began. */
  async around(chat: unknown, send: () => Promise<unknown>, resume: () => void): Promise<unknown> {
    const left = (this.#ends.get(chat) ?? 0) - performance.now();
    if (left > SLACK) throw new ServiceError('Telegram has asked for a pause', 'passing', Math.ceil(left));
    this.#ends.delete(chat);
    return send().catch((error) => {
      if (error instanceof ServiceError && error.retryAfter) {
        this.#ends.set(chat, performance.now() + error.retryAfter);
        setTimeout(resume, error.retryAfter + SECOND).unref();
      }
      throw error;
    });
  }
}
