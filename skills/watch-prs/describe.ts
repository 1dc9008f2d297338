// A watch as `watch list` and `watch show` give it.

import { formatMoment } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { table } from '../../rules/wording.ts';
import { shortName } from './address.ts';
import { totalOf } from './judge.ts';
import type { Commanding } from './manifest.ts';
import { isPolled, type Watch, type Watches, watches } from './state.ts';
import { limitedUntil, nextCheck } from './timing.ts';
import { checkLines, describeSnapshot } from './wording.ts';

export interface View {
  file: Watches;
  now: number;
  zone: string;
}

export async function viewOf({ state, now, zone }: Commanding): Promise<View> {
  return { file: await state.read(watches), now, zone };
}

function blockerOf(watch: Watch, { file, now }: View): string | null {
  if (!isPolled(watch)) return null;
  return watch.trouble?.reason ?? (limitedUntil(file, now) ? 'GitHub’s rate limit was reached' : null);
}

export function watchJson(watch: Watch, view: View) {
  const { id, url, status, snapshot, trouble, checked_at, added_at, until, notify, ended } = watch;
  return {
    id,
    url,
    name: shortName(url),
    title: snapshot?.title ?? null,
    status,
    // What was seen before a failure may no longer be so.
    result: trouble ? 'unavailable' : (snapshot?.result ?? null),
    summary: snapshot ? describeSnapshot(snapshot) : null,
    commit: snapshot?.commit ?? null,
    checked_at,
    next_check_at: isPolled(watch) ? iso(Math.max(nextCheck(watch, view.file, view.now), view.now)) : null,
    blocker: blockerOf(watch, view),
    failing_since: trouble?.since ?? null,
    added_at,
    until,
    notify,
    ended,
    counts: snapshot?.counts ?? null,
    checks: snapshot?.checks ?? [],
  };
}
type Described = ReturnType<typeof watchJson>;

export const when = (instant: string, { zone }: View) => formatMoment(Date.parse(instant), zone);

function resultOf({ result, summary, checked_at, failing_since }: Described, view: View): string {
  if (!summary || !checked_at) return result ?? 'not checked yet';
  if (failing_since) return `unavailable; on ${when(checked_at, view)}, ${summary}`;
  return result === 'merged' || result === 'closed' ? summary : `${result}: ${summary}`;
}

function nextOf({ next_check_at: next }: Described, view: View): string {
  return !next ? 'none' : Date.parse(next) <= view.now ? 'due now' : when(next, view);
}

const statusOf = ({ status, ended }: Described) => (ended?.why === 'expired' ? 'done (end date)' : status);

export function listText(listed: readonly Watch[], view: View): string {
  const all = listed.map((watch) => watchJson(watch, view));
  const rows = all.map((one) => [one.id, one.name, statusOf(one), nextOf(one, view), resultOf(one, view)]);
  const [heading, ...lines] = table([
    ['Id', 'Pull request', 'Status', 'Next check', 'Latest result'],
    ...rows,
  ]).split('\n');
  const withBlockers = all.map(
    ({ blocker }, row) => lines[row] + (blocker ? `\n  Blocker: ${blocker}.` : ''),
  );
  return [heading, ...withBlockers].join('\n');
}

export function showText(watch: Watch, view: View): string {
  const one = watchJson(watch, view);
  const { id, name, title, url, blocker, checked_at, ended, until, checks } = one;
  const total = watch.snapshot ? totalOf(watch.snapshot) : 0;
  const rows = [
    ['Watch', id],
    ['Pull request', title ? `${name} “${title}”` : name],
    ['Link', url],
    ['Status', statusOf(one)],
    ['Latest result', resultOf(one, view)],
    ...(blocker ? [['Blocker', `${blocker}.`]] : []),
    ['Last read', checked_at ? when(checked_at, view) : 'never'],
    ['Next check', nextOf(one, view)],
    ended ? ['Ended', when(ended.at, view)] : ['End date', when(until, view)],
  ];
  return [table(rows), ...checkLines(checks, total)].join('\n');
}
