import { mkdirSync, rmdirSync, rmSync, truncateSync } from 'node:fs';
import t from 'tap';
import { diskLevel } from '../../skills/heartbeat/machine-checks.ts';
import { answerWith, calendar, event, serve } from '../support/calendars.ts';
import { dismiss, pinZone, status } from '../support/commands.ts';
import { MINUTE, makeWorld, skillsWith } from '../support/world.ts';

const alerts = (world) => world.texts('heartbeat');
const openProblems = async (world) => (await world.ask(status, {})).json.problems.map(({ id }) => id);

function setLogSize(world, mib) {
  world.write('logs/cron.log', '');
  truncateSync(world.file('logs/cron.log'), mib * 2 ** 20);
}

function failing(name, fault) {
  return skillsWith(name, (context, run) =>
    fault.isOn ? Promise.reject(new Error('Out of ink.')) : run(context),
  );
}

t.test(
  '96 quiet heartbeats send nothing; a problem that lasts all day sends one, and one when it clears',
  async (t) => {
    const world = makeWorld(t);
    await world.tickEvery(15 * MINUTE, '2027-01-04T00:00Z', '2027-01-04T23:45Z');
    t.equal(world.runs('heartbeat').length, 96);
    t.same(
      (await world.messages()).map(({ skill }) => skill),
      ['morning-brief'],
    );

    setLogSize(world, 51);
    await world.tickEvery(15 * MINUTE, '2027-01-05T00:00Z', '2027-01-05T23:45Z');
    t.same(await openProblems(world), ['logs']);
    setLogSize(world, 0);
    await world.tickEvery(15 * MINUTE, '2027-01-06T00:00Z', '2027-01-06T01:00Z');
    setLogSize(world, 60);
    await world.tick('2027-01-06T02:00Z');
    t.match(await alerts(world), {
      length: 3,
      0: /51 MiB.*cron\.log.*daybell dismiss logs/s,
      1: /^Cleared/,
      2: /60 MiB/,
    });
  },
);

t.test(
  'quiet hours 23:00-07:00 hold alerts from 23:30 and 02:00 until 07:00 in the owner’s zone',
  async (t) => {
    const world = makeWorld(t, { config: 'quiet_hours: 23:00-07:00' });
    await world.do(pinZone, { zone: 'Asia/Tokyo' }, '2027-01-04T23:30+09:00');
    setLogSize(world, 51);
    await world.tick('2027-01-05T02:00+09:00');
    await world.tickEvery(MINUTE, '2027-01-05T06:44+09:00', '2027-01-05T06:59+09:00');
    t.same(await world.messages(), []);
    t.match((await world.ask(status, {})).text(), 'Queued: 2 messages, 2 held');
    await world.tick('2027-01-05T07:00+09:00');
    t.equal((await world.messages()).length, 2);
    await world.tickEvery(MINUTE, '2027-01-05T07:01+09:00', '2027-01-05T07:31+09:00');
    t.match(await world.texts(), { length: 2, 0: /Asia\/Tokyo/, 1: /Logs have grown/ });
  },
);

t.test('the disk warns at 80%, is critical at 95%, and does not flap', async (t) => {
  let open = null;
  const levels = [79.9, 80, 79, 77.9, 94.9, 95, 94, 92, 50].map((percent) => {
    open = diskLevel(percent, { warn: 80, critical: 95 }, open);
    return open;
  });
  t.same(levels, [
    undefined,
    'disk',
    'disk',
    undefined,
    'disk',
    'disk-critical',
    'disk-critical',
    'disk',
    undefined,
  ]);

  const world = makeWorld(t, { config: 'heartbeat: { disk_warn_percent: 0, disk_critical_percent: 101 }' });
  await world.tick('2027-01-04T01:00Z');
  await world.do(dismiss, { problem: 'disk' });
  world.configure('heartbeat: { disk_warn_percent: 0, disk_critical_percent: 0% }');
  await world.tick('2027-01-04T01:15Z');
  t.match(
    await alerts(world),
    { length: 2, 0: /^Warning: .* \d+% full/, 1: /^Critical/ },
    'a dismissed warning does not silence this',
  );
});

t.test('a dismissed problem is silent until its time is up', async (t) => {
  const world = makeWorld(t);
  await t.rejects(world.do(dismiss, { problem: 'logs' }, '2027-01-04T00:00Z'), /no open problem/);
  setLogSize(world, 51);
  await world.tick('2027-01-04T00:00Z');
  await t.rejects(world.do(dismiss, { problem: 'logs', until: '2026-01-01' }), /already past/);
  await world.do(dismiss, { problem: 'logs', until: '2h' });
  t.same(await openProblems(world), []);
  for (const [time, mib] of [
    ['00:15', 0],
    ['00:30', 51],
    ['01:45', 51],
  ]) {
    setLogSize(world, mib);
    await world.tick(`2027-01-04T${time}Z`);
  }
  t.equal((await alerts(world)).length, 1);
  await world.tick('2027-01-04T02:00Z');
  t.equal((await alerts(world)).length, 2);
  await world.do(dismiss, { problem: 'logs', until: '1h' });
  await world.tick('2027-01-04T05:00Z');
  t.equal((await alerts(world)).length, 3, 'even if no heartbeat ran in that time');
  await world.do(dismiss, { problem: 'logs' });
  await world.do(dismiss, { problem: 'logs', undo: true });
  t.same(await openProblems(world), ['logs']);
});

