import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import t from 'tap';
import { makeFolder } from '../support/home.ts';
import { ROOT, startNode } from '../support/processes.ts';
import { buildWorker, REMOVALS } from '../tools/soak/builds.ts';
import { judgeYear } from '../tools/soak/oracle/year.ts';

t.test(
  'the short soak meets every target',
  { skip: process.platform !== 'linux' && 'needs /proc' },
  async (t) => {
    const tool = join(ROOT, 'test', 'tools', 'soak', 'main.ts');
    const { code, stdout, stderr } = await startNode(t, [tool, '--short']).ended;
    t.equal(code, 0, code === 0 ? 'it passes' : stdout + stderr);
    t.same(
      new Set(stdout.match(/^\S+(?= .* met$)/gm)),
      new Set(['year', 'signals', 'disk', 'damage', 'editor', 'upgrade', 'no-fence', 'no-keys']),
    );
  },
);

t.test('the oracle shares no code with Daybell, even by way of another file', async (t) => {
  const folder = join(ROOT, 'test', 'tools', 'soak', 'oracle');
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: readdirSync(folder).map((name) => relative(ROOT, join(folder, name))),
    bundle: true,
    packages: 'external',
    platform: 'node',
    metafile: true,
    outdir: 'unused',
    write: false,
  });
  const outside = Object.keys(metafile.inputs).filter((path) => !path.startsWith('test/tools/soak/'));
  t.same(outside.sort(), ['test/tools/bench/random.ts', 'test/tools/stand-ins/fixture.ts']);
});

t.test('the oracle sees each kind of miss', async (t) => {
  const at = (time) => Date.parse(`2027-01-04T${time}Z`);
  const [from, to] = [at('00:00'), at('24:00')];
  const plan = {
    ...{ from, to, stays: [{ zone: 'Asia/Kolkata', from, to }], errands: [], releases: [], merges: [] },
    meetings: [{ name: 'Meeting-1000', at: at('03:05') }],
    ticks: ['02:00', '02:30', '03:00'].map((time) => ({ at: at(time), clock: at(time), down: {} })),
  };
  const letter = (skill, text, time) => ({
    id: skill + time,
    skill,
    text,
    created_at: new Date(at(time)).toISOString(),
  });
  const brief = (time) => letter('morning-brief', 'Monday 4 January 2027', time);
  const reminder = letter('check-calendar', 'Reminder: Meeting-1000', '03:00');
  const taken = (it) => ({ ...it, at: Date.parse(it.created_at), acknowledged: true });
  const missesOf = (inbox, receipts = inbox.map(taken)) =>
    judgeYear(plan, inbox, receipts).flatMap(({ name, misses }) => (misses.length > 0 ? name : []));

  const right = [brief('02:30'), reminder];
  t.same(missesOf(right), []);
  t.same(missesOf([reminder]), ['Briefs missed']);
  t.same(missesOf([brief('03:00'), ...right]), ['Briefs doubled']);
  t.same(missesOf([brief('03:00'), reminder]), ['Briefs later than their first chance']);
  t.same(missesOf([brief('02:00'), reminder]), ['Briefs outside 08:00–18:00 of their day']);
  t.same(missesOf([brief('02:30')]), ['Reminders and news lost']);
  t.same(missesOf([...right, { ...reminder, id: 'again' }]), ['Reminders and news doubled']);
  t.same(missesOf(right, [taken(reminder)]), ['Messages lost on the channel']);
  t.same(missesOf(right, [...right, reminder].map(taken)), ['Messages repeated once acknowledged']);
  t.same(
    missesOf(
      right,
      right.map((it) => ({ ...taken(it), at: at('03:00') })),
    ),
    ['Messages later than their first chance'],
  );
  t.same(missesOf(right, [...right, brief('03:00')].map(taken)), ['Messages that the inbox lacks']);
});

t.test('the oracle wants again what a fast clock sent, and nothing twice after a slow one', async (t) => {
  const at = (time) => Date.parse(`2027-01-04T${time}Z`);
  const [from, to] = [at('00:00'), at('24:00')];
  const missesOf = (clocks, sentAt) => {
    const ticks = ['00:00', '01:00', '02:00', '03:00'].map((time) => ({
      at: at(time),
      clock: clocks[time] ?? at(time),
      down: {},
    }));
    const errands = [{ name: 'Errand', at: at(clocks['01:00'] ? '03:00' : '01:00') }];
    const stays = [{ zone: 'UTC', from, to }];
    const plan = { from, to, stays, ticks, errands, meetings: [], releases: [], merges: [] };
    const inbox = sentAt.map((time) => ({
      id: time,
      skill: 'reminders',
      text: 'Reminder: Errand',
      created_at: new Date(at(time)).toISOString(),
    }));
    return judgeYear(plan, inbox, []).flatMap(({ name, misses }) =>
      name.startsWith('Reminders') && misses.length > 0 ? name : [],
    );
  };
  const fast = { '01:00': at('06:00') };
  t.same(missesOf(fast, ['06:00']), ['Reminders and news lost']);
  t.same(missesOf(fast, ['06:00', '03:00']), []);
  t.same(missesOf({ '02:00': 7000 }, ['01:00', '03:00']), ['Reminders and news doubled']);
  t.same(missesOf({}, ['02:00']), ['Reminders later than their first chance']);
});

t.test('a build fails if the safeguard that it should take out is not there', async (t) => {
  const removal = { ...REMOVALS.fence, find: 'no such code' };
  await t.rejects(buildWorker(makeFolder(t).path, removal), /transaction\.ts does not hold "no such code"/);
});
