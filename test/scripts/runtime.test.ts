// What Daybell asks of Node and of its libraries.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import t from 'tap';
import manifest from '../../package.json' with { type: 'json' };
import { PROGRAM } from '../../scripts/build/program.ts';
import { commandsFor } from '../../scripts/cli/commands.ts';
import { answerWith, serve } from '../support/calendars.ts';
import { makeFolder, makeHome } from '../support/home.ts';
import { DAYBELL, ROOT, RUNTIME_WARNING, startCommand, startNode } from '../support/processes.ts';

const libraries = [
  ...new Set(
    readFileSync(join(ROOT, 'dist', 'bundle.cjs'), 'utf8')
      .matchAll(/\brequire\("([^".][^"]*)"\)/g)
      .map(([, name]) => name)
      .filter((name) => !isBuiltin(name)),
  ),
];

t.test('no command prints a runtime warning', async (t) => {
  const { url } = await serve(t, answerWith(404));
  const home = makeHome(t, {
    config: `github: { base_url: "${url}" }\ncheck-watchlist: { base_url: "${url}" }`,
  });
  const user = makeFolder(t, { '.daybell/.keep': '' });
  // These run until they are stopped, or change the machine. Their own tests fail on a warning too.
  const tried = (await commandsFor()).filter(
    ({ usage }) => !/^(start|chat|dashboard|service (un)?install)$/.test(usage),
  );
  t.equal((await commandsFor()).length - tried.length, 5);
  const variables = { HOME: user.path, NODE: process.execPath, DAYBELL, TRIAL: home.path };
  for (const { usage, example = usage } of [...tried, { example: 'run water-plants' }]) {
    const line = `cd && "$NODE" "$DAYBELL" ${example} --home "$TRIAL"`;
    const { stderr } = await startCommand(['sh', '-c', line], variables).ended;
    t.notMatch(stderr, RUNTIME_WARNING, example);
  }
});

t.test('each library that is loaded when needed is a dependency, and loads in silence', async (t) => {
  const packages = libraries.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
  t.ok(packages.includes('imapflow'), 'they were found');
  t.same(
    packages.filter((name) => !(name in manifest.dependencies)),
    [],
  );
  const script = `${JSON.stringify(libraries)}.map(require('node:module').createRequire(process.argv[1]))`;
  t.match(await startNode(t, ['-e', script, DAYBELL]).ended, { code: 0, stderr: /^$/ });
});

t.test('status and an idle tick load no library from outside the bundle', async (t) => {
  const home = makeHome(t, {
    files: { 'list.cjs': `process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));` },
  });
  const where = ['--home', home.path, '--now', '2027-01-04T06:00Z'];
  await startNode(t, [DAYBELL, 'tick', ...where]).ended;
  for (const command of ['status', 'tick']) {
    const { stderr } = await startNode(t, ['-r', home.file('list.cjs'), DAYBELL, command, ...where]).ended;
    t.strictSame(stderr.trim().split('\n'), [home.file('list.cjs'), DAYBELL], command);
  }
});

t.test('an older Node gets one sentence', async (t) => {
  const folder = makeFolder(t, {
    'old.cjs': `Object.defineProperty(process.versions, 'node', { value: '24.16.0' });`,
  });
  for (const entry of [DAYBELL, join(ROOT, 'scripts', 'build', 'set-up.js')])
    t.match(await startNode(t, ['-r', folder.file('old.cjs'), entry, 'status']).ended, {
      code: 1,
      stdout: /^$/,
      stderr: /^Daybell needs Node 26 or newer, but this is 24\.16\.0[^\n]*\n$/,
    });
});

t.test('zod’s translations stay out of the bundle, where every command would set them up', async (t) => {
  const { metafile } = await build({ ...PROGRAM, metafile: true, write: false });
  const [{ inputs }] = Object.values(metafile.outputs);
  const shipped = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  t.ok(shipped.some((path) => path.includes('/zod/')));
  t.same(
    shipped.filter((path) => /\/zod\/.*locales\/(?!index)/.test(path)),
    [],
  );
});
