import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import t from 'tap';

import { parse } from 'yaml';
import { commandsFor } from '../scripts/cli/commands.ts';
import { firstWord } from '../scripts/commands/load.ts';
import { toolsByName } from '../scripts/gate/commands.ts';
import { SKILLS } from '../scripts/runner/built-in.ts';
import { WHATEVER_IS_DUE } from '../skills/_kit/manifest.ts';
import { ROOT } from './support/processes.ts';
import { contractPage } from './tools/docs/contract-page.ts';

const LAYERS = ['scripts', 'skills', 'state', 'rules'];
const read = (file) => readFileSync(join(ROOT, file), 'utf8');

const sources = LAYERS.flatMap((layer) =>
  readdirSync(join(ROOT, layer), { recursive: true })
    .filter((name) => /\.[cm]?[tj]s$/.test(name))
    .map((name) => join(layer, name)),
);
const IMPORT =
  /(?:^(?:import|export) (type )?[^;']*?(?:from )?|\b(?:import|require)\()'([^']+)'(?=[;)]| with)/gm;
const imports = sources.flatMap((from) =>
  [...read(from).matchAll(IMPORT)]
    .filter(([text]) => /^import|from '|^require/.test(text))
    .map(([, onlyTypes, name]) => ({
      from,
      to: name.startsWith('.') ? relative(ROOT, join(ROOT, dirname(from), name)) : name,
      onlyTypes: Boolean(onlyTypes),
    })),
);
const layerOf = (path) => LAYERS.indexOf(path.split('/')[0]);
const skillOf = (path) => /^skills\/([^/]+)\//.exec(path)?.[1];

t.test('imports run one way: scripts → skills → state → rules', async (t) => {
  t.ok(imports.filter(({ to }) => layerOf(to) >= 0).length > 300, 'the imports were found');
  t.same(
    imports.filter(({ from, to }) => layerOf(to) >= 0 && layerOf(to) < layerOf(from)),
    [],
  );
  t.same(
    imports.filter(({ to }) => to.startsWith('test/')),
    [],
  );
});

t.test('a skill imports no other skill, and reaches state only through its context', async (t) => {
  const ofSkills = imports.filter(({ from }) => skillOf(from));
  t.same(
    ofSkills.filter(
      ({ from, to }) => to.startsWith('skills/') && ![skillOf(from), '_kit'].includes(skillOf(to)),
    ),
    [],
  );
  t.same(
    ofSkills.filter(({ to }) => to === 'state/store.ts'),
    [],
  );
});

const CORE = [
  'heartbeat',
  'tz-sync',
  'check-calendar',
  'morning-brief',
  'nightly-housekeeping',
  'deliver',
  'backup',
];
const OPTIONAL = SKILLS.map(({ name }) => name).filter((name) => !CORE.includes(name));

t.test('an optional skill is its folder and one line', async (t) => {
  const index = read('skills/index.ts').split('\n');
  for (const name of OPTIONAL) {
    const outsiders = sources.filter((file) => skillOf(file) !== name && file !== 'skills/index.ts');
    const importers = imports.filter(({ from, to }) => skillOf(to) === name && outsiders.includes(from));
    const asString = new RegExp(`(['"\`])${name}\\1`);
    t.same([importers, outsiders.filter((file) => asString.test(read(file)))], [[], []], name);
    t.equal(index.filter((line) => line.includes(`/${name}/`)).length, 1);
  }
});

/** The things that can reach themselves by these steps. */
function inCircles(steps) {
  const next = Map.groupBy(
    steps.filter(([from, to]) => from !== to),
    ([from]) => from,
  );
  return [...next.keys()].filter((start) => {
    const reached = new Set(next.get(start).map(([, to]) => to));
    for (const one of reached) for (const [, to] of next.get(one) ?? []) reached.add(to);
    return reached.has(start);
  });
}

t.test('no files, and no folders of scripts/, import each other in a circle', async (t) => {
  t.same(
    inCircles([
      [1, 2],
      [2, 3],
      [3, 2],
    ]),
    [2, 3],
    'a circle would be found',
  );
  // A skill's code takes its types from the manifest that loads it. Those imports are gone when it runs.
  t.same(inCircles(imports.filter(({ onlyTypes }) => !onlyTypes).map(({ from, to }) => [from, to])), []);
  const folderOf = (path) => path.split('/', 2).join('/');
  const ofScripts = imports.filter(({ to }) => to.startsWith('scripts/'));
  t.same(inCircles(ofScripts.map(({ from, to }) => [folderOf(from), folderOf(to)])), []);
});

t.test(
  'a manifest lists the first word of each of its commands, and no word or tool is taken twice',
  async (t) => {
    const declared = [];
    for (const { name, commands = {} } of SKILLS) {
      const files = await Promise.all(Object.values(commands).map((load) => load()));
      const own = [...new Set(files)].flatMap((file) => file.default);
      t.same([...new Set(own.map(firstWord))], Object.keys(commands), name);
      declared.push(...own);
    }
    const typable = await commandsFor();
    const tools = [...(await toolsByName()).values()].map(({ command }) => command);
    const found = [...typable, ...tools].map(({ usage }) => usage);
    t.same(
      declared.filter(({ usage }) => !found.includes(usage)),
      [],
    );
    t.same(
      declared.filter(({ tool, usage }) => tool && !tools.some((other) => other.usage === usage)),
      [],
    );
  },
);

t.test('rules do no I/O, and neither rules nor skills read the clock', async (t) => {
  const allowed = /^(rules\/|luxon$|node-cron$|fastest-levenshtein$)/;
  t.same(
    imports.filter(({ from, to }) => from.startsWith('rules/') && !allowed.test(to)),
    [],
  );
  const clock = /Date\.now|new Date\(\)|DateTime\.(now|local)\(|performance\.now|hrtime/;
  t.same(
    sources.filter((file) => /^(rules|skills)\//.test(file) && clock.test(read(file))),
    [],
  );
});

t.test('every skill has a folder with a valid SKILL.md, and refers only to skills that exist', async (t) => {
  const names = SKILLS.map(({ name }) => name);
  t.same(
    readdirSync(join(ROOT, 'skills'))
      .filter((name) => !/^_|\.ts$/.test(name))
      .sort(),
    names.toSorted(),
  );
  for (const [index, { name, chain = [], thenChain = [], after = [] }] of SKILLS.entries()) {
    const { description, ...rest } = parse(read(`skills/${name}/SKILL.md`).split('---')[1]);
    t.same(rest, { name, license: 'MIT' });
    t.ok(description.length > 0 && description.length <= 1024);
    t.ok([...chain, ...thenChain].every((step) => step === WHATEVER_IS_DUE || names.includes(step)));
    t.ok(
      after.every((other) => names.slice(0, index).includes(other)),
      'it is listed after those it waits for',
    );
  }
});

t.test('the contract in the docs is the one in the code (npm run docs rewrites it)', async (t) => {
  t.equal(read('docs/state-contract.md'), contractPage());
});
