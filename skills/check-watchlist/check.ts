// What shows and feeds have in common.

import { count } from '../../rules/wording.ts';
import type { PendingItem } from '../../state/files/brief-pending.ts';
import { itemId } from '../_kit/for-brief.ts';
import { type Entry, isShow } from './state.ts';

/** The outcome of looking at one entry. */
export interface Check<Kind extends Entry = Entry> {
  entry: Kind;
  news: PendingItem[];
  /** How many malformed items, seasons or episodes were left out. */
  skipped: number;
  /** Some of a feed's letters are not in the encoding that it declares. */
  isGarbled?: boolean;
}

// This many are remembered beyond the ones that a source still lists.
const MOST_REMEMBERED = 2000;
/** More news than this from one entry becomes a single line. */
export const MOST_LINES = 3;

/** What is listed now, and what was most recently dropped, in case it comes back. */
export function remember(seen: readonly string[], listed: readonly string[]): string[] {
  const current = new Set(listed);
  return [...current, ...seen.filter((key) => !current.has(key)).slice(0, MOST_REMEMBERED)];
}

export function newsItem({ id }: Entry, about: string, text: string): PendingItem {
  return { id: itemId('check-watchlist', id, about), section: 'Watchlist', text };
}

export function nameOf(entry: Entry): string {
  return isShow(entry) && entry.season !== null ? `${entry.title} season ${entry.season}` : entry.title;
}

export function warningsOf({ entry, skipped, isGarbled }: Check): string[] {
  return [
    skipped > 0 && `skipped ${count(skipped, 'malformed item')}.`,
    isGarbled &&
      'some letters cannot be read, so a keyword may be missed. Ask its publisher to declare the right encoding.',
  ].flatMap((flaw) => (flaw ? `${nameOf(entry)}: ${flaw}` : []));
}
