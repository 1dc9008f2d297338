// Draws the contract. Each node carries a bold copy of its own edges, which focus or hover reveals.

import { html } from 'hono/html';
import { shortened } from '../../../rules/wording.ts';
import type { Edge, Graph } from '../contract-graph.ts';
import type { Markup } from './page.ts';

interface Column {
  title: string;
  x: number;
  width: number;
}

export interface Layout {
  name: string;
  width: number;
  /** The width of an average letter. */
  letter: number;
  files: Column;
  parties: (Column & { kinds: Edge['kind'][] })[];
}

export const WIDE: Layout = {
  name: 'wide',
  width: 1060,
  letter: 7.2,
  files: { title: 'State files', x: 420, width: 220 },
  parties: [
    { title: 'Writers', x: 2, width: 190, kinds: ['writes'] },
    { title: 'Readers', x: 868, width: 190, kinds: ['reads'] },
  ],
};

export const NARROW: Layout = {
  name: 'narrow',
  width: 340,
  letter: 6,
  files: { title: 'State files', x: 202, width: 136 },
  parties: [{ title: 'Writers and readers', x: 2, width: 136, kinds: ['writes', 'reads'] }],
};

const [TOP, PITCH, HALF_NODE] = [30, 34, 13];

interface Node extends Column {
  name: string;
  y: number;
  edges: Edge[];
}

function place({ files, edges }: Graph, layout: Layout): { nodes: Node[]; height: number } {
  const row = (edge: Edge) => files.findIndex(({ name }) => name === edge.file);
  const middleOf = (own: Edge[]) => own.reduce((sum, edge) => sum + row(edge), 0) / own.length;
  // A party sits level with its files, as far as it can, so that few lines cross.
  const parties = layout.parties.map((column) => {
    const own = edges.filter(({ kind }) => column.kinds.includes(kind));
    return [...new Set(own.map(({ party }) => party))]
      .map((name) => ({ ...column, name, edges: own.filter(({ party }) => party === name) }))
      .sort((a, b) => middleOf(a.edges) - middleOf(b.edges));
  });
  const stored = files.map(({ name }) => ({
    ...layout.files,
    name,
    edges: edges.filter(({ file }) => file === name),
  }));
  const columns = [...parties, stored].sort((a, b) => (a[0]?.x ?? 0) - (b[0]?.x ?? 0));
  const height = PITCH * Math.max(...columns.map(({ length }) => length));
  const nodes = columns.flatMap((column) =>
    column.map((node, index) => ({ ...node, y: Math.round(TOP + ((index + 0.5) * height) / column.length) })),
  );
  return { nodes, height: TOP + height };
}

export function graphView(graph: Graph, layout: Layout): Markup {
  const { nodes, height } = place(graph, layout);
  const isFile = ({ x }: Node) => x === layout.files.x;
  const isSweeping = (node: Node) => !isFile(node) && node.edges.length > graph.files.length / 2;
  const endsOf = (edge: Edge) => nodes.filter(({ edges }) => edges.includes(edge)) as [Node, Node];
  const curve = (edge: Edge) => {
    const [left, right] = endsOf(edge);
    const from = left.x + left.width;
    const middle = (from + right.x) / 2;
    const faint = isSweeping(left) || isSweeping(right) ? ' faint' : '';
    return html`<path class="${edge.kind}${faint}" d="M${from} ${left.y}C${middle} ${left.y} ${middle} ${right.y} ${right.x} ${right.y}"/>`;
  };
  const box = (node: Node) =>
    html`<rect x="${node.x}" y="${node.y - HALF_NODE}" width="${node.width}" height="${2 * HALF_NODE}" rx="${isFile(node) ? 4 : HALF_NODE}"/>`;
  const nodeView = (node: Node) => {
    const { name, x, y, width, edges } = node;
    const said = edges.map(({ party, kind, file }) =>
      isFile(node) ? `${party} ${kind}` : `${kind} ${file}`,
    );
    const neighbours = edges.flatMap(endsOf).filter((other) => other !== node);
    const label = shortened(name.replace(/\.json$/, ''), Math.floor(width / layout.letter));
    return html`<g class="node ${isFile(node) ? 'file' : 'party'}" tabindex="0" role="img" aria-label="${name}: ${said.join(', ')}">
<g class="lit">${edges.map(curve)}${neighbours.map(box)}</g>${box(node)}<text x="${x + width / 2}" y="${y}">${label}</text></g>`;
  };
  const titles = [layout.files, ...layout.parties].map(
    ({ title, x, width }) => html`<text class="title" x="${x + width / 2}" y="12">${title}</text>`,
  );
  return html`<svg class="graph ${layout.name}" viewBox="0 0 ${layout.width} ${height}" role="group" aria-label="Who writes and reads each state file">
${titles}<g class="edges">${graph.edges.map(curve)}</g>${nodes.map(nodeView)}</svg>`;
}
