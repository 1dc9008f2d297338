// What the pages share. Every value goes through `html`, which escapes it.
import { html, raw } from 'hono/html';
import type { Reading } from '../readings.ts';
import { FAVICON, mark, SYMBOLS } from './marks.ts';
import { STYLE } from './style.ts';

export type Markup = ReturnType<typeof html>;

const PAGES = { Overview: './', Contract: 'contract' };

export function pageStart(title: string, current?: keyof typeof PAGES, aside?: Markup): Markup {
  const links = Object.entries(PAGES).map(
    ([name, href]) => html`<a href="${href}" aria-current="${name === current && 'page'}">${name}</a>`,
  );
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Daybell</title>
<link rel="icon" href="${FAVICON}">
<style>${raw(STYLE)}</style>
${SYMBOLS}
<header class="top">
  <span class="brand">${mark('bell')}Daybell</span>
  ${current && html`<nav aria-label="Pages">${links}</nav>`}
  ${aside}
</header>
<main>`;
}

/** A longer command may not fit one line of a phone. */
const LONGEST_UNBROKEN = 30;

/** Daybell's own messages put commands between backticks. */
export function prose(text: string): Markup {
  const parts = text.split(/`([^`\n]+)`/);
  const command = (part: string) =>
    part.length > LONGEST_UNBROKEN ? html`<code class="long">${part}</code>` : html`<code>${part}</code>`;
  return html`${parts.map((part, index) => (index % 2 ? command(part) : part))}`;
}

export function link(url: string, text: string): Markup {
  return /^https?:\/\//i.test(url) ? html`<a href="${url}" rel="noreferrer">${text}</a>` : html`${text}`;
}

export function messagePage(title: string, text: string, current?: keyof typeof PAGES): Markup {
  return html`${pageStart(title, current)}
<section class="verdict">
  <div class="answer">${mark('unknown')}<h1>${title}</h1><p class="lines">${prose(text)}</p></div>
</section></main>`;
}

/** A section that shows a reading, or says why it cannot. */
export function card<Value>(
  id: string,
  title: string,
  reading: Reading<Value>,
  view: (value: Value) => Markup,
): Markup {
  const body =
    reading.fault === undefined
      ? view(reading.value)
      : html`<p class="calm">${mark('unknown')}<span class="lines"><b>Unknown.</b> ${prose(reading.fault)}</span></p>`;
  return html`<section class="card" id="${id}" aria-labelledby="${id}-title">
  <h2 id="${id}-title">${title}</h2>${body}
</section>`;
}
