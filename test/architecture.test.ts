import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import t from 'tap';

import { parse } from 'yaml';
import { contractPage } from '../scripts/docs/contract-page.ts';
import { WHATEVER_IS_DUE } from '../skills/_kit/skill.ts';
import { SKILLS } from '../skills/index.ts';
import { ROOT } from './support/processes.ts';

const LAYERS = ['scripts', 'skills', 'state', 'rules'];
const read = (file) => readFileSync(join(ROOT, file), 'utf8');

const sources = LAYERS.flatMap((layer) =>
  readdirSync(join(ROOT, layer), { recursive: true })
    .filter((name) => /\.[cm]?[tj]s$/.test(name))
    .map((name) => join(layer, name)),
);
const imports = sources.flatMap((from) =>
  [...read(from).matchAll(/\b(?:from |import |import\(|require\()'([^']+)'/g)].map(([, fileName]) => ({
    from,
    to: fileName.startsWith('.') ? relative(ROOT, join(ROOT, dirname(from), fileName)) : fileName,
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
