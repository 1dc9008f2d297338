import { html } from 'hono/html';
import type { StateFile } from '../../../state/state-file.ts';
import type { Edge, Graph } from '../contract-graph.ts';
import { graphView, NARROW, WIDE } from './graph.ts';
import { type Markup, pageStart, prose } from './page.ts';

function fileView({ name, holds }: StateFile, edges: readonly Edge[]): Markup {
  const own = (wanted: Edge['kind']) => edges.filter(({ file, kind }) => file === name && kind === wanted);
  const writers = own('writes').map(({ party, scope }) => (scope ? `${party} (${scope})` : party));
  const readers = own('reads').map(({ party }) => party);
  return html`<li><div><h3>${name}</h3><p class="quiet">${prose(holds)}</p></div>
<dl><dt>Written by</dt><dd>${prose(writers.join(', '))}</dd><dt>Read by</dt><dd>${readers.join(', ') || 'its writer only, though the backup copies it'}</dd></dl></li>`;
}

export function contractPage(graph: Graph): Markup {
  const sample = (kind: Edge['kind']) =>
    html`<svg class="sample" aria-hidden="true"><path class="${kind}" d="M0 6h28"/></svg>`;
  return html`${pageStart('The state contract', 'Contract')}
<section class="intro">
  <h1>The state contract</h1>
  <p>Skills share only these files, and any other access is refused. A writer may also read. This is drawn from
  the declarations that Daybell enforces. Lines are faint for those that touch most of the files.</p>
</section>
<section class="card" aria-labelledby="graph-title">
  <h2 id="graph-title">Who touches what</h2>
  <a class="skip" href="#files">Skip to the same in words</a>
  <ul class="key" aria-label="Key"><li>${sample('writes')}Writes</li><li>${sample('reads')}Reads</li>
  <li>Choose a name to follow its lines</li></ul>
  ${graphView(graph, WIDE)}${graphView(graph, NARROW)}
</section>
<section class="card" id="files" aria-labelledby="files-title">
  <h2 id="files-title">The same in words</h2>
  <ul class="files">${graph.files.map((file) => fileView(file, graph.edges))}</ul>
</section></main>`;
}
