// How long a proposal stands, and when two facts are one.

import { DAY } from './time.ts';
import { fold } from './words.ts';

export const PROPOSAL_LIFE = 14 * DAY;
export const LONGEST_FACT = 1000;

/** Lapsing is read off the clock and never stored, so a wrong clock destroys nothing. */
export function standingOf<Status extends string>(
  { status, lapses_at }: { status: Status; lapses_at: string | null },
  now: number,
): Status | 'lapsed' {
  return lapses_at !== null && Date.parse(lapses_at) <= now ? 'lapsed' : status;
}

/** The same for two texts that differ only in letter case, spacing or a closing full stop. */
export function gistOf(text: string): string {
  return fold(text).replace(/\.$/, '');
}
