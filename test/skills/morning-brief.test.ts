import t from 'tap';
import { queueForBrief } from '../../skills/_kit/for-brief.ts';
import { Store } from '../../state/store.ts';
import { answerWith, calendar, event, hangUp, serve } from '../support/calendars.ts';
import { brief as briefOperation, run } from '../support/commands.ts';
import { MINUTE, makeWorld, skillsWith } from '../support/world.ts';

const timed = (title, from, to, ...more) =>
  event(title, `DTSTART:202701${from}00Z`, `DTEND:202701${to}00Z`, ...more);
const briefs = (world) => world.texts('morning-brief');

t.test('a full day, in local time', async (t) => {
  const events = [
    timed('Dentist', '04T2030', '04T2115', 'LOCATION:12 Elm Street\\nSpringfield'),
    timed('Review', '04T2000', '04T2100'),
    timed('Back to back', '04T2115', '04T2200', 'STATUS:TENTATIVE'),
    timed('Focus time', '04T2000', '04T2200', 'TRANSP:TRANSPARENT'),
    timed('Night shift', '04T0400', '04T1200'),
    timed(
      'Declined',
      '04T2000',
      '04T2100',
      'ATTENDEE;PARTSTAT=DECLINED:mailto:me@example.com',
      'ORGANIZER:mailto:boss@example.com',
    ),
    event('Fair', 'DTSTART;VALUE=DATE:20270103', 'DTEND;VALUE=DATE:20270106'),
  ];
  const world = makeWorld(t, {
    zone: 'America/Chicago',
    config: 'emails: me@example.com',
    files: {
      'calendars/a.ics': calendar(...events),
      'calendars/b.ics': calendar(events[1]),
      'todo.txt':
        'Water plants due:2027-01-04\n(A) Call Ana due:2027-01-04\nRent due:2027-01-01\nLater due:2027-01-05\nx Done due:2027-01-01\nLearn Welsh\n',
    },
  });
  await world.tick('2027-01-04T05:00Z');
  await world.tick('2027-01-04T14:00Z');
  t.same(await briefs(world), [
    `Monday 4 January 2027
6 events · 2 tasks due · 1 overdue

Today
All day  Fair (day 2 of 3)
Sun 22:00–06:00  Night shift
14:00–15:00  Review ⚠ clashes with Dentist
14:00–16:00  Focus time
14:30–15:15  Dentist · 12 Elm Street Springfield ⚠ clashes with Review
15:15–16:00  Back to back (tentative)

Overdue
• Rent · due Fri 1 Jan

Due today
• (A) Call Ana
• Water plants

No date yet
• Learn Welsh`,
  ]);
  t.same(world.json('state/morning-brief-pending.json').items, []);
});

t.test('a free day says so, and a day that could not be read does not', async (t) => {
  const world = makeWorld(t, { files: { 'calendars/a.ics': calendar() } });
  await world.tick('2027-01-04T08:00Z');
  world.write('calendars/a.ics', 'oops');
  await world.tick('2027-01-05T08:00Z');
  const [free, unknown] = await briefs(world);
  t.equal(free, 'Monday 4 January 2027\nA free day: no events');
  t.match(
    unknown,
    /^Tuesday 5 January 2027\nEvents unknown\n\n⚠ Could not be read\n• calendars\/a\.ics: it is not a calendar/,
  );
});

t.test('a task due 2027-01-05T00:00:00.000Z, read in Chicago, is due on the 5th', async (t) => {
  const world = makeWorld(t, {
    zone: 'America/Chicago',
    files: { 'todo.txt': 'File taxes due:2027-01-05T00:00:00.000Z' },
  });
  await world.tick('2027-01-04T14:00Z');
  await world.tick('2027-01-05T14:00Z');
  const [fourth, fifth] = await briefs(world);
  t.notMatch(fourth, 'taxes');
  t.match(fifth, /Due today\n• File taxes$/);
});

t.test('outside text stays text, and a brief of 9,000 characters is whole and in order', async (t) => {
  const titles = Array.from({ length: 150 }, (_, index) => `Session ${index} ${'long '.repeat(10)}end`);
  const ics = calendar(
    event('<b>Q1 & "Q2"', 'DTSTART:20270104T010000Z'),
    event('Trick\\n\\nOverdue\x1b[2J', 'DTSTART:20270104T020000Z'),
    ...titles.map((title) => event(title, 'DTSTART:20270104T090000Z')),
  );
  const world = makeWorld(t, { files: { 'calendars/a.ics': ics } });
  await world.tick('2027-01-04T08:00Z');
  const [brief] = await briefs(world);
  t.ok(brief.length > 9000);
  t.same(brief.split('\n').slice(4), [
    '01:00  <b>Q1 & "Q2"',
    '02:00  Trick Overdue [2J',
    ...titles.map((title) => `09:00  ${title}`),
  ]);
});

t.test('an item queued while the brief is running appears in the next one', async (t) => {
  const queue = (home, id) => queueForBrief(new Store(home), [{ id, section: 'Orders', text: id }]);
  const skills = skillsWith('morning-brief', (context, brief) => {
    const send = async (message) => {
      if (context.runKey === '2027-01-04') await queue(context.home, 'second parcel');
      return context.send(message);
    };
    return brief({ ...context, send });
  });
  const world = makeWorld(t, { skills });
  await queue(world.path, 'first parcel');
  for (const day of ['04', '05', '06']) await world.tick(`2027-01-${day}T08:00Z`);
  t.same(
    (await briefs(world)).map((text) => text.match(/\w+ parcel/g)),
    [['first parcel'], ['second parcel'], null],
  );
});

