// Bounds what strangers, and anyone who keeps being refused, can make Daybell log and answer.
import { MINUTE } from '../../rules/time.ts';

const FLOOD_WINDOW = 10 * MINUTE;
export const MOST_FROM_ONE = 20;
export const MOST_FROM_STRANGERS = 100;

/** `reached` comes once for each limit, so that the audit can say that it stopped counting. */
export type Level = 'below' | 'reached' | 'above';

const levelOf = (count: number, most: number): Level =>
  count <= most ? 'below' : count === most + 1 ? 'reached' : 'above';

export class Flood {
  #since = 0;
  #strangers = 0;
  readonly #counts = new Map<string, number>();

  /** Counts one request. Strangers also share an allowance, which the household does not draw on. */
  count(id: string, isStranger: boolean, now: number): Level {
    if (Math.abs(now - this.#since) >= FLOOD_WINDOW) {
      this.#since = now;
      this.#strangers = 0;
      this.#counts.clear();
    }
    if (isStranger && this.#strangers > MOST_FROM_STRANGERS) return 'above';
    const count = (this.#counts.get(id) ?? 0) + 1;
    this.#counts.set(id, count);
    const own = levelOf(count, MOST_FROM_ONE);
    return own === 'below' && isStranger ? levelOf(++this.#strangers, MOST_FROM_STRANGERS) : own;
  }
}
