import { DAY } from '../../rules/time.ts';
import { count, shortened } from '../../rules/wording.ts';
import type { Found, PullRequest, Queue } from './search.ts';

const LONGEST_TITLE = 80;

function describe(
  { name, title, url, author, created_at, draft }: PullRequest,
  isMine: boolean,
  now: number,
) {
  const days = Math.floor((now - Date.parse(created_at)) / DAY);
  const facts = [
    name,
    !isMine && author && `by ${author}`,
    draft && 'draft',
    days < 1 ? 'new' : `${count(days, 'day')} old`,
  ];
  return `${shortened(title, LONGEST_TITLE)} (${facts.filter(Boolean).join(', ')}) ${url}`;
}

function linesOf(
  { pull_requests: all, total, unknown }: Found,
  label: string,
  isMine: boolean,
  now: number,
  most: number,
) {
  const shown = all.slice(0, most);
  const left = (total ?? 0) - shown.length;
  return [
    ...shown.map((one) => describe(one, isMine, now)),
    ...(left > 0 ? [`and ${left} more`] : []),
    ...(unknown ? [`${shown.length > 0 ? 'the rest are unknown' : 'unknown'}, because ${unknown}`] : []),
  ].map((line) => `${label}: ${line}`);
}

/** Nothing, when nothing is known to wait and nothing is in doubt. */
export function queueLines({ to_review, mine }: Queue, now: number, most = Infinity): string[] {
  return [...linesOf(to_review, 'To review', false, now, most), ...linesOf(mine, 'Yours', true, now, most)];
}

export function summaryOf({ to_review, mine }: Queue): string {
  return `To review: ${to_review.total ?? 'unknown'}. Yours: ${mine.total ?? 'unknown'}.`;
}
