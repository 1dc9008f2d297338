import { html } from 'hono/html';
import { formatMoment } from '../../../rules/local-time.ts';
import type { Notice } from '../actions.ts';
import type { Overview } from '../readings.ts';
import { upcoming } from '../upcoming.ts';
import { verdictOn } from '../verdict.ts';
import { mark } from './marks.ts';
import { card, type Markup, pageStart, prose } from './page.ts';
import { deliveriesView, panelView, problemsView } from './panels.ts';
import { placeOf, timelineView } from './timeline.ts';

/** All but the briefs, which follow it. */
export function overviewStart(overview: Overview, notice: Notice | undefined): Markup {
  const { now, zone, isHalted } = overview;
  const { shape, headline, explanation, concerns } = verdictOn(overview);
  const links = concerns.map(
    (concern) => html`<li><a href="#${concern.section}">${mark(concern.shape)}${concern.text}</a></li>`,
  );
  const coming = upcoming(overview).map(
    ({ at, when, what }) => html`<li><time datetime="${at}">${when}</time><span>${what}</span></li>`,
  );
  const next = isHalted
    ? html`<p class="calm">Nothing, until Daybell runs. No brief, reminder or alert is sent.</p>`
    : coming.length > 0
      ? html`<ol>${coming}</ol>`
      : html`<p class="calm">Unknown.</p>`;
  const asOf = `${formatMoment(now, zone)} in ${placeOf(zone)}`;
  return html`${pageStart(headline, 'Overview', html`<p class="quiet">As of ${asOf} · <a href="./">Refresh</a></p>`)}
${
  notice &&
  html`<p class="notice" role="status" tabindex="-1" autofocus>${mark(notice.succeeded ? 'on-time' : 'failed')}<span class="lines">${prose(notice.text)}</span></p>`
}
<section class="verdict">
  <div class="answer">
    ${mark(shape)}<h1>${headline}</h1>
    <p class="lines">${prose(explanation)}</p>
    ${links.length > 0 && html`<ul class="concerns">${links}</ul>`}
  </div>
  <div class="next"><h2>What happens next</h2>${next}</div>
</section>
${card('timeline', 'The past week and the next', overview.timeline, (timeline) => timelineView(timeline, isHalted))}
<div class="columns" id="after-timeline">
<div class="column">
${card('problems', 'Problems', overview.health, (health) => problemsView(health, zone))}
${overview.panels.map((panel) => panel.title && card(panel.id, panel.title, panel, panelView))}
${card('deliveries', 'Deliveries', overview.deliveries, ({ waiting, latest }) => deliveriesView(waiting, latest, zone))}
</div>
<div class="column"><p class="card quiet waiting">Reading your calendars and tasks for the briefs…</p>`;
}

export const OVERVIEW_END = `</div></div>
<p class="stale"><span>This page is more than 15 minutes old. <a href="./">Refresh</a></span></p></main>`;
