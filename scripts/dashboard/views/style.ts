const LIGHT = `
  --page: #f6f4ef; --card: #ffffff; --ink: #1f2328; --quiet: #5d636b; --rule: #e6e2d9; --edge: #85898f;
  --today: #fdf6e7; --good: #1a7348; --warn: #955800; --bad: #b92b27; --link: #1f5bb5; --brand: #c77700;`;
const DARK = `
  --page: #121417; --card: #1b1e23; --ink: #e9e7e2; --quiet: #a3a9b2; --rule: #2e323a; --edge: #7b828c;
  --today: #28261f; --good: #62c993; --warn: #eeb454; --bad: #ff8d85; --link: #8db8ff; --brand: #eeb454;`;

const PAGE = `
:root { color-scheme: light dark; ${LIGHT} }
@media (prefers-color-scheme: dark) { :root { ${DARK} } }
* { box-sizing: border-box; margin: 0; }
body {
  max-width: 73rem; margin: auto; padding: 0 1.5rem 4rem; background: var(--page); color: var(--ink);
  font: .9375rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
main, .column { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1.25rem; align-content: start; }
h1 { font-size: clamp(1.5rem, 1.1rem + 1.8vw, 2.25rem); line-height: 1.2; letter-spacing: -.025em; }
h1, h2, h3, b { font-weight: 600; }
h2 { font-size: 1.0625rem; letter-spacing: -.01em; }
h3 { font-size: 1em; }
ul, ol { padding: 0; list-style: none; }
a { color: var(--link); text-underline-offset: .2em; }
small, .quiet { color: var(--quiet); font-size: .8125rem; }
code { display: inline-block; font: .9em ui-monospace, monospace; }
code.long { display: inline; }
button, select { font: inherit; color: inherit; }
button, select, summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
.lines { white-space: pre-line; }
.unseen, .skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.skip { position: absolute; top: 1.25rem; left: 50%; padding: 0 .5rem; translate: -50%; background: var(--card); }

.mark {
  flex: none; width: 1.375rem; height: 1.375rem; color: var(--quiet);
  fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round;
}
.on-time, .ran { color: var(--good); }
.late, .warning { color: var(--warn); }
.missed, .failed { color: var(--bad); }
.due, .running, .zone { color: var(--link); }
.planned { color: var(--edge); }
.bell { color: var(--brand); }

.top { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem 2rem; padding: 1.25rem 0; }
.brand { display: flex; align-items: center; gap: .4rem; font-size: 1.0625rem; font-weight: 600; }
.top nav { display: flex; gap: 1.25rem; }
.top nav a { padding: .25rem 0; color: var(--quiet); text-decoration: none; }
.top nav a:hover { color: var(--ink); }
.top nav [aria-current=page] { color: var(--ink); box-shadow: 0 2px var(--brand); }
.top > p { margin-left: auto; }

.verdict { display: grid; grid-template-columns: minmax(0, 1fr) 24.5rem; gap: 1.5rem 3rem; padding: 1.25rem 0 1rem; }
.answer { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: .5rem 1rem; align-content: start; }
.answer > .mark { width: 2.625rem; height: 2.625rem; stroke-width: 1.7; }
.answer > :not(.mark) { grid-column: 2; }
.answer h1 { align-self: center; }
.answer > p, .intro p { max-width: 44rem; color: var(--quiet); font-size: 1.0625rem; }
.intro { display: grid; gap: .5rem; padding: 1.25rem 0 1rem; }
.concerns { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: .5rem; }
.concerns a {
  display: flex; align-items: center; gap: .4rem; padding: .3rem .8rem .3rem .6rem; border: 1px solid var(--rule);
  border-radius: 1.1rem; background: var(--card); color: inherit; font-size: .875rem; text-decoration: none;
}
.concerns a:hover { border-color: var(--edge); }
.concerns .mark, .key .mark { width: 1rem; height: 1rem; }
.next h2, .card > h3 { color: var(--quiet); font-size: .75rem; letter-spacing: .06em; text-transform: uppercase; }
.next li { display: grid; grid-template-columns: 8.75rem minmax(0, 1fr); gap: .5rem; padding: .4rem 0; }
.next li + li { border-top: 1px solid var(--rule); }
.next time { color: var(--quiet); font-variant-numeric: tabular-nums; }

.notice, .stale { display: flex; gap: .6rem; padding: .75rem 1rem; border: 1px solid var(--edge); border-radius: .75rem; background: var(--card); }
.notice { margin-top: .75rem; }
.notice:focus { outline: 0; }
.card > form { margin-top: .75rem; }
.stale { position: fixed; inset: auto 1rem 1rem; width: fit-content; margin: auto; visibility: hidden; animation: appear 0s 900s forwards; }
@keyframes appear { to { visibility: visible; } }

.columns { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); gap: 1.25rem; }
.card { position: relative; padding: 1.25rem 1.5rem; border: 1px solid var(--rule); border-radius: .875rem; background: var(--card); }
.card > h2 { margin-bottom: .5rem; }
.card > h3 { margin-top: 1rem; }
.calm { display: flex; gap: .6rem; padding: .25rem 0; color: var(--quiet); }
.waiting:not(:last-child) { display: none; }
.item { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: .5rem .6rem; align-items: start; padding: .7rem 0; }
.item:last-child { padding-bottom: .2rem; }
.item + .item, .files li + li, .message + .message { border-top: 1px solid var(--rule); }
.actions, form { display: flex; flex-wrap: wrap; gap: .5rem; }
.actions.below { grid-column: 2 / -1; }
form button, select { min-height: 2rem; padding: 0 .8rem; border: 1px solid var(--edge); border-radius: .5rem; background: var(--card); font-size: .875rem; }
form button { font-weight: 500; }
form button:hover { background: var(--page); }
form .primary, form .primary:hover { border-color: var(--ink); background: var(--ink); color: var(--card); }
.message { display: flex; justify-content: space-between; gap: 1rem; padding: .4rem 0; }
.message span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.message small { flex: none; }
.brief > * { margin-top: 1rem; }
.brief h3 { margin-bottom: .15rem; }
.brief li { padding: .1rem 0; }
.brief .point { margin-left: 1.1rem; list-style: disc; }
.brief .point::marker { color: var(--edge); }
.brief .event { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: .6rem; }
.brief .event > :first-child { color: var(--quiet); font-variant-numeric: tabular-nums; }
.key { display: flex; flex-wrap: wrap; gap: .25rem 1rem; position: absolute; top: 1.45rem; right: 1.5rem; color: var(--quiet); font-size: .8125rem; }
.key li { display: flex; align-items: center; gap: .3rem; }`;

