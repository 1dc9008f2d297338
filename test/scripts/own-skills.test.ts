// The owner's skills, through the built command: loading them is the point.
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import * as api from '../../skills/_kit/published.ts';
import { makeFolder, makeHome } from '../support/home.ts';
import { cliFor, DAYBELL, isGone, ROOT, startNode, until } from '../support/processes.ts';
import { serveOnLoopback } from '../tools/stand-ins/fixture.ts';

// The others run while one waits out the limit on loading.
t.jobs = 2;

const MANUAL = readFileSync(join(ROOT, 'docs', 'writing-a-skill.md'), 'utf8');
const block = (language) => MANUAL.split(`\`\`\`${language}\n`)[1].split('```')[0];

function open(t, { skills = {}, ...options } = {}) {
  const home = makeHome(t, options);
  const write = (name, source) => home.write(`skills/${name}/skill.mjs`, source);
  for (const [name, source] of Object.entries(skills)) write(name, source);
  const { run, json } = cliFor(home);
  const tick = async (now) => {
    const { stdout, stderr } = await run('tick', '--json', '--now', now);
    const { ran, delivered } = JSON.parse(stdout);
    return { ran, stderr, texts: (skill) => delivered.filter((m) => m.skill === skill).map((m) => m.text) };
  };
  return { home, write, run, json, tick };
}

/** A skill whose body is on line 4. */
const skill = (name, body, manifest = `schedule: { at: '06:00' }`) =>
  `import * as d from 'daybell';
const file = d.defineFile({ name: 'outbox.json', holds: 'x', version: 1, schema: d.z.object({ n: d.z.number() }), empty: { n: 0 } });
export const manifest = d.defineSkill({ name: '${name}', ${manifest} });
export async function run({ send, state, secrets }) { ${body}; return { summary: 'done', data: {} }; }`;

t.test('the tutorial works as written', async (t) => {
  const { home, write, run, json, tick } = open(t, { zone: 'America/Chicago' });
  const [create, tryOut] = block('sh')
    .trim()
    .split('\n')
    .map((line) => line.split(' ').slice(1));
  t.match(await run(...create), { code: 0, stdout: home.file('skills/plants/skill.mjs') });
  t.equal(
    (await run(...tryOut)).stdout,
    'Hello from plants. This is run 1.\n\nFor the next brief:\nplants: Hello from plants. This is run 1.\n',
  );
  t.match(await run(...create), { code: 2, stderr: /taken by your skill/ });

  write('plants', block('js'));
  const before = home.snapshot();
  t.equal((await run(...tryOut)).stdout, block('text'));
  t.same(home.snapshot(), before, 'reading changes nothing');

  await run('tz', 'set', 'America/Denver');
  const monday = await tick('2027-01-11T15:00:00Z');
  t.same(monday.texts('plants'), ['Ada has the next turn to water the plants.']);
  t.match(
    monday.texts('morning-brief')[0],
    '\nPlants\n• Ada has the next turn to water the plants.',
    'caught up first',
  );
  const [, , , next] = (await json('why', 'plants', '--now', '2027-01-11T15:01:00Z')).explanation.split(
    /\n|\. /,
  );
  t.equal(next, 'It runs only once, even if the zone changes.');

  home.write('state/skills/plants/rota.json', '{"tu');
  const repaired = await tick('2027-01-11T15:15:00Z');
  t.match(repaired.texts('heartbeat'), [
    /skills\/plants\/rota.json was damaged. Its last good version was restored/,
  ]);
  t.same(
    (await tick('2027-01-14T13:30:00Z')).texts('plants'),
    ['Ben has the next turn to water the plants.'],
    'on home time',
  );
  t.match(await json('activity', '--skill', 'plants'), [
    { occurrence: '2027-01-11T07:30', outcome: 'ok' },
    { occurrence: '2027-01-14T07:30', outcome: 'ok' },
  ]);
});

t.test('the manual lists every export', async (t) => {
  const listed = MANUAL.split("## What `'daybell'` exports")[1].split('\n## ')[0];
  t.same(
    Object.keys(api).filter((name) => !new RegExp(`\`${name}[\`(]`).test(listed)),
    [],
  );
});

