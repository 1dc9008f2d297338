// How long a proposal stands.

import { DAY } from './time.ts';

export const PROPOSAL_LIFE = 14 * DAY;
export const LONGEST_FACT = 1000;

/** Lapsing is read off the clock and never stored, so a wrong clock destroys nothing. */
export function standingOf<Status extends string>(
  { status, lapses_at }: { status: Status; lapses_at: string | null },
  now: number,
): Status | 'lapsed' {
  return lapses_at !== null && Date.parse(lapses_at) <= now ? 'lapsed' : status;
}
