// The lists that the owner can act on.

import { html } from 'hono/html';
import { formatMoment } from '../../../rules/local-time.ts';
import { count, shortened } from '../../../rules/wording.ts';
import type { Message } from '../../../state/files/outbox.ts';
import type { ACTIONS } from '../actions.ts';
import type { Approval, Health, Undelivered, Watch } from '../readings.ts';
import { mark, type Shape } from './marks.ts';
import { capitalised, link, type Markup, prose } from './page.ts';

const MOST_LISTED = 10;

type ActionName = keyof typeof ACTIONS;

/** `about` tells a screen reader which of several like buttons this is. */
function button(action: ActionName, label: string, about: string, fields: object, choice?: Markup): Markup {
  const inputs = Object.entries(fields).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
  );
  return html`<form method="post" action="${action}">${inputs}${choice}<button class="${action === 'approve' ? 'primary' : ''}" aria-label="${label}: ${about}">${label}</button></form>`;
}

function item(shape: Shape, text: Markup, facts: unknown[], actions: Markup[], place = ''): Markup {
  return html`<li class="item">${mark(shape)}<div><p class="lines">${text}</p>
<p class="quiet">${prose(facts.filter(Boolean).join(' · '))}</p></div><div class="actions ${place}">${actions}</div></li>`;
}

function list(items: Markup[], otherwise: Markup): Markup {
  return items.length > 0 ? html`<ul>${items}</ul>` : html`<p class="calm">${otherwise}</p>`;
}

const at = (instant: string, zone: string) => formatMoment(Date.parse(instant), zone);
const titleOf = ({ skill, text }: Message) =>
  `${skill === 'morning-brief' ? 'Brief: ' : ''}${shortened(text.split('\n', 1)[0] ?? '', 120)}`;

export function problemsView({ problems, dismissed, problems_current }: Health, zone: string): Markup {
  const open = problems.map(({ id, text, since }) => {
    const until = html`<select name="until" aria-label="How long to dismiss ${id}"><option value="1d">For a day<option value="7d">For a week<option value="">For good</select>`;
    const action = button('dismiss', 'Dismiss', id, { problem: id }, until);
    return item('warning', prose(text), [`Since ${at(since, zone)}`], [action], 'below');
  });
  const silenced = dismissed.map(({ problem, until }) => {
    const action = button('undismiss', 'Report again', problem, { problem });
    return item(
      'paused',
      html`${problem}`,
      [`Dismissed ${until ? `until ${at(until, zone)}` : 'for good'}`],
      [action],
    );
  });
  const doubt = html`<p class="calm">${mark('unknown')}<span><b>Unknown.</b> Only a working Daybell looks for problems.</span></p>`;
  const all = [...open, ...silenced];
  return problems_current
    ? list(all, html`${mark('on-time')}No open problems.`)
    : html`${doubt}<ul>${all}</ul>`;
}

export function deliveriesView(
  waiting: readonly Undelivered[],
  latest: readonly Message[],
  zone: string,
): Markup {
  const items = waiting.slice(-MOST_LISTED).map((delivery) => {
    const { id, channel, status, held, retry_at, error } = delivery;
    const standing = held
      ? 'Held for quiet hours'
      : {
          pending: `Waiting for ${channel}`,
          refused: `Refused by ${channel}`,
          expired: `Expired before it reached ${channel}`,
        }[status];
    const shape = held ? 'paused' : status !== 'pending' ? 'failed' : error ? 'late' : 'due';
    const mayRetry = !held && channel !== 'inbox';
    const retry = button('retry', 'Retry', `${titleOf(delivery)}, by ${channel}`, { id, channel });
    const facts = [standing, error, retry_at && `next try ${at(retry_at, zone)}`];
    return item(shape, prose(titleOf(delivery)), facts, mayRetry ? [retry] : []);
  });
  const earlier = waiting.length - items.length;
  const recent = latest
    .toReversed()
    .map(
      (message) =>
        html`<li class="message"><span>${prose(titleOf(message))}</span><small>${at(message.created_at, zone)}</small></li>`,
    );
  return html`${list(items, html`${mark('on-time')}Nothing is waiting to be delivered.`)}
${earlier > 0 && html`<p class="calm"><span>${count(earlier, 'earlier message')} too: see <code>daybell outbox</code>.</span></p>`}
${waiting.filter(({ status, error }) => error && status !== 'expired').length > 1 && button('retry', 'Retry all', 'that have not expired', {})}
${recent.length > 0 && html`<h3>Latest in the inbox</h3><ul>${recent}</ul>`}`;
}

export function approvalsView(requests: readonly Approval[], zone: string): Markup {
  const items = requests.map(({ id, summary, status, expires_at }) => {
    const offer = (action: ActionName, label: string) => button(action, label, summary, { id });
    const row = (shape: Shape, standing: string, ...actions: Markup[]) =>
      item(shape, html`${capitalised(summary)}`, [standing], actions, 'below');
    const until = at(expires_at, zone);
    if (status === 'granted') return row('on-time', `Granted until ${until}`, offer('revoke', 'Revoke'));
    return status === 'pending'
      ? row('due', `Waits for you until ${until}`, offer('approve', 'Approve'), offer('deny', 'Deny'))
      : row('warning', 'Expired, so the task is blocked', offer('ask', 'Ask again'), offer('deny', 'Deny'));
  });
  return list(items, html`${mark('on-time')}Nothing needs your permission.`);
}

const RESULT_SHAPES: Record<string, Shape> = {
  pending: 'running',
  failing: 'failed',
  passed: 'on-time',
  merged: 'on-time',
  closed: 'missed',
};

function watchItem(watch: Watch, zone: string): Markup {
  const { id, url, name, title, status, result, summary, blocker, next_check_at: next, ended } = watch;
  const shape =
    status === 'paused' || status === 'cancelled'
      ? 'paused'
      : blocker
        ? 'warning'
        : (RESULT_SHAPES[result ?? ''] ?? 'unknown');
  const facts = [
    capitalised(status),
    blocker ?? summary ?? 'not checked yet',
    next && `next check ${at(next, zone)}`,
    ended && at(ended.at, zone),
  ];
  const action =
    status === 'paused' ? button('resume', 'Resume', name, { id }) : button('pause', 'Pause', name, { id });
  return item(shape, html`${link(url, name)} ${title}`, facts, ended ? [] : [action]);
}

export function watchesView(watches: readonly Watch[], zone: string): Markup {
  const isBlocked = ({ status }: Watch) => Number(status === 'blocked');
  const open = watches.filter(({ ended }) => !ended).sort((a, b) => isBlocked(b) - isBlocked(a));
  const finished = watches.filter(({ ended }) => ended).reverse();
  const folded = (summary: string, some: Watch[]) =>
    some.length > 0 &&
    html`<details><summary>${summary}</summary><ul>${some.map((one) => watchItem(one, zone))}</ul></details>`;
  const first = open.splice(0, MOST_LISTED).map((one) => watchItem(one, zone));
  return html`${list(first, html`<span>No pull request is watched. Add one with <code>daybell watch add</code>.</span>`)}
${folded(`${open.length} more`, open)}${folded(`${finished.length} finished`, finished)}`;
}
