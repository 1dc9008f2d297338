import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import t from 'tap';
import * as z from 'zod/mini';
import { STATE_FILES } from '../../scripts/runner/built-in.ts';
import { listDamage } from '../../state/damage.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { Store } from '../../state/store.ts';
import { makeFolder } from '../support/home.ts';
import { buildFixture, startCommand, startNode, until } from '../support/processes.ts';

const counter = buildFixture(t, 'counter');
const countIn = (home) => home.json('state/counter.json').count;
const adding =
  (problem) =>
  ({ dismissed }) => ({ dismissed: [...dismissed, { problem, until: null }] });
const problemsIn = ({ dismissed }) => dismissed.map(({ problem }) => problem);

t.test('eight processes lose no update, and leave nothing behind', async (t) => {
  const home = makeFolder(t);
  const ends = await Promise.all(
    Array.from({ length: 8 }, () => startNode(t, [counter, home.path, '25']).ended),
  );
  t.same(
    ends.map(({ code }) => code),
    Array(8).fill(0),
  );
  t.equal(countIn(home), 200);
  t.same(Object.keys(home.snapshot()), ['state/counter.json', 'state/last-good/counter.json']);
  t.equal(statSync(home.file('state/counter.json')).mode & 0o777, 0o600);
});

t.test(
  'a holder is suspended past the stale time, another writes, the first resumes: both survive',
  async (t) => {
    const home = makeFolder(t);
    const first = startNode(t, [counter, home.path, '1', 'SIGSTOP']);
    await until('it holds the lock', () => first.output.stdout);
    await startNode(t, [counter, home.path, '5']).ended;
    t.equal(countIn(home), 5);
    first.child.kill('SIGCONT');
    t.match(await first.ended, { code: 0 });
    t.equal(countIn(home), 6);
  },
);

t.test('the lock of a killed holder is taken over by many waiters at once', async (t) => {
  const home = makeFolder(t);
  t.match(await startNode(t, [counter, home.path, '1', 'SIGKILL']).ended, { signal: 'SIGKILL' });
  await Promise.all(Array.from({ length: 6 }, () => startNode(t, [counter, home.path, '5']).ended));
  t.equal(countIn(home), 30);
});

t.test('a lock left under a clock set a year ahead is taken over', async (t) => {
  const home = makeFolder(t);
  mkdirSync(home.file('state/dismissals.json.lock'), { recursive: true });
  const nextYear = new Date(Date.now() + 365 * 86_400_000);
  utimesSync(home.file('state/dismissals.json.lock'), nextYear, nextYear);
  t.same(problemsIn((await new Store(home.path).update(dismissals, adding('a'))).after), ['a']);
});

const canMount = spawnSync('unshare', ['-rm', 'true']).status === 0;
t.test(
  'a disk that fills in the middle of a write leaves the old file intact, and fails clearly',
  { skip: !canMount && 'needs a mount namespace' },
  async (t) => {
    const script =
      'mount -t tmpfs -o size=64k tmpfs "$3" && "$@" && PADDING=200000 "$@"; cat "$3/state/counter.json"';
    const command = [
      'unshare',
      '-rm',
      'sh',
      '-c',
      script,
      'sh',
      process.execPath,
      counter,
      makeFolder(t).path,
      '1',
    ];
    const { stdout, stderr } = await startCommand(command).ended;
    t.match(stderr, 'the disk is full');
    t.equal(JSON.parse(stdout).count, 1);
  },
);

t.test('a damaged file is set aside whole and its last good version restored', async (t) => {
  for (const damage of [
    '',
    '{"schema_version": 1, "dismissed": [',
    'null',
    '[]',
    '{"dismissed": []}',
    '{"schema_version":1,"dismissed":3}',
  ]) {
    const home = makeFolder(t);
    await new Store(home.path).update(dismissals, adding('a'));
    await new Store(home.path).update(dismissals, adding('b'));
    home.write('state/dismissals.json', damage);

    const untouched = home.snapshot();
    t.same(problemsIn(await new Store(home.path, { preview: true }).read(dismissals)), ['a', 'b']);
    t.same(home.snapshot(), untouched, 'a preview repairs nothing');

    t.same(problemsIn(await new Store(home.path).read(dismissals)), ['a', 'b']);
    t.same(problemsIn(home.json('state/dismissals.json')), ['a', 'b']);
    t.same(Object.values(home.snapshot('state/damaged')), [damage]);
    t.match(listDamage(home.path), [{ file: 'dismissals.json', restored: true }]);
  }
});

t.test('a quick check finds a file that was cut short along with its copy', async (t) => {
  const home = makeFolder(t);
  await new Store(home.path).update(dismissals, adding('a'));
  const cut = home.read('state/dismissals.json').slice(0, -8);
  for (const folder of ['state', 'state/last-good']) home.write(`${folder}/dismissals.json`, cut);
  await new Store(home.path).verify(dismissals);
  t.match(listDamage(home.path), [{ file: 'dismissals.json', restored: false }]);
});

t.test('only a missing file means empty', async (t) => {
  const home = makeFolder(t, { 'state/dismissals.json': 'junk' });
  await new Store(home.path).read(dismissals);
  t.match(listDamage(home.path), [{ restored: false }], 'with no good copy, that is on record');
  rmSync(home.file('state/dismissals.json'));
  t.same(await new Store(home.path).read(dismissals), { dismissed: [] });
  mkdirSync(home.file('state/dismissals.json'));
  await t.rejects(new Store(home.path).read(dismissals), /is not a file/);
});

t.test('a file from a newer version is refused untouched', async (t) => {
  const home = makeFolder(t, { 'state/dismissals.json': '{"schema_version": 2, "other": true}' });
  const before = home.snapshot();
  await t.rejects(new Store(home.path).read(dismissals), /newer Daybell.*Upgrade/);
  await t.rejects(new Store(home.path).update(dismissals, adding('a')), /newer Daybell/);
  t.same(home.snapshot(), before);
});

t.test('a change that breaks the schema is not written', async (t) => {
  const home = makeFolder(t);
  await t.rejects(
    new Store(home.path).update(dismissals, () => ({ dismissed: 'no' })),
    /dismissals\.json.*dismissed/,
  );
  t.same(home.snapshot(), {});
});

t.test('a large file is trusted only while it is as it was written', async (t) => {
  const home = makeFolder(t);
  const dismissed = Array.from({ length: 500 }, (_, n) => ({ problem: `p${n}`, until: null }));
  await new Store(home.path).update(dismissals, () => ({ dismissed }));
  t.strictSame(await new Store(home.path).read(dismissals), { dismissed });

  home.write('state/dismissals.json', home.read('state/dismissals.json').replace('"p7"', '1234'));
  const store = new Store(home.path);
  t.strictSame([await store.read(dismissals), [...store.damaged]], [{ dismissed }, ['dismissals.json']]);
});

t.test(
  'no built-in schema fills in or converts anything, since a large file is read without it',
  async (t) => {
    const changesValues = ({ schema }) => JSON.stringify(z.toJSONSchema(schema)).includes('"default":');
    t.same(STATE_FILES.filter(changesValues), []);
  },
);
