import { truncateSync } from 'node:fs';
import t from 'tap';
import { MemoryFolder } from '../../skills/nightly-housekeeping/memory-folder.ts';
import { tidyLogs } from '../../skills/nightly-housekeeping/tidy.ts';
import { editFiles } from '../../state/owner-files/edit.ts';
import { calendar, event } from '../support/calendars.ts';
import { note, run } from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { makeWorld } from '../support/world.ts';

const HOUSEKEEPING = { skill: 'nightly-housekeeping' };

const SUNDAY = `# 2027-01-03

A paragraph of prose.

- 09:00 UTC [chat] Decided to sell the old bicycle
- 10:00 Renewed the car insurance policy online
- 11:00 Parked on level two
  near the lifts
- 12:00 Lunch spot for visitors #permanent
- 13:00 [short] I prefer the blue one
- 14:00 Drafted the grant report
- untimed bullet
`;

const FILES = {
  'memory/daily/2026-12-20.md': '- 10:00 Renewed the car insurance policy online\n',
  'memory/daily/2027-01-02.md': '\ufeffOnly prose, saved on Windows.\r\n',
  'memory/daily/2027-01-03.md': SUNDAY,
  'memory/daily/2027-01-04.md':
    '- 08:00 Tuned the piano\n- 09:00 Renewed the car insurance policy online today\n- 09:30 Tuned the piano again\n',
  'memory/daily/ideas.md': 'Not a day.',
};

t.test('a night: summary, repeats, filing by importance, highlights and originals', async (t) => {
  const world = makeWorld(t, {
    files: {
      ...FILES,
      'calendars/a.ics': calendar(event('Swim', 'DTSTART:20270104T100000Z')),
      'todo.txt': 'x 2027-01-04 Post parcel\nRent due:2027-01-01\nLearn Welsh\n',
    },
  });
  const originals = world.snapshot('memory/daily');
  await world.tick('2027-01-04T23:00Z');

  t.same(Object.keys(world.snapshot('memory/daily')), ['2027-01-04.md', 'ideas.md']);
  const { 'ideas.md': _, ...days } = originals;
  t.same(world.snapshot('memory/archive'), days, 'byte for byte, today too since it lost a line');
  t.equal(
    world.read('memory/daily/2027-01-04.md'),
    `- 09:00 Renewed the car insurance policy online today (also noted 2027-01-03 10:00)
- 09:30 Tuned the piano again (also noted 08:00)
- 23:00 [daybell] Summary: 1 event (Swim), 1 task done (Post parcel), 1 task still due.
`,
  );
  t.equal(
    world.read('memory/weekly/2026-W53.md'),
    `# 2026-W53

<!-- archive/2027-01-02.md -->
## 2027-01-02 Saturday

### Notes

Only prose, saved on Windows.

<!-- archive/2027-01-03.md -->
## 2027-01-03 Sunday

### Permanent

- 09:00 UTC [chat] Decided to sell the old bicycle
- 12:00 Lunch spot for visitors #permanent

### Medium

- 14:00 Drafted the grant report

### Short

- 11:00 Parked on level two
  near the lifts
- 13:00 [short] I prefer the blue one

### Notes

A paragraph of prose.

- untimed bullet

`,
  );
  t.match(world.read('memory/weekly/2026-W51.md'), 'Renewed', 'a day outside the three is not compared');
  t.equal(
    world.read('memory/highlights.md'),
    '# Highlights\n\n- 2027-01-03 09:00 UTC [chat] Decided to sell the old bicycle\n- 2027-01-03 12:00 Lunch spot for visitors #permanent\n',
  );
  t.match(world.json('state/morning-brief-pending.json').items, { length: 1, 0: { text: 'Learn Welsh' } });

  const after = [world.snapshot('memory'), world.read('state/morning-brief-pending.json')];
  await world.do(run, HOUSEKEEPING, '2027-01-04T23:30Z');
  t.same(
    [world.snapshot('memory'), world.read('state/morning-brief-pending.json')],
    after,
    'a rerun changes nothing',
  );
  t.same(await world.messages(), []);
});

t.test('a repeat of a day that is already filed replaces it there, and the owner’s edits stay', async (t) => {
  const world = makeWorld(t);
  await world.do(note, { text: 'I prefer an aisle seat on flights' }, '2027-01-04T10:00Z');
  await world.tick('2027-01-05T23:00Z');
  for (const name of ['weekly/2027-W01.md', 'highlights.md'])
    world.write(`memory/${name}`, `${world.read(`memory/${name}`)}My own line.\n`);
  await world.do(note, { text: 'I prefer an aisle seat on flights and trains' }, '2027-01-06T10:00Z');
  await world.tick('2027-01-06T23:00Z');
  await world.tick('2027-01-07T23:00Z');
  for (const name of ['weekly/2027-W01.md', 'highlights.md']) {
    t.same(
      world.read(`memory/${name}`).match(/aisle.*|My own line/g),
      ['My own line', 'aisle seat on flights and trains (also noted in part 2027-01-04 10:00)'],
      name,
    );
  }
  t.match(world.read('memory/archive/2027-01-04.md'), 'aisle seat on flights');
});

