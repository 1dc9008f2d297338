import { renameSync, rmSync } from 'node:fs';
import t from 'tap';
import { answerWith, calendar, event, hangUp, serve } from '../support/calendars.ts';
import { pinZone } from '../support/commands.ts';
import { MINUTE, makeWorld } from '../support/world.ts';

const at = (title, time, ...more) =>
  event(title, `UID:${title}`, `DTSTART:2027${time}00Z`, 'DURATION:PT30M', ...more);
const told = (world) => world.texts('check-calendar');
const reminders = async (world) =>
  (await world.messages('check-calendar'))
    .filter(({ text }) => text.startsWith('Reminder'))
    .map(({ created_at, text }) => `${created_at.slice(8, 16)} ${text}`);

function setUp(t, events, options = {}) {
  const world = makeWorld(t, { ...options, files: { 'calendars/a.ics': calendar(...events) } });
  return { ...world, plan: (...next) => world.write('calendars/a.ics', calendar(...next)) };
}

/** What is reported when `before` becomes `after`. */
async function change(t, before, after) {
  const world = setUp(t, before);
  await world.tick('2027-01-04T01:00Z');
  world.plan(...after);
  await world.tickEvery(15 * MINUTE, '2027-01-04T01:15Z', '2027-01-04T01:30Z');
  return told(world);
}

t.test('additions, moves and cancellations are reported once, together', async (t) => {
  t.same(
    await change(
      t,
      [
        at('Stays', '0104T0900'),
        at('Shifts', '0104T1000'),
        at('Dropped', '0104T1100'),
        at('Postponed', '0104T1200'),
        at('Struck', '0105T0900'),
      ],
      [
        at('Stays', '0104T0900'),
        at('Shifts', '0104T1500'),
        at('Postponed', '0301T1200'),
        at('Struck', '0105T0900', 'STATUS:CANCELLED'),
        at('New', '0105T1400', 'LOCATION:Hall B'),
      ],
    ),
    [
      `Cancelled: Dropped, Mon 4 Jan 11:00–11:30
Moved: Shifts, from Mon 4 Jan 10:00–10:30 to Mon 4 Jan 15:00–15:30
Cancelled: Struck, Tue 5 Jan 09:00–09:30
Added: New, Tue 5 Jan 14:00–14:30 · Hall B
Moved: Postponed, from Mon 4 Jan 12:00–12:30 to Mon 1 Mar 12:00–12:30`,
    ],
  );
});

t.test('changes to a series', async (t) => {
  const daily = (time, ...more) => at('Walk', `0101T${time}`, 'RRULE:FREQ=DAILY', ...more);
  const before = [daily('0900')];
  const weekly = (day) => at('Choir', `01${day}T1900`, 'RRULE:FREQ=WEEKLY');
  t.match(await change(t, [weekly('04')], [weekly('05')]), [
    /^Moved: Choir, from Mon 4 Jan 19:00.* to Tue 5 Jan 19:00–19:30$/,
  ]);
  t.same(await change(t, before, [daily('0900', 'EXDATE:20270104T090000Z')]), [
    'Cancelled: Walk, Mon 4 Jan 09:00–09:30',
  ]);
  t.match(
    await change(t, before, [daily('0900'), at('Walk', '0120T1700', 'RECURRENCE-ID:20270104T090000Z')]),
    [/^Moved: Walk, from Mon 4 Jan 09:00.* to Wed 20 Jan 17:00–17:30$/],
  );
  t.match(await change(t, before, [daily('1000')]), [
    /^Moved: Walk, from Mon.*\nMoved: Walk, from Tue 5 Jan 09:00.* to Tue 5 Jan 10:00–10:30$/,
  ]);
});

t.test('what is not news is not reported', async (t) => {
  const declined = 'ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.com';
  t.same(
    await change(t, [event('A', 'DTSTART:20270104T090000Z')], [event('A', 'DTSTART:20270104T090000Z')]),
    [],
    'a new UID',
  );
  t.same(
    await change(t, [at('A', '0104T0900')], [at('A', '0104T0900', declined)]),
    [],
    'the owner’s own refusal',
  );
  t.same(
    await change(t, [at('Over', '0104T0000')], [at('Far', '0110T0900')]),
    [],
    'the past and the far future',
  );

  const world = setUp(
    t,
    [
      at('Walk', '0101T0900', 'RRULE:FREQ=DAILY'),
      event('Fair', 'DTSTART:20270106'),
      event('Floating', 'DTSTART:20270105T200000'),
    ],
    { zone: 'America/Los_Angeles' },
  );
  await world.tick('2027-01-04T12:00Z');
  await world.do(pinZone, { zone: 'America/New_York' });
  for (const time of ['04T12:15', '05T12:00', '09T12:00']) await world.tick(`2027-01-${time}Z`);
  world.write('other.ics', calendar(at('Other', '0109T1800')));
  world.configure('calendars: other.ics');
  await world.tick('2027-01-09T12:15Z');
  t.same(await told(world), [], 'new days, a new zone, a sleep, or other sources');
});