const TIMELINE = `
.grid { margin-top: 1rem; }
.line { display: grid; grid-template-columns: 12rem repeat(15, minmax(0, 1fr)); }
.line + .line, .grid details, summary + .line { border-top: 1px solid var(--rule); }
.label { display: grid; align-content: center; padding: .5rem .5rem .5rem 0; line-height: 1.35; }
.label b { font-size: .875rem; font-weight: 500; }
.day { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); }
.today { background: var(--today); }
.line:not(.dates) .moved::before { content: ''; position: absolute; inset: 0 auto 0 0; border-left: 1px dashed var(--link); }
.dates { position: sticky; top: 0; z-index: 2; background: var(--card); }
.dates .day { justify-items: center; padding: .4rem 0; border-radius: .5rem .5rem 0 0; line-height: 1.3; white-space: nowrap; }
.dates time { width: 1.5rem; border-radius: 1rem; font-size: .875rem; line-height: 1.5rem; text-align: center; }
[aria-current=date] { background: var(--ink); color: var(--card); font-weight: 600; }
.day > button { display: flex; flex-direction: column; align-items: center; gap: .15rem; padding: .6rem 0 .4rem; border: 0; border-radius: .4rem; background: none; outline-offset: -2px; scroll-margin-top: 4rem; }
.day > button:hover, .day:has(:popover-open) > button { background: var(--page); }
.day > button small { font-size: .6875rem; font-variant-numeric: tabular-nums; white-space: nowrap; }
.band { width: 100%; height: 22px; shape-rendering: crispEdges; }
.band line { stroke: currentColor; stroke-width: 2; }
.band .on-time { stroke-width: 10; }
.band .failed { stroke-width: 22; }
.band .missed { color: var(--warn); }
.band .planned { stroke-dasharray: 2 4; }
summary { padding: .7rem 0 0; color: var(--quiet); font-size: .875rem; }
.grid [open] summary { padding-bottom: .7rem; }
.reason {
  width: 21rem; max-width: calc(100vw - 1.5rem); max-height: 70vh; margin: auto; padding: 1rem 1.1rem;
  border: 1px solid var(--edge); border-radius: .75rem; background: var(--card); color: inherit; box-shadow: 0 .5rem 2rem #0003;
}
.reason h3 { display: flex; align-items: center; gap: .5rem; }
.reason p { margin-top: .4rem; }
@supports (position-area: bottom) {
  @media (min-width: 48.01rem) { .reason { inset: auto; margin: .25rem; position-area: bottom; position-try-fallbacks: flip-block; } }
}`;