t.test(
  'a failing skill is retried with backoff, reported once, and dated only when it succeeds',
  async (t) => {
    const fault = { isOn: true };
    const world = makeWorld(t, { skills: failing('morning-brief', fault) });
    await world.tickEvery(MINUTE, '2027-01-04T08:00Z', '2027-01-04T08:20Z');
    t.same(
      world.activity('morning-brief').map(({ started_at }) => started_at.slice(14, 16)),
      ['00', '01', '03', '07', '15'],
    );
    t.same(world.json('state/task-tz-state.json').skills, {});
    fault.isOn = false;
    await world.tickEvery(MINUTE, '2027-01-04T08:21Z', '2027-01-04T08:45Z');
    t.match(await world.texts(), {
      length: 3,
      0: /morning-brief failed.*Out of ink/,
      1: /^Monday.*late/s,
      2: /^Cleared: morning-brief/,
    });
    t.same(world.json('state/task-tz-state.json').skills, {
      'morning-brief': { last_run_date: '2027-01-04' },
    });
  },
);

t.test('a missed brief is recorded and raised, and the next brief says so', async (t) => {
  const world = makeWorld(t);
  for (const time of ['04T07:00', '04T18:00', '04T19:00', '05T08:00']) await world.tick(`2027-01-${time}Z`);
  t.match(world.activity('morning-brief'), { length: 2, 0: { occurrence: '2027-01-04', outcome: 'missed' } });
  t.match(await world.texts(), {
    length: 3,
    0: /morning-brief was missed/,
    1: /The brief for Mon 4 Jan was missed/,
    2: /^Cleared/,
  });
});

t.test('the chain goes on past a failed step', async (t) => {
  const world = makeWorld(t, { skills: failing('tz-sync', { isOn: true }) });
  await world.tick('2027-01-04T08:00Z');
  t.match(await world.texts(), { length: 2, 0: /^Monday/, 1: /tz-sync failed/ });
});

t.test('when the heartbeat itself fails, the owner hears once, and once when it is back', async (t) => {
  const fault = { isOn: true };
  const world = makeWorld(t, { skills: failing('heartbeat', fault) });
  await world.tickEvery(5 * MINUTE, '2027-01-04T01:00Z', '2027-01-04T02:00Z');
  t.match((await world.ask(status, {})).text(), 'Problems: unknown');
  fault.isOn = false;
  await world.tickEvery(5 * MINUTE, '2027-01-04T02:05Z', '2027-01-04T03:00Z');
  t.match(await world.texts(), { length: 2, 0: /heartbeat failed.*Out of ink/, 1: /^Cleared/ });
});

t.test('a stuck delivery is a problem, and loses nothing', async (t) => {
  const world = makeWorld(t);
  mkdirSync(world.file('state/inbox/2027-01.json'), { recursive: true });
  await world.tick('2027-01-04T08:00Z');
  await world.tick('2027-01-04T08:15Z');
  t.ok((await openProblems(world)).includes('delivery'));
  rmdirSync(world.file('state/inbox/2027-01.json'));
  await world.tick('2027-01-04T08:30Z');
  t.same(await openProblems(world), []);
  t.equal((await world.messages('morning-brief')).length, 1);
});

t.test('each state file, damaged in turn, is restored and reported once, with no second brief', async (t) => {
  const world = makeWorld(t, { files: { 'todo.txt': 'Undated' } });
  setLogSize(world, 51);
  await world.tick('2027-01-03T23:00Z');
  await world.do(dismiss, { problem: 'logs' });
  await world.tick('2027-01-04T08:00Z');
  const files = Object.keys(world.snapshot('state/last-good'));
  t.equal(files.length, 9);
  for (const [index, file] of files.entries()) {
    world.write(`state/${file}`, '{"half":');
    await world.tick(`2027-01-04T1${index}:00Z`);
    await world.tick(`2027-01-04T1${index}:15Z`);
  }
  const told = (await alerts(world))
    .slice(1)
    .map((text) => /^The state file (\S+) was damaged\. Its last good/.exec(text)?.[1]);
  t.same(told, files);
  t.equal((await world.messages('morning-brief')).length, 1);
});

t.test('even with runs.json deleted, the day has one brief', async (t) => {
  const world = makeWorld(t);
  await world.tick('2027-01-04T08:00Z');
  rmSync(world.file('state/runs.json'));
  await world.tick('2027-01-04T09:00Z');
  t.equal((await world.messages()).length, 1);
});

t.test(
  'a broken configuration keeps the last good one, secret URLs included, and is told at once',
  async (t) => {
    const site = await serve(t, answerWith(200, calendar(event('Swim', 'DTSTART:20270104T100000Z'))));
    const good = `schedule: { morning-brief: "07:05" }\ncalendars: [{ url: '${site.url}/SECRET.ics' }]`;
    const world = makeWorld(t, { config: good });
    await world.tick('2027-01-04T07:00Z');
    world.configure(`${good}\nquiet_hors: 1-2`);
    await world.tick('2027-01-04T07:01Z');
    t.match(await alerts(world), [/last good one\.\n.*config\.yaml, line 4: Unknown key "quiet_hors"/]);
    await world.tick('2027-01-04T07:05Z');
    world.configure(good);
    await world.tick('2027-01-04T07:06Z');
    t.match(await world.texts(), { length: 3, 1: /Swim$/, 2: /^Cleared: the configuration/ });
    t.notMatch(JSON.stringify(world.snapshot('state')), 'SECRET');
  },
);
