import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { status } from '../support/commands.ts';
import { NOW, serve } from '../support/dashboard.ts';
import { makeFolder, makeHome } from '../support/home.ts';
import { cliFor, DAYBELL, processesUnder, ROOT, startNode, until } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';

async function startDaemon(t, home, program = DAYBELL) {
  // Just after the minute, so that no second pass overlaps the first.
  const now = NOW.replace(':00Z', ':01Z');
  const daemon = startNode(t, [program, 'start', '--home', home.path, '--now', now]);
  await until('it runs', () => daemon.output.stdout.includes('Daybell is running'));
  await until('its first pass ends', () => processesUnder(daemon.child.pid).length === 0);
  return daemon;
}

const statusOf = async (home) => (await cliFor(home).run('status', '--now', NOW)).stdout;

// Most of the time goes in waiting.
t.jobs = 3;

t.test('every view says at once that the daemon has stopped, even after SIGKILL', async (t) => {
  const home = makeHome(t);
  const cli = cliFor(home);
  const { get } = await serve(t, home);
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    const daemon = await startDaemon(t, home);
    t.match(await statusOf(home), /^Working\..*Problems: none/s);
    t.match((await get()).text, '<h1>Daybell is working');
    daemon.child.kill(signal);
    await daemon.ended;

    t.match(await statusOf(home), /^Stopped\..*morning-brief.*none while.*Problems: unknown/s, signal);
    const { text } = await get();
    t.match(text, /<h1>Stopped.*Nothing, until Daybell runs.*will not be until Daybell runs/s);
    t.notMatch(text, 'No open problems');
  }
  t.match(await cli.json('status', '--now', NOW), {
    running: false,
    problems_current: false,
    liveness: { state: 'stopped', will_run: false },
  });
  t.match((await cli.run('doctor', '--now', NOW)).stdout, /scheduler +Stopped/);
  t.match((await cli.run('remind', 'at 5pm call Sam', '--now', NOW)).stderr, /daemon has stopped/);

  await cli.run('tick', '--now', NOW);
  t.match(await statusOf(home), /^Working/, 'cron has taken over');
});

t.test('a daemon serves its own home, and not a copy of it', async (t) => {
  const [home, copy] = [makeHome(t), makeFolder(t)];
  const [first, second] = [await startDaemon(t, home), await startDaemon(t, home)];
  first.child.kill('SIGKILL');
  await first.ended;
  t.match(await statusOf(home), /^Working/, 'one of two is enough');
  cpSync(home.path, copy.path, { recursive: true });
  t.match(await statusOf(copy), /^Stopped/);
  second.child.kill('SIGTERM');
  await second.ended;
});

t.test('under cron, any run that is two minutes overdue ends "working"', async (t) => {
  const stateAt = async (home, at) => (await home.ask(status, {}, `2027-01-04T${at}Z`)).json.liveness;
  const home = makeWorld(t, { config: 'schedule: { morning-brief: "08:05" }' });
  t.match(await stateAt(home, '08:00'), { state: 'not-started', will_run: false });
  await home.tick('2027-01-04T08:00Z');
  t.match(await stateAt(home, '08:06'), { state: 'working' });
  t.match(await stateAt(home, '08:08'), {
    state: 'overdue',
    reason: /morning-brief has been due since.*08:05/,
  });

  await home.tick('2027-01-04T08:15Z');
  t.match(await stateAt(home, '08:31'), { state: 'working' });
  t.match(await stateAt(home, '08:33'), { state: 'overdue', reason: /heartbeat has been due/ });

  await cliFor(home).json('remind', 'at 08:20 call Sam', '--now', '2027-01-04T08:16Z');
  t.match(await stateAt(home, '08:23'), { state: 'overdue', reason: /a reminder is past its time/ });
  t.match(await stateAt(home, '07:00'), { state: 'unknown', reason: /clock/ });
});

t.test('a daemon that cannot work exits with 1, and says why there and in status', async (t) => {
  const mishaps = [
    [/Daybell is no longer at/, (copy) => rmSync(copy.file('dist'), { recursive: true })],
    [/Another version of Daybell/, (copy) => copy.write('dist/bundle.cjs', '// another build\n')],
    [
      /A pass could not start: it ended with exit code 3/,
      (copy) => copy.write('dist/daybell.cjs', 'process.exit(3)'),
    ],
  ];
  const suffer = async ([reason, mishap]) => {
    const [home, copy] = [makeHome(t), makeFolder(t)];
    cpSync(dirname(DAYBELL), copy.file('dist'), {
      recursive: true,
      filter: (path) => !path.includes('.cache'),
    });
    symlinkSync(join(ROOT, 'node_modules'), copy.file('node_modules'));
    const daemon = await startDaemon(t, home, copy.file('dist/daybell.cjs'));
    mishap(copy);
    // Saving the configuration wakes it before the next minute.
    home.configure('');
    t.match(await daemon.ended, { code: 1, stderr: new RegExp(`cannot work.*${reason.source}`) });
    t.match(await statusOf(home), new RegExp(`^Stopped.*${reason.source}`));
  };
  await Promise.all(mishaps.map(suffer));
});

t.test('a daemon outlives passes that start and then fail, and is not called working', async (t) => {
  const home = makeHome(t);
  const daemon = await startDaemon(t, home);
  const runs = home.read('state/runs.json');
  home.write('state/runs.json', '{ "schema_version": 99 }');
  home.configure('');
  await until('a pass fails', () => JSON.stringify(home.snapshot('state/daemons')).includes('pass failed'));
  home.write('state/runs.json', runs);
  t.match(await statusOf(home), /^Not working\. The daemon's last pass failed/);
  home.configure('');
  await until('it recovers', async () => /^Working/.test(await statusOf(home)));
  daemon.child.kill('SIGTERM');
  t.match(await daemon.ended, { code: 0 });
});
