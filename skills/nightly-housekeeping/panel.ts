import { isOpen } from '../../rules/approvals.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { capitalised, count } from '../../rules/wording.ts';
import { approvals, type Request } from '../../state/files/approvals.ts';
import { describeAction, withCurrentStatus } from '../_kit/approvals.ts';
import type { Mark, Panel, PanelItem } from '../_kit/hooks.ts';
import type { Commanding } from './manifest.ts';

function itemOf(request: Request, zone: string): PanelItem {
  const until = formatMoment(Date.parse(request.expires_at), zone);
  const item = (mark: Mark, fact: string, ...buttons: PanelItem['buttons']) => ({
    mark,
    text: capitalised(describeAction(request)),
    facts: [fact],
    buttons,
    input: { id: request.id },
  });
  if (request.status === 'granted') return item('on-time', `Granted until ${until}`, ['revoke', 'Revoke']);
  return request.status === 'pending'
    ? item('due', `Waits for you until ${until}`, ['approve', 'Approve'], ['deny', 'Deny'])
    : item('warning', 'Expired, so the task is blocked', ['ask', 'Ask again'], ['deny', 'Deny']);
}

export default async function panel(context: Commanding): Promise<Panel> {
  const { requests } = await context.state.read(approvals);
  const open = withCurrentStatus(requests, context).filter(({ status }) => isOpen(status));
  const waiting = open.filter(({ status }) => status !== 'granted').length;
  return {
    items: open.map((request) => itemOf(request, context.zone)),
    empty: 'Nothing needs your permission.',
    concern:
      waiting > 0
        ? { mark: 'due', text: count(waiting, 'request waits for you', 'requests wait for you') }
        : undefined,
  };
}
