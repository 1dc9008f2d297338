import t from 'tap';
import { answerWith, calendar, event, hangUp, serve } from '../support/calendars.ts';
import { note, why } from '../support/commands.ts';
import { until } from '../support/processes.ts';
import { DAY, HOUR, MINUTE, makeWorld, skillsWith } from '../support/world.ts';

const stay = (zone, from) => `travel: { stays: [{ zone: ${zone}, from: "${from}", to: 2027-02-01 }] }`;
const briefTimes = async (world) =>
  (await world.messages('morning-brief')).map(({ created_at }) => created_at);

t.test('a heartbeat that runs from 07:59:58 to 08:00:05, every day for a week, costs no brief', async (t) => {
  let finishHeartbeat = null;
  const skills = skillsWith('heartbeat', async (context, run) => {
    await new Promise((resolve) => {
      finishHeartbeat = resolve;
    });
    return run(context);
  });
  const world = makeWorld(t, { skills });
  const mornings = Array.from({ length: 7 }, (_, day) => Date.parse('2027-01-04T08:00Z') + day * DAY);
  for (const eight of mornings) {
    finishHeartbeat = null;
    const slow = world.tick(eight - 2000);
    await until('the heartbeat is running', () => finishHeartbeat);
    await world.tick(eight);
    await world.ask(why, { skill: 'heartbeat' }, eight + 5000);
    finishHeartbeat();
    await slow;
  }
  t.same((await briefTimes(world)).map(Date.parse), mornings);
});

t.test('a brief sent in London is not sent again in New York', async (t) => {
  const world = makeWorld(t, {
    zone: 'Europe/London',
    config: stay('America/New_York', '2027-01-04T12:00Z'),
  });
  await world.tickEvery(HOUR, '2027-01-04T07:00Z', '2027-01-05T14:00Z');
  t.same(await briefTimes(world), ['2027-01-04T08:00:00Z', '2027-01-05T13:00:00Z']);
});

t.test('landing at 10:30 on a date with no brief gives one at the next tick, marked late', async (t) => {
  const world = makeWorld(t, {
    zone: 'America/New_York',
    config: stay('Europe/Berlin', '2027-01-05T09:31Z'),
  });
  await world.tickEvery(MINUTE, '2027-01-05T09:30Z', '2027-01-05T09:32Z');
  t.match(await world.messages(), {
    length: 2,
    0: { skill: 'tz-sync' },
    1: {
      created_at: '2027-01-05T09:31:00Z',
      text: /^Tuesday 5 January 2027 · Europe\/Berlin\n.*\nThis brief is late/,
    },
  });
});

t.test('in New York, 08:00 and a skill at 02:30 across 14 March', async (t) => {
  const world = makeWorld(t, {
    zone: 'America/New_York',
    config: 'schedule: { nightly-housekeeping: "02:30" }',
  });
  await world.tickEvery(30 * MINUTE, '2027-03-13T06:00Z', '2027-03-14T14:00Z');
  t.same(await briefTimes(world), ['2027-03-13T13:00:00Z', '2027-03-14T12:00:00Z']);
  t.same(world.runs('nightly-housekeeping'), [
    ['2027-03-13', '2027-03-13T07:30:00Z'],
    ['2027-03-14', '2027-03-14T07:00:00Z'],
  ]);
});

t.test('a skill at 01:30 in New York on 7 November runs once, and the day has 100 heartbeats', async (t) => {
  const world = makeWorld(t, {
    zone: 'America/New_York',
    config: 'schedule: { nightly-housekeeping: "01:30" }',
  });
  await world.tickEvery(5 * MINUTE, '2027-11-07T00:00-04:00', '2027-11-07T23:59-05:00');
  t.same(world.runs('nightly-housekeeping'), [['2027-11-07', '2027-11-07T05:30:00Z']]);
  t.equal(world.runs('heartbeat').length, 100);
});

