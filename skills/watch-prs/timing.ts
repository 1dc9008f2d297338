// When a watch needs a run. Every tick asks, so this loads nothing heavy.

import { HOUR, iso, MINUTE } from '../../rules/time.ts';
import { LONGEST_RATE_LIMIT } from '../_kit/github.ts';
import { isPolled, type Watch, type Watches } from './state.ts';

export const CADENCE = 5 * MINUTE;
export const LONGEST_WAIT = HOUR;
/** How long checks may fail before the owner is told. */
const PATIENCE = HOUR;
export const TIME_LIMIT = 4 * MINUTE;

/** It counts from the start of the minute, because a tick comes a moment after it, and five minutes would become six. */
export function after(now: number, wait: number): string {
  return iso(Math.floor(now / MINUTE) * MINUTE + wait);
}

/** A time further off than any wait that is ever set was written under a wrong clock, and has come. */
function believed(instant: string, longestWait: number, now: number): number {
  return Date.parse(instant) - now > longestWait + CADENCE ? now : Date.parse(instant);
}

/** When GitHub's rate limit lifts, if one holds now. */
export function limitedUntil({ rate_limit: limit }: Watches, now: number): number | undefined {
  const until = limit ? believed(limit.until, LONGEST_RATE_LIMIT, now) : now;
  return until > now ? until : undefined;
}

/** The limit that holds for these requests. A token has a limit of its own. */
export function rateLimitFor(file: Watches, isAnonymous: boolean, now: number): Watches['rate_limit'] {
  return limitedUntil(file, now) && (isAnonymous || !file.rate_limit?.is_anonymous) ? file.rate_limit : null;
}

export function nextCheck(watch: Watch, file: Watches, now: number): number {
  return Math.max(believed(watch.next_check_at, LONGEST_WAIT, now), limitedUntil(file, now) ?? 0);
}

export function isDue(watch: Watch, file: Watches, now: number): boolean {
  return isPolled(watch) && nextCheck(watch, file, now) <= now;
}

export function hasExpired({ ended, until }: Watch, now: number): boolean {
  return !ended && Date.parse(until) <= now;
}

export function hasFailedTooLong(watch: Watch, now: number): boolean {
  const { trouble } = watch;
  return isPolled(watch) && !!trouble && !trouble.is_told && now - Date.parse(trouble.since) >= PATIENCE;
}

export function needsRun(watch: Watch, file: Watches, now: number): boolean {
  return isDue(watch, file, now) || hasExpired(watch, now) || hasFailedTooLong(watch, now);
}
