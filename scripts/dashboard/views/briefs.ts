import { html } from 'hono/html';
import { formatMoment } from '../../../rules/local-time.ts';
import type { Brief } from '../briefs.ts';
import type { Reading } from '../readings.ts';
import { card, type Markup, prose } from './page.ts';

function lineView(line: string): Markup {
  if (line.startsWith('• ')) return html`<li class="point">${prose(line.slice(2))}</li>`;
  const [, time, event] = /^(.{5,30}?) {2}(.+)/.exec(line) ?? [];
  return time
    ? html`<li class="event"><span>${time}</span><span>${event}</span></li>`
    : html`<li>${line}</li>`;
}

/** A brief is blocks of lines, each under its heading. */
function textView(text: string): Markup[] {
  return text.split('\n\n').map((block) => {
    const [heading, ...lines] = block.split('\n');
    return html`<div><h3>${heading}</h3><ul>${lines.map(lineView)}</ul></div>`;
  });
}

function fateOf({ sent_at, zone, isMissed }: Brief, isHalted: boolean): string {
  if (sent_at) return `In the inbox since ${formatMoment(Date.parse(sent_at), zone)}`;
  const preview = 'A preview, from what is known now. It has not been sent';
  if (isMissed) return `${preview}, and will not be, since its time has passed.`;
  return `${preview}, and ${isHalted ? 'will not be until Daybell runs' : 'skills that run before it may add to it'}.`;
}

function briefView(brief: Brief, isHalted: boolean): Markup {
  return html`<p class="quiet">${fateOf(brief, isHalted)}</p><div class="brief">${textView(brief.text)}</div>`;
}

export function briefsView([today, tomorrow]: [Reading<Brief>, Reading<Brief>], isHalted: boolean): Markup {
  const view = (brief: Brief) => briefView(brief, isHalted);
  return html`${card('today', 'Today’s brief', today, view)}${card('tomorrow', 'Tomorrow’s brief', tomorrow, view)}`;
}
