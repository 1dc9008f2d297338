// The two weeks as a grid. Each mark is a button, and the browser's own popover shows its reason.

import { html } from 'hono/html';
import { formatDate } from '../../../rules/local-time.ts';
import { count } from '../../../rules/wording.ts';
import type { Cell, Stretch } from '../timeline/cell.ts';
import { BROKEN, type Row, type Timeline } from '../timeline/timeline.ts';
import { mark, type Shape, STATE_WORDS } from './marks.ts';
import { type Markup, prose } from './page.ts';

export function placeOf(zone: string): string {
  return zone.slice(zone.lastIndexOf('/') + 1).replaceAll('_', ' ');
}

interface Spot {
  id: string;
  shape: Shape;
  word: string;
  subject: string;
  date: string;
  face: Markup;
  reasons: readonly string[];
}

function spot({ id, shape, word, subject, date, face, reasons }: Spot): Markup {
  const about = `${subject}, ${formatDate(date, 'cccc d LLLL')}`;
  return html`<button popovertarget="${id}" aria-label="${about}: ${word}">${face}</button>
<div popover id="${id}" class="reason"><h3>${mark(shape)}${word}</h3><p class="quiet">${about}</p>
${reasons.map((reason) => html`<p>${prose(reason)}</p>`)}</div>`;
}

function band(stretches: readonly Stretch[]): Markup {
  const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
  const isFailed = ({ state }: Stretch) => Number(state === 'failed');
  // One failure in a hundred runs would be too thin to see, so it is widened and drawn last.
  const bars = stretches
    .toSorted((a, b) => isFailed(a) - isFailed(b))
    .map(({ state, from, to }) => {
      const margin = state === 'failed' ? 0.04 : 0;
      return html`<line class="${state}" x1="${percent(from - margin)}" x2="${percent(to + margin)}" y1="11" y2="11"/>`;
    });
  return html`<svg class="band" aria-hidden="true">${bars}</svg>`;
}

const HALTED = 'Daybell is not running, so what is planned or due will not happen until it is started.';

function cellView(skill: string, cell: Cell, isHalted: boolean): Markup {
  const { date, state, note, stretches } = cell;
  const reasons =
    isHalted && (state === 'planned' || state === 'due') ? [...cell.reasons, HALTED] : cell.reasons;
  const word = stretches && state === 'missed' ? 'Gaps' : STATE_WORDS[state];
  const face = html`${stretches ? band(stretches) : mark(state)}<small>${note ?? (state !== 'planned' && word)}</small>`;
  return spot({ id: `run-${skill}-${date}`, shape: state, word, subject: skill, date, face, reasons });
}

export function timelineView(
  { today, dates, zone_changes: changes, rows }: Timeline,
  isHalted: boolean,
): Markup {
  const line = (kind: string, label: Markup, fill: (date: string) => Markup | undefined) => {
    const days = dates.map((date) => {
      const hasMove = changes.some((change) => change.date === date);
      return html`<div class="day${date === today ? ' today' : ''}${hasMove ? ' moved' : ''}">${fill(date)}</div>`;
    });
    return html`<div class="line ${kind}"><div class="label">${label}</div>${days}</div>`;
  };
  const skillLine = ({ skill, runs, scheduled, cells }: Row) =>
    line(
      'skill',
      html`<b>${skill}</b> <small title="${runs}">${scheduled || runs === BROKEN ? runs : 'when needed'}</small>`,
      (date) => {
        const cell = cells.find((candidate) => candidate.date === date);
        return cell && cellView(skill, cell, isHalted);
      },
    );
  const heading = (date: string) => {
    const weekday = formatDate(date, 'ccc');
    return html`<small aria-hidden="true">${weekday[0]}<span class="roomy">${weekday.slice(1)}</span></small>
<time datetime="${date}" aria-current="${date === today && 'date'}">${formatDate(date, 'd')}</time>`;
  };
  const moves = (date: string) => {
    const own = changes.filter((change) => change.date === date);
    const place = placeOf(own.at(-1)?.to ?? '');
    const face = html`${mark('zone')}<small>${place}</small>`;
    const about = { word: `To ${place}`, subject: 'Time zone', reasons: own.map(({ reason }) => reason) };
    return own.length > 0 ? spot({ id: `zone-${date}`, shape: 'zone', date, face, ...about }) : undefined;
  };

  const isProminent = ({ scheduled, cells }: Row) =>
    scheduled || cells.some(({ state }) => state === 'failed');
  const others = rows.filter((row) => !isProminent(row));
  const span = [dates[0], dates.at(-1)].map((date = today) => formatDate(date, 'd LLL')).join(' to ');
  const key = (['on-time', 'late', 'missed', 'failed', 'ran', 'planned'] as const).map(
    (state) => html`<li>${mark(state)}${STATE_WORDS[state]}</li>`,
  );
  return html`<a class="skip" href="#after-timeline">Skip the timeline</a>
${isHalted && html`<p class="quiet">${HALTED}</p>`}
<ul class="key" aria-label="Key">${key}</ul>
<div class="grid">
${line('dates', html`<small>${span}</small>`, heading)}
${changes.length > 0 && line('zones', html`<b>Time zone</b>`, moves)}
${rows.filter(isProminent).map(skillLine)}
${
  others.length > 0 &&
  html`<details><summary>${count(others.length, 'more skill')} · none failed</summary>${others.map(skillLine)}</details>`
}
</div>`;
}
