import { formatDate } from '../../rules/local-time.ts';
import { addDays } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import type { Gap } from './state.ts';
import type { TrackedTrip } from './tracked-trips.ts';

const MOST_RANGES = 3;

/** "5 Mar", "5–9 Mar" or "28 Feb–2 Mar" */
export function rangeText(first: string, last: string): string {
  const end = formatDate(last, 'd LLL');
  if (first === last) return end;
  return `${formatDate(first, first.slice(0, 7) === last.slice(0, 7) ? 'd' : 'd LLL')}–${end}`;
}

function nightsText(nights: readonly string[]): string {
  const starts = nights.filter((night, index) => nights[index - 1] !== addDays(night, -1));
  const ends = nights.filter((night, index) => nights[index + 1] !== addDays(night, 1));
  const ranges = starts.slice(0, MOST_RANGES).map((start, index) => rangeText(start, ends[index] ?? start));
  return ranges.join(', ') + (starts.length > MOST_RANGES ? ', …' : '');
}

export function gapText({ kind, nights }: Gap): string {
  if (kind === 'nothing_booked') return 'nothing booked';
  if (kind === 'no_hotel') return 'no hotel';
  return `no hotel for ${count(nights.length, 'night')}, ${nightsText(nights)}`;
}

export function gapLine({ id, title, first, last }: TrackedTrip, gap: Gap): string {
  return `${title} (${rangeText(first, last)}): ${gapText(gap)} · ${id}`;
}
