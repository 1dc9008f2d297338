// Each state has a shape and a word of its own, so that colour is never the only sign.

import { html, raw } from 'hono/html';
import type { RunState } from '../timeline/cell.ts';

export const STATE_WORDS: Record<RunState, string> = {
  'on-time': 'On time',
  late: 'Late',
  missed: 'Missed',
  failed: 'Failed',
  ran: 'Ran',
  due: 'Due',
  running: 'Running',
  planned: 'Planned',
};

const TINT = 'fill="currentColor" fill-opacity=".14" stroke="none"';
const SOLID = 'fill="currentColor" stroke="none"';

const SHAPES = {
  'on-time': `<circle cx="12" cy="12" r="11" ${TINT}/><path d="m7.5 12.5 3 3 6-6.5"/>`,
  late: `<circle cx="12" cy="12" r="10" fill="currentColor" fill-opacity=".14"/><path d="M12 6.5V12l3.5 2.2"/>`,
  missed: '<circle cx="12" cy="12" r="10"/><path d="m5 19 14-14"/>',
  failed: `<rect x="1.5" y="1.5" width="21" height="21" rx="4" ${SOLID}/><path stroke="var(--card)" d="m8 8 8 8m0-8-8 8"/>`,
  ran: `<circle cx="12" cy="12" r="5" ${SOLID}/>`,
  due: `<circle cx="12" cy="12" r="10"/><circle cx="12" cy="12" r="4" ${SOLID}/>`,
  running: `<circle cx="12" cy="12" r="10"/><path ${SOLID} d="M9.5 7.5 16.5 12l-7 4.5z"/>`,
  planned: '<circle cx="12" cy="12" r="5" stroke-width="1.6"/>',
  warning:
    '<path fill="currentColor" fill-opacity=".14" d="M12 2.8 22.5 21h-21z"/><path d="M12 10v4.5m0 3v.1"/>',
  unknown: `<circle cx="12" cy="12" r="11" ${TINT}/><path d="M9 9.5a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1-1.5 2m0 3.2v.1"/>`,
  paused: `<circle cx="12" cy="12" r="11" ${TINT}/><path d="M9.5 8v8m5-8v8"/>`,
  zone: '<circle cx="12" cy="12" r="9.5"/><path stroke-width="1.5" d="M2.5 12h19M12 2.5c-5.5 5.5-5.5 13.5 0 19 5.5-5.5 5.5-13.5 0-19"/>',
  bell: `<path ${SOLID} d="M12 2.5a7 7 0 0 0-7 7V14l-2 4h18l-2-4V9.5a7 7 0 0 0-7-7M9 19.5a3 3 0 0 0 6 0z"/>`,
};
export type Shape = keyof typeof SHAPES;

export const SYMBOLS = raw(
  `<svg class="unseen" aria-hidden="true">${Object.entries(SHAPES)
    .map(([name, shape]) => `<symbol id="mark-${name}" viewBox="0 0 24 24">${shape}</symbol>`)
    .join('')}</svg>`,
);

export const FAVICON = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" color="#d98a12">${SHAPES.bell}</svg>`,
)}`;

export function mark(shape: Shape) {
  return html`<svg class="mark ${shape}" aria-hidden="true"><use href="#mark-${shape}"/></svg>`;
}