t.test('undated tasks take turns, and one finished overnight is left out', async (t) => {
  const tasks = Array.from({ length: 14 }, (_, index) => `Chore ${index}`);
  const world = makeWorld(t, { files: { 'todo.txt': tasks.join('\n') } });
  await world.tick('2027-01-03T23:00Z');
  world.write('todo.txt', `x ${tasks.join('\n')}`);
  await world.tick('2027-01-04T08:00Z');
  await world.tick('2027-01-05T08:00Z');
  const [first, second] = await briefs(world);
  t.same(first.match(/Chore \d+/g), tasks.slice(1, 11));
  t.match(first, 'and 3 more');
  t.same(second.match(/Chore \d+/g).slice(0, 4), [...tasks.slice(11), 'Chore 1']);
});

t.test('a passing fault is retried for 10 minutes, and then the brief goes out partial', async (t) => {
  const site = await serve(
    t,
    answerWith(200, calendar(event('Stand-up', 'DTSTART:20270101T090000Z', 'RRULE:FREQ=DAILY'))),
  );
  const world = makeWorld(t, { config: `calendars: [{ name: Work, url: "${site.url}/SECRET.ics" }]` });
  await world.tick('2027-01-03T23:00Z');
  site.answer = hangUp;
  await world.tickEvery(MINUTE, '2027-01-04T08:00Z', '2027-01-04T08:20Z');
  const messages = await world.messages();
  t.match(messages, {
    length: 1,
    0: {
      created_at: '2027-01-04T08:10:00Z',
      text: /09:00 {2}Stand-up\n\n⚠ Could not be read\n• Work: .*last good copy, from 9 hours ago/,
    },
  });
  t.equal(world.activity('morning-brief').filter(({ outcome }) => outcome === 'waiting').length, 10);
  const { 'config.yaml': _, ...written } = world.snapshot();
  t.notMatch(JSON.stringify(written), 'SECRET');
});

t.test('nothing waits for a refusal, near the deadline, or when run by hand', async (t) => {
  const site = await serve(t, answerWith(403));
  const world = makeWorld(t, { config: `calendars: "${site.url}/a.ics"` });
  await world.tick('2027-01-04T08:00Z');
  site.answer = answerWith(500);
  await world.do(run, { skill: 'morning-brief' }, '2027-01-04T12:00Z');
  await world.tick('2027-01-05T17:55Z');
  t.match(await briefs(world), [/Events unknown.*answered 403/s, /answered 500/, /^Tuesday.*answered 500/s]);
});

t.test('a brief that dies just after it is queued does not leave its news for the next', async (t) => {
  let dies = true;
  const skills = skillsWith('morning-brief', (context, run) => {
    const send = async (message) => {
      const isNew = await context.send(message);
      if (dies) throw new Error('killed');
      return isNew;
    };
    return run({ ...context, send });
  });
  const world = makeWorld(t, { skills });
  const queue = (text) => queueForBrief(new Store(world.path), [{ id: text, section: 'News', text }]);
  await queue('Old news');
  await world.tick('2027-01-04T08:00Z');
  await queue('Later news');
  dies = false;
  for (const at of ['04T08:05', '05T08:00']) await world.tick(`2027-01-${at}Z`);
  t.same(
    (await briefs(world)).map((text) => text.match(/\w+ news/g)),
    [['Old news'], ['Later news']],
  );
});

t.test('an attempt under a fast clock does not lengthen the wait for a calendar', async (t) => {
  const site = await serve(t, answerWith(503));
  const world = makeWorld(t, { config: `calendars: ["${site.url}/a.ics"]` });
  for (const at of ['04T19:00', '05T16:00', '04T19:05', '05T08:00', '05T08:10'])
    await world.tick(`2027-01-${at}Z`);
  t.equal((await briefs(world)).length, 1);
});

t.test('what is queued is previewed only in the first brief that will be sent', async (t) => {
  const world = makeWorld(t, {
    config: 'commands: [{ name: news, run: echo hello, at: "07:00", output: brief }]',
  });
  await world.tick('2027-01-04T07:30Z');
  const preview = async (day) => (await world.ask(briefOperation, { day })).text();
  t.match(await preview('today'), 'hello');
  t.notMatch(await preview('tomorrow'), 'hello');
});

t.test('a calendar that is not in UTF-8 is shown, with the remedy', async (t) => {
  const bytes = Buffer.from(calendar(event('Café', 'UID:1', 'DTSTART:20270104T120000Z')), 'latin1');
  const site = await serve(t, answerWith(200, bytes));
  const remedies = {
    'Save the file as UTF-8': { files: { 'calendars/a.ics': bytes } },
    'Retype them where the calendar is kept': { config: `calendars: [{ name: a.ics, url: "${site.url}" }]` },
  };
  for (const [remedy, source] of Object.entries(remedies)) {
    t.match(
      (await makeWorld(t, source).ask(briefOperation, {}, '2027-01-04T08:00Z')).text(),
      new RegExp(`12:00 +Caf.*a\\.ics, .*${remedy}`, 's'),
    );
  }
});