t.test('each broken skill is reported once, and harms no other', async (t) => {
  const unloadable = {
    syntax: ['\n\nconst = 1;', /syntax\/skill.mjs, line 3: Unexpected token/],
    throws: ['import { z } from "daybell";\nz.number().default(0);', /throws\/skill.mjs, line 2: .*Zod Mini/],
    exits: ['process.exit(0);', /line 1: A skill must not call process.exit/],
    waits: ['await new Promise(() => {});', /took more than 10 seconds to load/],
    needs: ['import "left-pad";', /Cannot find package 'left-pad'.*npm install/],
    empty: ['', /needs both `export const manifest/],
    never: [
      skill('never', '', `schedule: { cron: '0 0 31 4 *' }`),
      /line 3: manifest.schedule.cron:.*never run/,
    ],
    grabs: [
      skill('grabs', '', 'writes: [d.wholeFile(d.addPending.file)]'),
      /line 3: manifest.writes.0: Only what Daybell exports/,
    ],
    deliver: [skill('deliver', ''), /taken by Daybell itself/],
    'My Skill': ['', /cannot name a skill/],
  };
  const failing = {
    junk: ['return 7', /run\(\) must return/],
    huge: [`await send({ key: 'k', text: 'x'.repeat(1e6) })`, /line 4: message.text: .*16000 characters/],
    flood: [
      `for (;;) try { await send({ key: 'k' + Math.random(), text: 'hi' }) } catch { await new Promise(setImmediate) }`,
      /at most 10 times/,
    ],
    mutates: [
      'await state.update(file, (value) => { value.n++ })',
      /must return the new value/,
      'owns: [file],',
    ],
    briefs: ['await d.queueForBrief(state, [{ id: "briefs:a" }])', /line 4: .*writes: \[addPending\]/],
    stray: ['await state.update(file, () => ({ n: 1 }))', /line 4: That file is not in the manifest/],
  };
  const good = `console.log('token', secrets.get('DAYBELL_X')); process.send?.('ready');
    state.update(file, ({ n }) => ({ n: n + 1 })); send({ key: 'k', text: '\\x1b[31mgood ' + secrets.get('DAYBELL_X') }); return`;
  const { home, write, json, tick } = open(t, {
    files: { 'secrets.env': 'DAYBELL_X=hunter22' },
    config: 'schedule: { good: "06:30", stray: "06:00" }',
    skills: {
      ...Object.fromEntries(Object.entries(unloadable).map(([name, [source]]) => [name, source])),
      ...Object.fromEntries(
        Object.entries(failing).map(([name, [body, , more = '']]) => [
          name,
          skill(name, body, `${more} schedule: { at: '06:00' }`),
        ]),
      ),
      good: skill('good', good, `schedule: { at: '23:00' }, owns: [file]`),
    },
  });
  // The heartbeat's second try at it would only add ten seconds.
  const ticking = tick('2027-01-04T07:00:00Z');
  await until('the skills are learned', () => existsSync(home.file('state/own-skills.json')));
  write('waits', '');
  const first = await ticking;
  t.same(first.texts('good'), ['good [secret]']);
  t.match(first.stderr, 'token [secret]');
  t.equal(home.json('state/skills/good/outbox.json').n, 1);
  t.equal(first.texts('flood').length, 10);

  const told = first.texts('heartbeat').map((text) => text.split('\n')[0]);
  t.equal(told.length, Object.keys({ ...unloadable, ...failing }).length);
  const listed = await json('skill', 'list');
  for (const [name, [, reason]] of Object.entries(unloadable)) {
    t.match(
      told.find((text) => text.startsWith(`Your skill ${name} cannot run.`)),
      reason,
      name,
    );
    if (name !== 'waits') t.match(listed.findLast((row) => row.name === name).problem, reason, name);
  }
  for (const [name, [, reason]] of Object.entries(failing))
    t.match(
      told.find((text) => text.startsWith(`${name} failed`)),
      reason,
      name,
    );
  t.same((await tick('2027-01-04T07:05:00Z')).ran, [], 'none is tried again, or told again');

  rmSync(home.file('skills'), { recursive: true });
  const gone = await tick('2027-01-04T07:15:00Z');
  t.equal(gone.texts('heartbeat').filter((text) => /^Cleared: .* no longer/.test(text)).length, told.length);
  t.same(home.json('state/health.json').problems, []);
});

t.test('code is loaded again only when it changes, wherever Daybell is installed', async (t) => {
  const noting = `import { appendFileSync } from 'node:fs'; import { at } from './time.mjs';
    appendFileSync(new URL('loads.txt', import.meta.url), '.');\n${skill('noting', '', 'schedule: { at }')}`;
  const { home, run } = open(t, { skills: { noting } });
  const moved = makeFolder(t);
  cpSync(join(ROOT, 'dist'), moved.file('dist'), {
    recursive: true,
    filter: (path) => !/\.cache|types/.test(path),
  });
  symlinkSync(join(ROOT, 'node_modules'), moved.file('node_modules'));
  const schedule = async () => {
    const { stdout } = await startNode(t, [
      moved.file('dist/daybell.cjs'),
      'skill',
      '--json',
      '--home',
      home.path,
    ]).ended;
    return [JSON.parse(stdout).at(-1).schedule, home.read('skills/noting/loads.txt')];
  };
  home.write('skills/noting/time.mjs', 'export const at = "9pm";');
  await run('task', 'add', 'anything');
  t.same(await schedule(), ['daily at 21:00', '.']);
  home.write('skills/noting/time.mjs', 'export const at = "10pm";');
  t.same(await schedule(), ['daily at 22:00', '..']);
});

t.test('nothing outlives its time limit, or the runner', async (t) => {
  const { home, write, run } = open(t, {
    config: `commands: [{ name: hangs, at: "06:00", time_limit: 4s, run: "(trap '' TERM; exec sleep 60) & echo $! > pid; wait" }]`,
  });
  t.match(await run('run', 'hangs'), { code: 1, stderr: /stopped at its time limit of 4 seconds/ });
  await until('its child is gone', () => isGone(home.read('pid')));

  write(
    'spins',
    `(await import('node:fs')).writeFileSync('${home.file('spinner')}', String(process.pid)); for (;;);`,
  );
  const status = startNode(t, [DAYBELL, 'status', '--home', home.path]);
  await until('it spins', () => existsSync(home.file('spinner')) && home.read('spinner'));
  status.child.kill('SIGKILL');
  await t.resolves(until('it is gone', () => isGone(home.read('spinner'))));
});

t.test(
  'a result needs no summary, a failed fetch names its cause, and "~" is the user’s folder',
  async (t) => {
    const { url, close } = await serveOnLoopback(() => {});
    await close();
    const { run } = open(t, {
      config: 'commands: [{ name: where, run: [echo, ~/a, a~/b], at: "07:00" }]',
      skills: { quiet: skill('quiet', `return { summary: '' }`), web: skill('web', `await fetch('${url}')`) },
    });
    t.match(await run('run', 'quiet'), { code: 0, stdout: 'Done.' });
    t.match(await run('run', 'web'), { code: 1, stderr: 'fetch failed (ECONNREFUSED)' });
    t.match((await run('run', 'where')).stdout, /^\/.*a a~\/b$/m);
  },
);
