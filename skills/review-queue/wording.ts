import { DAY } from '../../rules/time.ts';
import { count, shortened } from '../../rules/wording.ts';
import type { PullRequest, Queue } from './search.ts';

const LONGEST_TITLE = 70;

const KINDS = [
  { kind: 'to_review', label: 'To review', mostInBrief: 5 },
  { kind: 'mine', label: 'Yours', mostInBrief: 3 },
] as const;

/** The link says which repository it is. */
function describe({ title, url, author, created_at, draft }: PullRequest, isMine: boolean, now: number) {
  const days = Math.floor((now - Date.parse(created_at)) / DAY);
  const facts = [!isMine && author, draft && 'draft', days < 1 ? 'new' : count(days, 'day')];
  return `${shortened(title, LONGEST_TITLE)} (${facts.filter(Boolean).join(', ')}) ${url}`;
}

/** Nothing, when nothing is known to wait and nothing is in doubt. */
export function queueLines(queue: Queue, now: number, { isBrief = false } = {}): string[] {
  return KINDS.flatMap(({ kind, label, mostInBrief }) => {
    const { pull_requests: all, total, unknown } = queue[kind];
    const shown = isBrief ? all.slice(0, mostInBrief) : all;
    const left = (total ?? all.length) - shown.length;
    return [
      ...shown.map((one) => describe(one, kind === 'mine', now)),
      ...(left > 0 ? [`and ${left} more${isBrief ? ': daybell reviews' : ''}`] : []),
      ...(unknown ? [`${all.length > 0 ? 'the rest are unknown' : 'unknown'}, because ${unknown}`] : []),
    ].map((line) => `${label}: ${line}`);
  });
}

export function summaryOf(queue: Queue): string {
  return KINDS.map(({ kind, label }) => `${label}: ${queue[kind].total ?? 'unknown'}.`).join(' ');
}
