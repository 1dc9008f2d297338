// The lists that the owner can act on.

import { html } from 'hono/html';
import { formatMoment } from '../../../rules/local-time.ts';
import { count, shortened } from '../../../rules/wording.ts';
import type { Panel, PanelItem } from '../../../skills/_kit/hooks.ts';
import type { Message } from '../../../state/files/outbox.ts';
import type { Health, Undelivered } from '../readings.ts';
import { mark, type Shape } from './marks.ts';
import { link, type Markup, prose } from './page.ts';

const MOST_LISTED = 10;

/** `about` tells a screen reader which of several like buttons this is. */
function button(action: string, label: string, about: string, fields: object, choice?: Markup): Markup {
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
    const action = button('dismiss', 'Report again', problem, { problem, undo: 'yes' });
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

function panelItem({ mark: shape, link: target, text, facts, buttons, input }: PanelItem): Markup {
  const actions = buttons.map(([action, label]) => button(action, label, target?.text ?? text, input));
  const heading = html`${target && html`${link(target.url, target.text)} `}${text}`;
  return item(shape, heading, facts, actions, target ? '' : 'below');
}

export function panelView({ items = [], finished = [], empty = '' }: Panel): Markup {
  const folded = (which: string, some: PanelItem[]) =>
    some.length > 0 &&
    html`<details><summary>${some.length} ${which}</summary><ul>${some.map(panelItem)}</ul></details>`;
  return html`${list(items.slice(0, MOST_LISTED).map(panelItem), html`<span>${prose(empty)}</span>`)}
${folded('more', items.slice(MOST_LISTED))}${folded('finished', finished)}`;
}
