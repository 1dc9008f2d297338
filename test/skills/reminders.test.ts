import t from 'tap';
import { iso } from '../../rules/time.ts';
import { readReminder } from '../../skills/reminders/sentence.ts';
import { formatDue } from '../../skills/reminders/wording.ts';
import { addReminder, cancelReminder, listReminders } from '../support/commands.ts';
import { serveNtfy } from '../support/ntfy.ts';
import { makeWorld, skillsWith } from '../support/world.ts';

const ZONE = 'America/Chicago';
/** Monday, 10:00 there. */
const NOW = '2027-01-04T16:00Z';
const read = (sentence, now = NOW, zone = ZONE) => readReminder(sentence, Date.parse(now), zone);

t.test('a sentence is split into when and what', async (t) => {
  for (const [sentence, due, text = 'x'] of [
    ['tomorrow 9am call the dentist', 'Tue 5 Jan 2027 09:00', 'call the dentist'],
    ['in 20 minutes tea', 'Mon 4 Jan 2027 10:20', 'tea'],
    ['remind me to call mum at 17:30', 'Mon 4 Jan 2027 17:30', 'call mum'],
    ['Remind me tomorrow at 9am to call, then write', 'Tue 5 Jan 2027 09:00', 'call, then write'],
    ['call Zoë tomorrow at 3pm about the car 🚗.', 'Tue 5 Jan 2027 15:00', 'call Zoë about the car 🚗.'],
    ['me tomorrow at 9am to call the dentist', 'Tue 5 Jan 2027 09:00', 'call the dentist'],
    ['me in an hour and a half about the oven', 'Mon 4 Jan 2027 11:30', 'the oven'],
    ['tomorrow take evening pills', 'Tue 5 Jan 2027 18:00', 'take evening pills'],
    ['tomorrow buy sun cream', 'Tue 5 Jan 2027 09:00', 'buy sun cream'],
    ['on the 15th x', 'Fri 15 Jan 2027 09:00'],
    ['x on the 4th at 9am', 'Thu 4 Feb 2027 09:00'],
    ['friday the 22nd x', 'Fri 22 Jan 2027 09:00'],
    ['friday the 5th of March at 5pm x', 'Fri 5 Mar 2027 17:00'],
    ['pay rent on friday', 'Fri 8 Jan 2027 09:00', 'pay rent'],
    ['9am call Bob tomorrow', 'Tue 5 Jan 2027 09:00', 'call Bob'],
    ['friday call Bob in the evening', 'Fri 8 Jan 2027 18:00', 'call Bob'],
    ['TOMORROW\u00a09 AM,\r\nx\u001b', 'Tue 5 Jan 2027 09:00'],
    ['9am x', 'Tue 5 Jan 2027 09:00'],
    ['monday 9am x', 'Mon 11 Jan 2027 09:00'],
    ['monday 5pm x', 'Mon 4 Jan 2027 17:00'],
    ['next monday x', 'Mon 11 Jan 2027 09:00'],
    ['friday next week x', 'Fri 15 Jan 2027 09:00'],
    ['the day after tomorrow x', 'Wed 6 Jan 2027 09:00'],
    ['in 2 days x', 'Wed 6 Jan 2027 10:00'],
    ['in 1h30m x', 'Mon 4 Jan 2027 11:30'],
    ['today at 5 x', 'Mon 4 Jan 2027 17:00'],
    ['tomorrow evening at 7 x', 'Tue 5 Jan 2027 19:00'],
    ['tomorrow 9:30 x', 'Tue 5 Jan 2027 09:30'],
    ['at 17.30 x', 'Mon 4 Jan 2027 17:30'],
    ['05:30 x', 'Tue 5 Jan 2027 05:30'],
    ['tues 3pm x', 'Tue 5 Jan 2027 15:00'],
    ['x 3pm Weds', 'Wed 6 Jan 2027 15:00'],
    ['in three quarters of an hour x', 'Mon 4 Jan 2027 10:45'],
    ['in a quarter of an hour x', 'Mon 4 Jan 2027 10:15'],
    ['tomorrow at 6 in the evening x', 'Tue 5 Jan 2027 18:00'],
    [
      '3pm send money for the birthday holiday',
      'Mon 4 Jan 2027 15:00',
      'send money for the birthday holiday',
    ],
    ['3pm story time', 'Mon 4 Jan 2027 15:00', 'story time'],
    ['3pm remember 2 tomatoes', 'Mon 4 Jan 2027 15:00', 'remember 2 tomatoes'],
    ['noon x', 'Mon 4 Jan 2027 12:00'],
    ['midnight x', 'Tue 5 Jan 2027 00:00'],
    ['tonight at 1am x', 'Tue 5 Jan 2027 01:00'],
    ['13/04 9am x', 'Tue 13 Apr 2027 09:00'],
    ['the 5th of March x', 'Fri 5 Mar 2027 09:00'],
    ['29 feb 2028 x', 'Tue 29 Feb 2028 09:00'],
    ['2027-02-01T09:00+01:00 x', 'Mon 1 Feb 2027 02:00'],
  ]) {
    const found = read(sentence);
    t.same([formatDue(found.at, ZONE), found.text], [due, text], sentence);
  }
});