t.test(
  'each occurrence has one reminder, 15 minutes ahead to the minute, even across midnight',
  async (t) => {
    const world = setUp(t, [
      at('Pill', '0101T0007', 'RRULE:FREQ=DAILY', 'LOCATION:Kitchen'),
      event('Fair', 'DTSTART:20270105'),
    ]);
    for (const day of ['04', '05']) {
      for (let minute = 45; minute < 60; minute++)
        await Promise.all([1, 2].map(() => world.tick(`2027-01-${day}T23:${minute}Z`)));
    }
    await world.tick('2027-01-06T00:00Z');
    t.same(await reminders(world), [
      '04T23:52 Reminder: Pill at 00:07 · Kitchen',
      '05T23:52 Reminder: Pill at 00:07 · Kitchen',
    ]);
  },
);

t.test(
  'a moved event moves its reminder, a cancelled one has none, and a late waking still reminds',
  async (t) => {
    const world = setUp(t, [
      at('Early', '0104T0220'),
      at('Dropped', '0104T0220'),
      at('Again', '0104T0210'),
      at('Missed', '0104T0400'),
      at('Woke', '0104T0410'),
    ]);
    await world.tickEvery(MINUTE, '2027-01-04T01:50Z', '2027-01-04T02:03Z');
    world.plan(
      at('Early', '0104T0240'),
      at('Again', '0104T0250'),
      at('Missed', '0104T0400'),
      at('Woke', '0104T0410'),
    );
    await world.tickEvery(MINUTE, '2027-01-04T02:04Z', '2027-01-04T02:40Z');
    await world.tick('2027-01-04T04:03Z');
    t.same(await reminders(world), [
      '04T01:55 Reminder: Again at 02:10',
      '04T02:25 Reminder: Early at 02:40',
      '04T02:35 Reminder: Again at 02:50',
      '04T04:03 Reminder: Woke at 04:10',
    ]);
  },
);

t.test('an event added to a file between two heartbeats is seen at the next tick', async (t) => {
  const world = setUp(t, []);
  await world.tick('2027-01-04T01:00Z');
  world.plan(at('Soon', '0104T0110'));
  await world.tick('2027-01-04T01:02Z');
  t.match(await told(world), [/^Added: Soon/, /^Reminder: Soon/]);
});

t.test('both can be switched off', async (t) => {
  const world = setUp(t, [], { config: 'check-calendar: { remind_minutes: 0, report_changes: no }' });
  await world.tick('2027-01-04T01:00Z');
  world.plan(at('A', '0104T0120'));
  await world.tickEvery(5 * MINUTE, '2027-01-04T01:15Z', '2027-01-04T01:30Z');
  t.same(await told(world), []);
});

t.test(
  'an unreachable calendar never reads as cancellations, still reminds, and is raised after two hours',
  async (t) => {
    const site = await serve(t, answerWith(200, calendar(at('A', '0104T0300'), at('B', '0104T2000'))));
    const world = makeWorld(t, { config: `calendars: { name: Work, url: "${site.url}" }` });
    await world.tick('2027-01-04T01:00Z');
    rmSync(world.file('cache'), { recursive: true });
    for (const [index, answer] of [
      hangUp,
      answerWith(500),
      answerWith(200, '<html>'),
      answerWith(200, 'BEGIN:VCALENDAR\n'),
    ].entries()) {
      site.answer = answer;
      await world.tickEvery(15 * MINUTE, `2027-01-04T0${index + 1}:15Z`, `2027-01-04T0${index + 2}:00Z`);
    }
    site.answer = answerWith(200, calendar(at('A', '0104T0300'), at('C', '0104T2100')));
    await world.tick('2027-01-04T05:15Z');
    t.match(await world.texts(), {
      length: 4,
      0: /^Reminder: A/,
      1: /^Work: .* is a web page, not a calendar/,
      2: /^Cancelled: B.*\nAdded: C/,
      3: /^Cleared: Work/,
    });
  },
);

t.test('nor does a file that is missing, cut short or partly unreadable', async (t) => {
  const whole = [at('A', '0104T2000'), at('B', '0104T2100')];
  const world = setUp(t, whole);
  const steps = [
    () => {},
    () => renameSync(world.file('calendars/a.ics'), world.file('a.ics')),
    () => world.write('calendars/a.ics', calendar(...whole).slice(0, -50)),
    () => world.plan(whole[0], whole[1].replace('PT30M', 'soon')),
    () => world.plan(...whole),
  ];
  for (const [hour, step] of steps.entries()) {
    step();
    await world.tick(`2027-01-04T0${hour}:00Z`);
  }
  t.same(await told(world), []);

  world.plan(whole[1].replace('PT30M', 'soon'));
  world.write('calendars/C.ics', calendar(at('C', '0104T2200')));
  await world.tick('2027-01-04T06:00Z');
  rmSync(world.file('calendars/C.ics'));
  await world.tick('2027-01-04T07:00Z');
  t.match(
    await told(world),
    [/^Cancelled: A.*\nAdded: C[^\n]*$/, /^Cancelled: C/],
    'but a broken event hides no other’s fate',
  );
});

t.test('a calendar that is exported again under another name is the same calendar', async (t) => {
  const world = setUp(t, [at('Lunch', '0104T1200'), at('Dentist', '0104T1400')]);
  await world.tick('2027-01-04T09:00Z');
  rmSync(world.file('calendars/a.ics'));
  world.write('calendars/a (1).ics', calendar(at('Dentist', '0104T1400')));
  for (const time of ['09:15', '11:45']) await world.tick(`2027-01-04T${time}Z`);
  t.same(await told(world), ['Cancelled: Lunch, Mon 4 Jan 12:00–12:30']);
});