t.test('a weekly file and the highlights are in the archive before a line is taken from them', async (t) => {
  const world = makeWorld(t);
  await world.do(note, { text: 'I prefer tea' }, '2027-01-04T10:00Z');
  await world.do(run, HOUSEKEEPING, '2027-01-05T23:00Z');
  const typed = '- 11:00 paid the gas bill for the flat\n- 12:00 fed the cat\n';
  const week = world.read('memory/weekly/2027-W01.md') + typed;
  const highlights = world.read('memory/highlights.md');
  world.write('memory/weekly/2027-W01.md', week);
  for (const text of ['paid the water bill for the flat', 'fed the cat', 'I prefer tea'])
    await world.do(note, { text }, '2027-01-06T10:00Z');
  await world.do(run, HOUSEKEEPING, '2027-01-06T23:00Z');

  t.match(world.snapshot('memory/archive'), { '2027-W01.md': week, 'highlights.md': highlights });
  t.same(world.read('memory/weekly/2027-W01.md').match(/gas|cat|tea/g), ['gas']);
  t.match(world.read('memory/daily/2027-01-06.md'), '- 10:00 fed the cat (also noted 2027-01-04 12:00)\n');
});

t.test('a daily habit keeps every time, on lines that stay short', async (t) => {
  const world = makeWorld(t);
  for (const day of ['04', '05', '06', '07', '08']) {
    world.write(
      `memory/daily/2027-01-${day}.md`,
      '- 09:14 took 400 mg ibuprofen\n- 7:14 pm took 400 mg ibuprofen\n',
    );
    await world.do(run, HOUSEKEEPING, `2027-01-${day}T23:00Z`);
  }
  t.same(
    (world.read('memory/weekly/2027-W01.md') + world.read('memory/daily/2027-01-08.md')).match(
      /.*ibuprofen.*/g,
    ),
    [
      '- 7:14 pm took 400 mg ibuprofen (also noted 2027-01-04 09:14, 2027-01-04 7:14 pm, 2027-01-05 09:14, 2027-01-05 7:14 pm, 09:14)',
      '- 7:14 pm took 400 mg ibuprofen (also noted 2027-01-07 09:14, 2027-01-07 7:14 pm, 09:14)',
    ],
  );
});

t.test('a log that is added to after it was filed has only the new lines filed', async (t) => {
  const world = makeWorld(t, { files: { 'memory/daily/2027-01-04.md': 'First.\n' } });
  await world.do(run, HOUSEKEEPING, '2027-01-05T01:00Z');
  world.write('memory/daily/2027-01-04.md', 'First.\nSecond.\n');
  await world.do(run, HOUSEKEEPING);
  t.same(world.read('memory/weekly/2027-W01.md').match(/First|Second/g), ['First', 'Second']);
});

t.test('notes go by the local date, and one made after 23:00 is filed too', async (t) => {
  const world = makeWorld(t, { zone: 'America/Los_Angeles' });
  await world.tick('2027-01-04T23:00-08:00');
  await world.do(note, { text: 'Late idea\n\n- 07:00 not an entry' }, '2027-01-04T23:30-08:00');
  const daily = world.read('memory/daily/2027-01-04.md');
  t.match(daily, /\n- 23:30 Late idea\n {2}- 07:00 not an entry\n$/);
  await world.tick('2027-01-05T23:00-08:00');
  t.equal(world.read('memory/archive/2027-01-04.md'), daily);
  t.match(world.read('memory/weekly/2027-W01.md'), 'Late idea');
});

t.test('a day that comes back, as after a flight west, is kept beside the first', async (t) => {
  const world = makeWorld(t, { files: { 'memory/daily/2027-01-04.md': 'First time.\n' } });
  await world.do(run, HOUSEKEEPING, '2027-01-05T01:00Z');
  world.write('memory/daily/2027-01-04.md', Buffer.from('Second time, in a caf\xe9.\n', 'latin1'));
  await world.do(run, HOUSEKEEPING);
  t.same(world.snapshot('memory/archive'), {
    '2027-01-04.2.md': 'Second time, in a caf\xe9.\n',
    '2027-01-04.md': 'First time.\n',
  });
  t.match(world.read('memory/weekly/2027-W01.md'), /First time.*Second time/s);
});

t.test('a run cut off after any of its writes is finished by the next, with the same result', async (t) => {
  const cutEverywhere = async (night) => {
    const tidy = async (home, writes) => {
      const memory = new MemoryFolder(home.path);
      tidyLogs(memory, { ...night, time: '23:00', summary: 'Summary: quiet.' });
      await editFiles(home.file('memory/logs'), () => memory.changes().slice(0, writes));
      return memory.changes().length;
    };
    const whole = makeFolder(t, FILES);
    const writes = await tidy(whole);
    t.ok(writes > 8);
    const cutAfter = async (cut) => {
      const home = makeFolder(t, FILES);
      await tidy(home, cut);
      await tidy(home);
      t.same(home.snapshot(), whole.snapshot(), `${night.today}, cut after ${cut}`);
    };
    await Promise.all(Array.from({ length: writes }, (_, index) => cutAfter(index + 1)));
  };
  await Promise.all(
    [
      { date: '2027-01-04', today: '2027-01-04' },
      { date: '2027-01-04', today: '2027-01-05' },
      { date: '2027-01-05', today: '2027-01-06' },
    ].map(cutEverywhere),
  );
});

t.test('a log past the size limit is named and left, and the rest is done', async (t) => {
  const world = makeWorld(t, { files: FILES });
  truncateSync(world.file('memory/daily/2027-01-02.md'), 17 * 2 ** 20);
  await t.rejects(
    world.do(run, HOUSEKEEPING, '2027-01-04T12:00Z'),
    /2027-01-02\.md is larger than the limit of 16 MiB/,
  );
  t.equal(world.read('memory/archive/2027-01-03.md'), SUNDAY);
});

t.test('a run set for the small hours sums up the day that has ended', async (t) => {
  const world = makeWorld(t, {
    config: 'schedule: { nightly-housekeeping: "02:00" }',
    files: { 'todo.txt': 'x 2027-01-05 Post parcel' },
  });
  await world.tick('2027-01-06T02:00Z');
  t.match(world.read('memory/weekly/2027-W01.md'), /2027-01-05 Tuesday.*1 task done/s);
});
