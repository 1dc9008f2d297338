import { capitalised, count } from '../../rules/wording.ts';
import type { Mark, Panel, PanelItem } from '../_kit/hooks.ts';
import { type View, viewOf, watchJson, when } from './describe.ts';
import type { Commanding } from './manifest.ts';
import type { Watch } from './state.ts';

const RESULT_MARKS: Record<string, Mark> = {
  pending: 'running',
  failing: 'failed',
  passed: 'on-time',
  merged: 'on-time',
  closed: 'missed',
};

function itemOf(watch: Watch, view: View): PanelItem {
  const { id, url, status, ended } = watch;
  const { name, title, result, summary, blocker, next_check_at: next } = watchJson(watch, view);
  const isSetAside = status === 'paused' || status === 'cancelled';
  return {
    mark: isSetAside ? 'paused' : blocker ? 'warning' : (RESULT_MARKS[result ?? ''] ?? 'unknown'),
    link: { url, text: name },
    text: title ?? '',
    facts: [
      capitalised(status),
      blocker ?? summary ?? 'not checked yet',
      next && `next check ${when(next, view)}`,
      ended && when(ended.at, view),
    ],
    buttons: ended ? [] : [status === 'paused' ? ['resume', 'Resume'] : ['pause', 'Pause']],
    input: { id },
  };
}

export default async function panel(context: Commanding): Promise<Panel> {
  const view = await viewOf(context);
  const all = view.file.watches;
  const items = (some: Watch[]) => some.map((watch) => itemOf(watch, view));
  const blocked = all.filter(({ status }) => status === 'blocked');
  return {
    items: items([...blocked, ...all.filter(({ status, ended }) => !ended && status !== 'blocked')]),
    finished: items(all.filter(({ ended }) => ended).reverse()),
    empty: 'No pull request is watched. Add one with `daybell watch add`.',
    concern:
      blocked.length > 0
        ? { mark: 'warning', text: count(blocked.length, 'blocked watch', 'blocked watches') }
        : undefined,
  };
}