t.test('words that only look like a time stay in the text', async (t) => {
  for (const text of [
    'get the cat',
    'buy sun cream',
    'call May',
    'bake for 20 minutes',
    'buy 1/2 kg',
    'book a table for Friday',
    'move the 3pm meeting',
    'weekly report',
    'toast',
    'take morning pills',
    'meet on the 3rd floor',
    '2 pills',
    'read https://example.com/2027/01/09/a',
  ])
    t.strictSame(read(`tomorrow 9am ${text}`), {
      at: Date.parse('2027-01-05T15:00Z'),
      note: undefined,
      text,
    });
  for (const text of [
    'call Sandy and Freddy',
    'buy a sundae',
    'ask about working on holidays',
    'work on Christmas cards',
    'work on Sam’s birthday present',
    'Pacific Gas bill',
  ])
    t.equal(read(`at 5pm ${text}`).text, text);
  t.equal(read('tomorrow walk around 5 km').text, 'walk around 5 km');
  t.equal(read('at 6pm "ask about every Friday at 3pm"').text, 'ask about every Friday at 3pm');
});

t.test('what would be a guess is refused, with the reason', async (t) => {
  for (const [reason, ...sentences] of [
    [/names no time/, 'call the dentist', 'buy sun cream', 'plan the 3pm meeting', 'now x', 'feb 30 x'],
    [/has passed/, 'yesterday 9am x', 'today 9am x', 'jan 2 x', 'last friday x', '2 hours ago x'],
    [/could be 3 Apr or 4 Mar/, '03/04 9am x', '3.4.2027 x'],
    [/could be 5am or 5pm/, 'at 5 x', "tomorrow at 5 o'clock x", 'tomorrow 5:00 x'],
    [/could be/, 'at 9:30 x', 'friday midnight x', 'next friday x'],
    [
      /more than one time/,
      'at 9am and at 5pm x',
      'tomorrow at 12 in the evening x',
      '9-10am x',
      'friday or saturday x',
      'at 9am pay 03/04',
    ],
    [/sent once/, 'every Monday at 9am x', 'daily at 9am x', 'x on mondays', 'x every 2 hours'],
    [/sent once/, 'at 7pm on weekdays x', 'every 2nd Tuesday 8am x'],
    [/looks like a time zone/, 'at 3pm london time x', 'at 3pm new york time x', 'at 3pm Pacific x'],
    [
      /could not be read/,
      ...[
        'tmw',
        'Wensday',
        'Thrusday',
        'Firday',
        'Frdiay',
        'Fridat',
        'tomoz',
        'Christmas Eve',
        'on Halloween at',
        'Febuary 3 at',
        'on Christmas Eve at',
      ].map((day) => `${day} 3pm x`),
    ],
    [
      /could not be read/,
      'first Monday of March 9am x',
      'tonight at half past 9 x',
      'tomorrow evening at quarter past 7 x',
      'tomorrow around 5 x',
      'tomorrow half 7 x',
      'tomorrow at lunch x',
      'in 1 hr 30 x',
    ],
    [/not one day/, 'next week x', 'this weekend x'],
    [/names two days/, 'friday 5 jan x', 'friday the 21st x'],
    [/needs a time of day/, 'today x', 'this morning x'],
    [/looks like a time zone/, '3pm EST x', '3pm Europe/Berlin x', '3pm London time x'],
    [
      /could not be read/,
      '9am friday 22nd x',
      'the sunday after next x',
      'tomorrow 25:00 x',
      'tomorrow 9 x',
      'half past 5pm x',
    ],
    [/could not be read/, 'a week on friday x', 'in a day and a half x', 'tomorow 9am x'],
    [/limit of 10 years/, 'in 11 years x'],
    [/not what/, 'remind me tomorrow 9am'],
  ])
    for (const sentence of sentences) t.throws(() => read(sentence), reason, sentence);
});

