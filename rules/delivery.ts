// When a message is sent to a channel, tried again, or given up.
import { backoff, DAY, MINUTE, onTheMinute } from './time.ts';

/** How long a message is of use when its skill does not say. */
export const DEFAULT_LIFE = 7 * DAY;

const LONGEST_BACKOFF = { alert: 15 * MINUTE, timely: 2 * MINUTE };
/** A service that asks for longer is asked again then, and can repeat itself. */
export const LONGEST_PAUSE = DAY;

/** The wait is 1, 2, 4… minutes. */
export function nextAttemptAt(now: number, attempts: number, urgency: keyof typeof LONGEST_BACKOFF): string {
  return onTheMinute(now + backoff(attempts - 1, MINUTE, LONGEST_BACKOFF[urgency]));
}

/** A wait longer than `longest` was set under a wrong clock, and is over. */
export function isOver(
  until: string | null | undefined,
  now: number,
  longest = LONGEST_BACKOFF.alert,
): boolean {
  const wait = until ? Date.parse(until) - now : 0;
  return wait <= 0 || wait > longest + MINUTE;
}