t.test('asleep from Friday 07:00 to Monday 09:10, with the network back at 09:12', async (t) => {
  const online = answerWith(200, calendar(event('Planning', 'DTSTART:20270111T100000Z')));
  const site = await serve(t, online);
  const world = makeWorld(t, {
    config: `calendars: "${site.url}/a.ics"`,
    files: { 'todo.txt': 'Learn Welsh' },
  });
  await world.tick('2027-01-07T23:00Z');
  await world.tick('2027-01-08T07:00Z');
  for (const day of ['08', '09', '10'])
    world.write(`memory/daily/2027-01-${day}.md`, `Written on day ${day}.\n`);
  const before = world.activity().length;

  site.answer = hangUp;
  await world.tickEvery(MINUTE, '2027-01-11T09:10Z', '2027-01-11T09:11Z');
  site.answer = online;
  await world.tickEvery(MINUTE, '2027-01-11T09:12Z', '2027-01-11T09:14Z');

  const since = world
    .activity()
    .slice(before)
    .filter(({ skill }) => !['tz-sync', 'check-calendar', 'deliver'].includes(skill));
  t.same(
    since.map(({ skill, occurrence, outcome }) => `${skill} ${occurrence} ${outcome}`),
    [
      'morning-brief 2027-01-08 missed',
      'morning-brief 2027-01-09 missed',
      'morning-brief 2027-01-10 missed',
      'nightly-housekeeping 2027-01-10 ok',
      'morning-brief 2027-01-11 waiting',
      'heartbeat 2027-01-11T09:00:00Z ok',
      'morning-brief 2027-01-11 waiting',
      'morning-brief 2027-01-11 ok',
    ],
  );
  t.same(
    Object.keys(world.snapshot('memory/archive')),
    ['07', '08', '09', '10'].map((day) => `2027-01-${day}.md`),
  );
  t.same(await world.texts(), [
    `Monday 11 January 2027
1 event
This brief is late: it was due at 08:00.
3 briefs were missed, from Fri 8 Jan to Sun 10 Jan.

Today
10:00  Planning

No date yet
• Learn Welsh`,
  ]);
});

t.test('off at 23:00 and on at 00:40: housekeeping runs for yesterday, and at 23:00 for today', async (t) => {
  const world = makeWorld(t);
  await world.tick('2027-01-04T22:00Z');
  await world.tick('2027-01-05T00:40Z');
  t.equal(world.json('state/task-tz-state.json').skills['nightly-housekeeping'].last_run_date, '2027-01-04');
  await world.tick('2027-01-05T22:59Z');
  await world.tick('2027-01-05T23:00Z');
  t.same(world.runs('nightly-housekeeping'), [
    ['2027-01-04', '2027-01-05T00:40:00Z'],
    ['2027-01-05', '2027-01-05T23:00:00Z'],
  ]);
});

t.test('the clock jumps a year ahead for one tick: briefs go on, and nothing is pruned', async (t) => {
  const world = makeWorld(t);
  await world.tick('2027-01-04T08:00Z');
  await world.do(note, { text: 'Before the jump' });
  const before = { messages: await world.messages(), activity: world.activity() };

  await world.tick('2028-01-04T09:00Z');
  await world.tick('2027-01-04T09:01Z');
  t.match(
    world.runs('heartbeat').map(([slot]) => slot),
    ['2027-01-04T08:00:00Z', '2027-01-04T09:00:00Z'],
  );
  await world.tickEvery(DAY, '2027-01-05T08:00Z', '2027-01-07T08:00Z');

  const briefs = await world.messages('morning-brief');
  t.same(
    briefs.map(({ created_at }) => created_at.slice(0, 10)),
    ['2027-01-04', '2027-01-05', '2027-01-06', '2027-01-07', '2028-01-04'],
  );
  t.notMatch(briefs[1].text, 'missed');
  t.same(briefs[0], before.messages[0]);
  t.same(world.activity().slice(0, before.activity.length), before.activity);
  t.match(world.read('memory/archive/2027-01-04.md'), 'Before the jump');

  await world.tick('2028-01-04T08:00Z');
  t.ok(
    (await briefTimes(world)).includes('2028-01-04T08:00:00Z'),
    'that day has its brief when it really comes',
  );
});

t.test('a change to another kind of schedule repeats no run', async (t) => {
  const world = makeWorld(t);
  for (const [when, at] of [
    ['at: "07:00"', '04T07:00'],
    ['cron: "0 7 * * 1-5"', '04T07:20'],
    ['cron: "0 7 * * 1-5"', '05T07:00'],
    ['at: "07:00"', '05T07:20'],
    ['at: "07:00"', '06T07:00'],
  ]) {
    world.write('config.yaml', `home_zone: UTC\ncommands: [{ name: pay, run: echo paid, ${when} }]`);
    await world.tick(`2027-01-${at}Z`);
  }
  t.same(
    world.runs('pay').map(([occurrence]) => occurrence),
    ['2027-01-04', '2027-01-05T07:00', '2027-01-06'],
  );
});

t.test('a clock that is a year ahead leaves one doubtful miss in the log, not a month of them', async (t) => {
  const world = makeWorld(t);
  for (const at of ['2027-01-04T08:00Z', '2028-01-04T03:00Z']) await world.tick(at);
  t.match(
    world.activity('morning-brief').filter(({ outcome }) => outcome === 'missed'),
    { length: 1, 0: { detail: /since 2027-01-05, if the clock was right/ } },
  );
});