t.test('times are the owner’s across clock changes, whatever the process’s zone', async (t) => {
  const cases = [
    ['tomorrow 9am x', '2027-03-13T16:00Z', ZONE, '2027-03-14T14:00:00Z'],
    ['in 24 hours x', '2027-03-13T16:00Z', ZONE, '2027-03-14T16:00:00Z'],
    ['in 1 day x', '2027-03-13T16:00Z', ZONE, '2027-03-14T15:00:00Z'],
    ['tomorrow 2:30am x', '2027-03-13T16:00Z', ZONE, '2027-03-14T08:00:00Z'],
    ['tomorrow 1:30am x', '2027-11-06T16:00Z', ZONE, '2027-11-07T06:30:00Z'],
    ['in 30 minutes x', '2027-11-07T06:45Z', ZONE, '2027-11-07T07:15:00Z'],
    ['in 30 minutes x', '2027-03-13T17:00Z', 'Asia/Tokyo', '2027-03-13T17:30:00Z'],
    ['tomorrow 9am x', '2027-01-04T16:00Z', 'Asia/Tokyo', '2027-01-06T00:00:00Z'],
    ['tonight at 1am x', '2027-01-05T06:30Z', ZONE, '2027-01-05T07:00:00Z'],
    ['on the 31st x', '2027-02-01T16:00Z', ZONE, '2027-03-31T14:00:00Z'],
    ['in 3 months x', '2027-01-31T16:00Z', ZONE, '2027-04-30T15:00:00Z'],
    ['in 1 month x', '2027-01-31T16:00Z', ZONE, '2027-02-28T16:00:00Z'],
  ];
  for (const own of ['America/New_York', 'Pacific/Kiritimati']) {
    process.env.TZ = own;
    t.same(
      cases.map(([sentence, now, zone]) => iso(read(sentence, now, zone).at)),
      cases.map((row) => row[3]),
    );
  }
  t.match(read(...cases[3]).note, /clocks skip 02:30/);
});

const DENTIST = { text: 'tomorrow 9am call the dentist' };
const DUE = '2027-01-05T15:00Z';
const waiting = async (world, at) => (await world.ask(listReminders, {}, at)).json.map(({ text }) => text);
async function withDentist(t, options) {
  const world = makeWorld(t, { zone: ZONE, ...options });
  await world.do(addReminder, DENTIST, NOW);
  return world;
}

t.test('a reminder is echoed, and sent once to every channel, in quiet hours too', async (t) => {
  const ntfy = await serveNtfy(t);
  const config = `quiet_hours: 06:00-12:00\nchannels: { ntfy: { topic: mine, base_url: "${ntfy.url}" } }`;
  const world = await withDentist(t, { config });
  const again = await world.do(addReminder, DENTIST, NOW);
  t.match(again.text(), /for Tue 5 Jan 2027 09:00 \(America\/Chicago\), in 23 hours: call the dentist$/);
  t.match(again.json, { due_at: '2027-01-05T15:00:00Z', zone: ZONE });

  await world.tick('2027-01-05T14:59Z');
  t.same(world.activity('reminders'), []);
  await Promise.all([world.tick(DUE), world.tick(DUE)]);
  await world.tick('2027-01-05T15:01Z');
  t.same(await world.texts('reminders'), ['Reminder: call the dentist']);
  t.equal(ntfy.texts().filter((text) => /dentist/.test(text)).length, 1);
  t.same(world.json('state/reminders.json').reminders, []);
});

