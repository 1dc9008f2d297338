import { rmSync } from 'node:fs';
import t from 'tap';
import { run, timeline } from '../support/commands.ts';
import { MINUTE, makeWorld, skillsWith } from '../support/world.ts';

async function look(world, at) {
  const { json } = await world.ask(timeline, {}, at);
  const cells = (skill) => json.rows.find((row) => row.skill === skill)?.cells ?? [];
  return {
    ...json,
    states: (skill) => cells(skill).map(({ date, state }) => `${date.slice(8)} ${state}`),
    cell: (skill, day) => cells(skill).find(({ date }) => date.endsWith(day)),
  };
}

t.test('each run is on time, late, missed or failed, and says why', async (t) => {
  const failing = ['2027-01-07T08:00', '2027-01-08T08:00'].map((at) => Date.parse(`${at}Z`));
  const skills = skillsWith('morning-brief', (context, run) => {
    if (failing.includes(context.now)) throw new Error('the disk is on fire');
    return run(context);
  });
  const world = makeWorld(t, { skills });
  for (const at of ['04T08:00', '04T23:00', '05T10:30', '07T08:00', '07T08:30', '08T08:00', '09T08:00'])
    await world.tick(`2027-01-${at}Z`);
  const before = world.snapshot();
  const { states, cell, dates, rows } = await look(world, '2027-01-09T08:05Z');

  t.same([dates[0], dates.at(-1)], ['2027-01-02', '2027-01-16']);
  t.same(states('morning-brief'), [
    ...['04 on-time', '05 late', '06 missed', '07 late', '08 failed', '09 on-time'],
    ...[10, 11, 12, 13, 14, 15, 16].map((day) => `${day} planned`),
  ]);
  const reason = (day) => cell('morning-brief', day).reasons.join(' ');
  t.match(reason('05'), '3 hours after it was due at 08:00. Daybell was not running then');
  t.match(reason('06'), 'owed until Wed 6 Jan 18:00, and Daybell did not run');
  t.match(reason('07'), '30 minutes after it was due at 08:00. 1 attempt failed: the disk is on fire.');
  t.match(reason('08'), 'the disk is on fire. It is no longer owed.');
  t.same(
    states('nightly-housekeeping').slice(0, 6),
    ['04 on-time', '05 missed', '06 late', '07 late', '08 late', '09 planned'],
    'a night that is caught up in the morning stays on its own date',
  );
  t.notOk(
    rows.some(({ skill }) => /tessie|orders|cfps|backup|watch|pet/.test(skill)),
    'skills that are not set up have no row',
  );
  t.same(world.snapshot(), before, 'it changes nothing');

  rmSync(world.file('logs'), { recursive: true });
  t.match((await look(world, '2027-01-09T08:05Z')).states('morning-brief'), ['04 on-time', '05 late']);
});

t.test('the heartbeat shows its gaps, and owes nothing from before the home was set up', async (t) => {
  const world = makeWorld(t);
  await world.tickEvery(15 * MINUTE, '2027-01-04T18:00Z', '2027-01-04T18:45Z');
  await world.tick('2027-01-04T21:07Z');
  const { cell, states } = await look(world, '2027-01-04T21:20Z');
  t.same(cell('heartbeat', '04').reasons, [
    'It made 5 of 13 runs.',
    'No run from 19:00 to 21:00: Daybell was stopped, or the machine was asleep.',
    '11 runs to come.',
  ]);
  t.same(
    cell('heartbeat', '04').stretches.map(({ state, from }) => `${from * 24} ${state}`),
    ['18 on-time', '19 missed', '21 on-time', '21.25 planned'],
  );
  t.equal(states('heartbeat')[0], '04 missed');
  t.equal(states('morning-brief')[0], '05 planned');
});

t.test('zone changes are marked, and runs are judged on the clock of the place', async (t) => {
  const stay = '{ zone: Europe/Berlin, from: "2027-01-05T09:30Z", to: "2027-01-08T12:00Z" }';
  const world = makeWorld(t, { zone: 'America/Chicago', config: `travel: { stays: [${stay}] }` });
  for (const at of ['04T14:00', '05T09:45', '06T07:00']) await world.tick(`2027-01-${at}Z`);
  const { cell, zone_changes: changes } = await look(world, '2027-01-06T07:05Z');

  t.same(
    changes.map(({ date, to, at }) => [date, to, at]),
    [
      ['2027-01-05', 'Europe/Berlin', '2027-01-05T09:45:00Z'],
      ['2027-01-08', 'America/Chicago', '2027-01-08T12:00:00Z'],
    ],
  );
  t.match(cell('morning-brief', '05'), {
    state: 'late',
    note: '10:45',
    reasons: [/had passed in Europe\/Berlin/],
  });
  t.match(cell('morning-brief', '06'), { state: 'on-time', note: '08:00' });
  t.same(cell('morning-brief', '09').reasons, ['It will run on Sat 9 Jan 08:00 (America/Chicago).']);
  t.same(cell('heartbeat', '08').reasons, ['124 runs to come.'], 'the day of the flight home has 31 hours');
});

t.test('a change of schedule makes no past run late, and a run by hand stands in for none', async (t) => {
  const world = makeWorld(t);
  for (const at of ['07:30', '08:00']) await world.tick(`2027-01-04T${at}Z`);
  world.configure('schedule: { morning-brief: "07:00" }');
  await world.do(run, { skill: 'morning-brief' }, '2027-01-05T06:00Z');
  const { cell } = await look(world, '2027-01-05T09:00Z');
  t.equal(cell('morning-brief', '04').state, 'on-time');
  t.match(cell('morning-brief', '05'), {
    state: 'late',
    reasons: [/due since Tue 5 Jan 07:00/, /by hand at 06:00 succeeded/],
  });
});

t.test('a failure that is never tried again stays a failure', async (t) => {
  const world = makeWorld(t, { config: 'commands: [{ name: pay, run: exit 3, at: "07:00", retry: false }]' });
  await world.tick('2027-01-04T07:00Z');
  t.equal((await look(world, '2027-01-04T09:00Z')).states('pay')[0], '04 failed');
});
