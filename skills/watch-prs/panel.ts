import { formatMoment } from '../../rules/local-time.ts';
import { capitalised, count } from '../../rules/wording.ts';
import type { Mark, Panel, PanelItem } from '../_kit/hooks.ts';
import type { View } from './describe.ts';
import { watchJson } from './describe.ts';
import type { Commanding } from './manifest.ts';
import type { Watch } from './state.ts';
import { watches } from './state.ts';

const RESULT_MARKS: Record<string, Mark> = {
  pending: 'running',
  failing: 'failed',
  passed: 'on-time',
  merged: 'on-time',
  closed: 'missed',
};

function itemOf(watch: Watch, view: View): PanelItem {
  const {
    id,
    url,
    name,
    title,
    status,
    result,
    summary,
    blocker,
    next_check_at: next,
    ended,
  } = watchJson(watch, view);
  const at = (instant: string) => formatMoment(Date.parse(instant), view.zone);
  const isSetAside = status === 'paused' || status === 'cancelled';
  return {
    mark: isSetAside ? 'paused' : blocker ? 'warning' : (RESULT_MARKS[result ?? ''] ?? 'unknown'),
    link: { url, text: name },
    text: title ?? '',
    facts: [
      capitalised(status),
      blocker ?? summary ?? 'not checked yet',
      next && `next check ${at(next)}`,
      ended && at(ended.at),
    ],
    buttons: ended ? [] : [status === 'paused' ? ['resume', 'Resume'] : ['pause', 'Pause']],
    input: { id },
  };
}

export default async function panel({ state, now, zone }: Commanding): Promise<Panel> {
  const file = await state.read(watches);
  const items = (some: Watch[]) => some.map((watch) => itemOf(watch, { file, now, zone }));
  const {
    blocked = [],
    finished = [],
    others = [],
  } = Object.groupBy(file.watches, ({ status, ended }) =>
    ended ? 'finished' : status === 'blocked' ? status : 'others',
  );
  return {
    items: items([...blocked, ...others]),
    finished: items(finished.reverse()),
    empty: 'No pull request is watched. Add one with `daybell watch add`.',
    concern:
      blocked.length > 0
        ? { mark: 'warning', text: count(blocked.length, 'blocked watch', 'blocked watches') }
        : undefined,
  };
}