t.test('a run that dies after queuing repeats nothing', async (t) => {
  let runs = 0;
  const die = () => Promise.reject(new Error('killed'));
  const skills = skillsWith('reminders', (context, run) =>
    run(runs++ ? context : { ...context, state: { ...context.state, update: die } }),
  );
  const world = await withDentist(t, { skills });
  for (const at of [DUE, '2027-01-05T15:01Z']) await world.tick(at);
  t.same(
    [runs, await world.texts('reminders'), await waiting(world)],
    [2, ['Reminder: call the dentist'], []],
  );
});

t.test('after a sleep it says that it is late, and a clock set back does not repeat it', async (t) => {
  const world = await withDentist(t);
  for (const at of ['2027-01-05T18:00Z', '2027-01-05T17:58Z', '2026-01-05T18:00Z', '2027-01-05T18:01Z'])
    await world.tick(at);
  t.same(await world.texts('reminders'), [
    'Reminder: call the dentist\nThis is 3 hours late: it was due on Tue 5 Jan 2027 09:00.',
  ]);
  t.same(await waiting(world), []);
});

t.test('a clock that is wrongly ahead loses no reminder', async (t) => {
  const once = await withDentist(t);
  for (const at of ['2028-01-04T16:01Z', '2027-01-04T16:02Z', DUE]) await once.tick(at);
  t.same(await once.texts('reminders'), ['Reminder: call the dentist'], 'one tick a year on sends nothing');

  const long = await withDentist(t);
  for (const at of ['2028-01-04T16:01Z', '2028-01-04T16:02Z', '2027-01-04T16:03Z']) await long.tick(at);
  t.match(await long.texts('reminders'), { length: 1, 0: /364 days late/ }, 'two may be a long sleep');
  t.same(await waiting(long), ['call the dentist']);
  for (const at of [DUE, '2027-01-05T15:01Z']) await long.tick(at);
  t.match(await long.texts('reminders'), { length: 2, 0: /^Reminder: call the dentist$/ });
});

t.test('reminders are listed and cancelled, keep no secret, and have limits', async (t) => {
  const world = await withDentist(t, { files: { 'secrets.env': 'DAYBELL_X=hunter22\n' } });
  const { json: added } = await world.do(addReminder, { text: 'at 6pm call about hunter22' });
  t.same(await waiting(world), ['call about [secret]', 'call the dentist']);
  await t.rejects(world.do(cancelReminder, { id: 'call' }), /More than one .* Give the id of one/);
  await t.rejects(world.do(cancelReminder, { id: 'vet' }), /No waiting reminder matches "vet"/);
  await world.do(cancelReminder, { id: added.id });
  t.match((await world.do(cancelReminder, { id: 'Dentist' })).text(), /^Cancelled .*: call the dentist$/);
  await world.tick(DUE);
  t.same(await world.texts('reminders'), []);

  await t.rejects(world.do(addReminder, { text: `9am ${'x'.repeat(1000)}` }), /limit of 1000 characters/);
  const reminders = Array.from({ length: 500 }, (_, index) => ({ ...added, id: String(index) }));
  world.write('state/reminders.json', JSON.stringify({ schema_version: 1, reminders }));
  await t.rejects(world.do(addReminder, DENTIST), /500 reminders are waiting/);
});

t.test('it is cancelled by whole words only, and says who set it if the owner did not', async (t) => {
  const world = await withDentist(t);
  for (const id of ['all', 'dent'])
    await t.rejects(world.do(cancelReminder, { id }), /No waiting reminder matches/);
  await world.do(cancelReminder, { id: 'The Dentist' });
  await world.do(addReminder, { text: 'at 5pm 给妈妈打电话' });
  await world.do(cancelReminder, { id: '妈妈' });
  const kid = { id: 'telegram-200002', seesAll: false, may: () => true };
  await world.do((session, input) => addReminder(session, input, kid), DENTIST);
  await world.tick(DUE);
  t.same(await world.texts('reminders'), ['Reminder from telegram-200002: call the dentist']);
});