const GRAPH = `
.graph { display: block; width: 100%; margin-top: 1.25rem; font-size: 13px; }
.graph.narrow { display: none; max-width: 30rem; margin-inline: auto; font-size: 10.5px; }
.graph text { fill: var(--ink); text-anchor: middle; dominant-baseline: central; }
.graph .title { fill: var(--quiet); font-size: .92em; font-weight: 600; }
.sample { width: 28px; height: 12px; }
path.writes, path.reads { fill: none; stroke-width: 1.4; }
path.writes { stroke: var(--warn); }
path.reads { stroke: var(--link); stroke-dasharray: 5 3; }
.edges .faint { opacity: .22; stroke-width: 1; }
.graph:has(.node:hover, .node:focus) .edges { opacity: .13; }
.node { outline: 0; cursor: default; }
.node > rect { fill: none; stroke: var(--edge); pointer-events: all; }
.file > rect { fill: var(--edge); fill-opacity: .12; }
.lit { visibility: hidden; pointer-events: none; }
.lit path { stroke-width: 2.2; }
.lit rect { fill: none; stroke: var(--ink); stroke-width: 2; }
.node:hover .lit, .graph:not(:has(.node:hover)) .node:focus .lit { visibility: visible; }
.node:hover > rect, .node:focus > rect { fill: var(--ink); fill-opacity: 1; stroke: var(--ink); }
.node:hover text, .node:focus text { fill: var(--card); }
.files li { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: .5rem 2rem; padding: .8rem 0; }
.files dl { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr); gap: .15rem .5rem; align-content: start; font-size: .875rem; }
.files dt { color: var(--quiet); }`;

const SMALL_SCREENS = `
@media (max-width: 62rem) {
  .verdict, .columns, .files li { grid-template-columns: minmax(0, 1fr); }
  .key { position: static; }
  .line { grid-template-columns: repeat(15, minmax(0, 1fr)); }
  .label { display: block; grid-column: 1 / -1; padding-bottom: 0; }
  .dates .label { display: none; }
  .graph.wide { display: none; }
  .graph.narrow { display: block; }
}
@media (max-width: 48rem) {
  body { padding-inline: 1rem; }
  .top { justify-content: space-between; padding-bottom: 0; }
  .top > p { width: 100%; }
  .verdict { padding-bottom: 0; }
  .next li { grid-template-columns: 8rem minmax(0, 1fr); font-size: .875rem; }
  .answer { column-gap: .7rem; }
  .answer > .mark { width: 2rem; height: 2rem; }
  .answer > .lines, .answer > .concerns { grid-column: 1 / -1; font-size: 1rem; }
  .card { margin-inline: -1rem; padding: 1rem; border-inline: 0; border-radius: 0; }
  .grid { margin-inline: -1rem; overflow-x: clip; }
  .label, .grid summary { padding-left: 1rem; }
  .roomy, .skill .day small { display: none; }
  .zones .day small { position: relative; z-index: 1; }
  .zones.line .moved::before { display: none; }
  .day > button { padding: .6rem 0; }
  .day > button .mark { width: 1.125rem; height: 1.125rem; }
  .dates time { width: 1.375rem; font-size: .75rem; line-height: 1.375rem; }
  .reason { width: 100%; margin-bottom: .75rem; }
  form button, select { min-height: 2.75rem; }
  .graph.narrow { width: calc(100% + 1.25rem); margin-inline: max(-.625rem, 50% - 15rem); }
}`;

export const STYLE = PAGE + TIMELINE + GRAPH + SMALL_SCREENS;
