// A clock that is wrong for a while, and is then put right.
import { rmSync } from 'node:fs';
import t from 'tap';
import { hostJob } from '../../scripts/runner/host.ts';
import { openSession } from '../../scripts/runner/session.ts';
import { tick } from '../../scripts/runner/tick.ts';
import { Store } from '../../state/store.ts';
import { calendar, event } from '../support/calendars.ts';
import {
  addReminder,
  addTask,
  approve,
  cancelReminder,
  cancelWatch,
  listApprovals,
  listReminders,
} from '../support/commands.ts';
import { watchingWorld } from '../support/github.ts';
import { makeHome } from '../support/home.ts';
import { cliFor } from '../support/processes.ts';
import { makeWatcher, season, show } from '../support/watchlist.ts';
import { DAY, HOUR, MINUTE, makeWorld, skillsWith } from '../support/world.ts';

const at = (time) => Date.parse(`2027-01-${time}Z`);
const TEN = at('04T10:00');
const YEAR = 365 * DAY;

/** When the skill's messages were made, but for those of `wrong` ticks. */
async function sent(world, skill, wrong = []) {
  const times = (await world.messages(skill)).map(({ created_at }) => created_at);
  return times.filter((time) => !wrong.includes(Date.parse(time))).map((time) => time.slice(8, 16));
}

/** It is 10:00 on Monday, the brief has gone, and there is a reminder at noon and a meeting at 15:10. */
async function morning(t, options) {
  const files = { 'calendars/a.ics': calendar(event('Call', 'DTSTART:20270104T151000Z')) };
  const world = makeWorld(t, { files, ...options });
  await world.tick(at('04T08:00'));
  const runs = world.json('state/runs.json');
  // The home is years old.
  world.write(
    'state/runs.json',
    JSON.stringify({ ...runs, clock: { ...runs.clock, since: TEN - 3 * YEAR } }),
  );
  await world.do(addReminder, { text: 'at 12:00 call the dentist' });
  await world.tick(TEN);
  return world;
}

async function restOfTheDay(t, world, wrong) {
  for (const time of ['04T10:05', '04T12:00', '04T14:55', '04T23:00', '05T08:00']) await world.tick(at(time));
  t.same(await sent(world, 'reminders', wrong), ['04T12:00']);
  t.same(await sent(world, 'check-calendar', wrong), ['04T14:55']);
  t.same(await sent(world, 'morning-brief', wrong), ['04T08:00', '05T08:00']);
  t.ok(world.runs('nightly-housekeeping').some(([, time]) => time === '2027-01-04T23:00:00Z'));
  t.same(world.json('state/health.json').problems, []);
}

for (const [name, by] of Object.entries({
  '5 hours': 5 * HOUR,
  'a day': DAY,
  '20 days': 20 * DAY,
  'a year': YEAR,
}))
  t.test(`after ticks that were ${name} fast, everything comes at its time`, async (t) => {
    const world = await morning(t);
    const wrong = [1, 2, 3].map((minute) => TEN + by + minute * MINUTE);
    for (const time of wrong) await world.tick(time);
    await restOfTheDay(t, world, wrong);
    t.match(await world.texts('runner'), { length: 1, 0: /clock went back .* came early or in error/s });
    t.notOk(world.activity().some(({ outcome }) => outcome === 'missed'));
    const ids = (await world.messages()).map(({ id }) => id);
    t.equal(new Set(ids).size, ids.length, 'no channel can take the second for a repeat');
  });

for (const [name, leaps] of Object.entries({
  'is fast twice': [5, 0, 5],
  'leaps twice': [5, 24],
  'is put right in two steps': [24, 5],
  'is fast and then slow': [5, -500_000],
}))
  t.test(`a clock that ${name}`, async (t) => {
    const world = await morning(t);
    const wrong = leaps.map((hours, index) => TEN + hours * HOUR + (index + 1) * MINUTE);
    for (const time of wrong) await world.tick(time);
    await restOfTheDay(t, world, wrong);
  });

t.test('a false alert does not stay, and one that was still waiting is not sent', async (t) => {
  const world = await morning(t, { config: 'quiet_hours: "22:00-07:00"' });
  await world.tick(at('05T22:30'));
  t.match(world.json('state/health.json').problems, [{ id: 'missed:morning-brief' }]);
  await world.tick(at('04T10:01'));
  t.same([world.json('state/health.json').problems, await world.texts('heartbeat')], [[], []]);
});

t.test('what the owner did meanwhile stands', async (t) => {
  const world = await morning(t);
  await world.do(addReminder, { text: 'on 20 January at 9am pay the rent' });
  await world.tick(TEN + DAY);
  await world.do(cancelReminder, { id: 'rent' });
  await world.do(addReminder, { text: 'on 9 January at 9am feed the cat' });
  await world.do(addTask, { text: 'Buy milk' });
  await world.tick(TEN + MINUTE);
  t.same(
    (await world.ask(listReminders, {})).json.map(({ text }) => text),
    ['call the dentist', 'feed the cat'],
  );
  t.match(world.read('todo.txt'), 'Buy milk');
});

for (const [name, wrong] of Object.entries({ waiting: [], 'already sent': ['24T10:31'] }))
  t.test(`a reminder that was set under a fast clock is named, when it is ${name}`, async (t) => {
    const world = await morning(t);
    await world.tick(at('24T10:01'));
    await world.do(addReminder, { text: 'in 30 minutes oven' });
    for (const time of [...wrong, '04T10:05', '04T10:35']) await world.tick(at(time));
    const notices = await world.texts('runner');
    t.match(notices, { length: 1, 0: /set it again:\n- Sun 24 Jan 2027 10:31: oven \(\w{8}\)$/ });
    t.notMatch(notices[0], 'dentist');
  });

t.test('a home whose first tick was fast is told why its brief comes again', async (t) => {
  const world = makeWorld(t);
  for (const time of ['04T13:50', '04T10:01']) await world.tick(at(time));
  t.match(await world.texts('runner'), { length: 1, 0: /went back .* 1 message came early/s });
});

t.test('an event on a day that the last look did not see is not new', async (t) => {
  const files = { 'calendars/a.ics': calendar(event('Dentist', 'DTSTART:20270105T151000Z')) };
  const world = makeWorld(t, { files });
  for (const time of [TEN + 90 * DAY, TEN + 5 * MINUTE]) await world.tick(time);
  t.same(await world.texts('check-calendar'), []);
});

t.test('a slow clock that a night’s sleep could explain repeats a reminder, with a warning', async (t) => {
  const world = await morning(t);
  for (const time of ['04T22:00', '05T08:00']) await world.tick(at(time));
  await world.do(addReminder, { text: 'at 08:45 pills' });
  for (const time of ['05T08:45', '05T12:50', '05T08:00', '05T08:45']) await world.tick(at(time));
  const texts = (await world.texts()).filter((text) => /Reminder: pills|come twice/.test(text));
  t.same(texts.map((text) => /come twice/.test(text)).sort(), [false, false, true]);
});

for (const [name, [wrong, right]] of Object.entries({
  'that night': [['04T10:01'], ['03T23:00', '04T23:00']],
  'the next morning': [['04T10:01'], ['04T07:00']],
  'that night, after a whole false night': [
    ['03T23:00', '04T23:00'],
    ['03T23:00', '04T23:00'],
  ],
}))
  t.test(`a summary that was filed 90 days early gives way ${name}`, async (t) => {
    const april = (time) => `2027-04-${time}Z`;
    const world = await morning(t);
    for (const time of [...wrong.map(april), TEN + MINUTE]) await world.tick(time);
    t.match(world.read('memory/weekly/2027-W13.md'), 'nothing recorded');
    world.write('calendars/b.ics', calendar(event('Picnic', 'DTSTART:20270403T120000Z')));
    for (const time of right) await world.tick(april(time));
    const [, ...sections] = world.read('memory/weekly/2027-W13.md').split('## 2027-04-03');
    t.same(
      sections.map((text) => text.match(/Summary: .*/g)),
      [['Summary: 1 event (Picnic).']],
    );
  });

t.test('a watch that timed out goes on, unless it was cancelled', async (t) => {
  const story = await watchingWorld(t);
  story.repository.open(8);
  await story.add({ until: '2027-01-10' }, 0);
  await story.add({ target: 'acme/app#8', until: '2027-06-01' });
  for (const minute of [5, 20 * 1440]) await story.tick(minute);
  t.match(await story.news(), [/end date/]);
  await story.do(cancelWatch, { id: 'app-8' });
  t.same(await story.polls(10, 15, 5), [10, 15]);
  t.match([await story.watch(), await story.watch('app-8')], [{ status: 'active' }, { status: 'cancelled' }]);
  t.same(story.world.json('state/memory.json').facts, []);
});

t.test('a premiere is told on its day', async (t) => {
  const world = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2027-01-10')])]);
  await world.add('Ferry');
  for (const time of ['04T12:00', '24T12:01', '04T12:02', '05T08:00', '10T23:00', '11T08:00'])
    await world.tick(at(time));
  const told = (await world.messages('morning-brief')).filter(({ text }) => /Ferry.* is out/.test(text));
  t.same(
    told.map(({ created_at }) => created_at.slice(8, 10)),
    ['11', '24'],
  );
});

t.test('a request that expired can still be approved', async (t) => {
  const world = makeWorld(t, { files: { 'todo.txt': 'Renew passport by 25 March\n' } });
  for (const time of ['04T23:00', '24T23:01', '04T23:02']) await world.tick(at(time));
  const { json: requests } = await world.ask(listApprovals, {});
  t.match(requests, { length: 1, 0: { status: 'pending' } });
  await world.do(approve, { id: requests[0].id });
  await world.tick(at('05T23:00'));
  t.match(world.read('todo.txt'), 'due:2027-03-25');
});

for (const [name, steps] of Object.entries({
  'is adjusted by ten minutes': ['2027-01-04T11:55Z'],
  'says 1970 for days': ['1970-01-01T00:00Z', '1970-01-01T09:00Z', '1970-01-02T09:00Z'],
  'says 1970 at each start': ['1970-01-01T00:00Z', '2027-01-04T12:06Z', '1970-01-01T00:00Z'],
  'says last year': ['2026-01-04T07:00Z', '2026-01-04T08:00Z', '2026-01-05T08:00Z'],
  'starts five hours slow': ['2027-01-04T07:06Z', '2027-01-04T07:07Z'],
}))
  t.test(`a clock that ${name} doubles nothing`, async (t) => {
    const world = await morning(t);
    for (const time of [at('04T12:00'), at('04T12:05'), ...steps, at('04T12:10'), at('04T12:30')])
      await world.tick(time);
    t.same(await sent(world, 'reminders'), ['04T12:00']);
    t.equal((await world.texts('morning-brief')).filter((text) => /4 January 2027/.test(text)).length, 1);
    t.equal(world.runs('morning-brief').filter(([date]) => date === '2027-01-04').length, 1);
  });

t.test('a return from 1970 is no leap, even soon after a correction', async (t) => {
  const world = await morning(t);
  for (const time of [TEN + YEAR, TEN + MINUTE, 0, TEN + 2 * MINUTE, TEN - YEAR]) await world.tick(time);
  t.equal(world.json('state/runs.json').clock.step.stage, 'slow');
});

t.test('a brief is owed again even if the log no longer holds its run', async (t) => {
  const world = await morning(t);
  await world.tick(TEN + DAY);
  rmSync(world.file('state/undo'), { recursive: true });
  for (const time of ['04T10:01', '05T08:00']) await world.tick(at(time));
  t.same(await sent(world, 'morning-brief', [TEN + DAY]), ['04T08:00', '05T08:00']);
});

/** A tick in which the clock jumps as that skill ends. */
async function tickAcrossJump(world, skill, from, to) {
  let now = from;
  const skills = skillsWith(skill, (context, run) => run(context).finally(() => (now = to)));
  const startHost = () => ({ run: (job) => hostJob(skills, job), dismiss() {} });
  await tick(await openSession({ home: world.path, mode: 'schedule', startHost, clock: () => now }));
}

t.test('a fast clock is put right in the middle of a tick', async (t) => {
  const world = await morning(t);
  await tickAcrossJump(world, 'morning-brief', TEN + DAY, TEN + MINUTE);
  await restOfTheDay(t, world, [TEN + DAY]);
});

t.test('a slow clock is put right in the middle of a tick', async (t) => {
  const world = await morning(t);
  await world.tick(at('04T12:00'));
  await tickAcrossJump(world, 'tz-sync', at('04T07:01'), at('04T12:01'));
  t.same([await sent(world, 'reminders'), await sent(world, 'morning-brief')], [['04T12:00'], ['04T08:00']]);
});

t.test('a home that began a year fast has that day’s brief when it comes', async (t) => {
  const world = makeWorld(t);
  for (const time of [TEN + YEAR, TEN, TEN + 3 * DAY, TEN + YEAR - 2 * HOUR]) await world.tick(time);
  t.equal(world.runs('morning-brief').filter(([date]) => date === '2028-01-04').length, 2);
});

t.test('a correction that dies at any write is finished by the next tick', async (t) => {
  const { update } = Store.prototype;
  t.teardown(() => Object.assign(Store.prototype, { update }));
  const wrong = [TEN + DAY];
  for (let writes = 0, isFinished = false; !isFinished; writes++) {
    const world = await morning(t);
    await world.tick(wrong[0]);
    let left = writes;
    Store.prototype.update = async function (...given) {
      const result = await update.apply(this, given);
      if (left-- <= 0) throw new Error('killed');
      return result;
    };
    await t.rejects(world.tick(TEN + MINUTE), /killed/);
    Store.prototype.update = update;
    isFinished = world.json('state/runs.json').clock.step.stage === 'undone';
    for (const time of ['04T12:00', '05T08:00']) await world.tick(at(time));
    t.same(
      [
        await sent(world, 'reminders', wrong),
        await sent(world, 'morning-brief', wrong),
        await sent(world, 'runner'),
      ],
      [['04T12:00'], ['04T08:00', '05T08:00'], ['04T10:01']],
    );
  }
});

t.test('the owner’s skills are taken back too, through the built command', async (t) => {
  const source = `import { defineFile, defineSkill, z } from 'daybell';
const counter = (name, more) => defineFile({ name, holds: 'A count', version: 1, schema: z.object({ n: z.number() }), empty: { n: 0 }, ...more });
const [days, runs] = [counter('days.json'), counter('runs.json', { undo: 'never' })];
export const manifest = defineSkill({ name: 'tally', schedule: { at: '06:00' }, owns: [days, runs] });
export async function run({ send, state, runKey }) {
  const next = async (file) => (await state.update(file, ({ n }) => ({ n: n + 1 }))).after.n;
  await send({ key: runKey, text: 'Day ' + (await next(days)) + ', run ' + (await next(runs)) });
}`;
  const { json } = cliFor(makeHome(t, { files: { 'skills/tally/skill.mjs': source } }));
  const texts = [];
  for (const time of ['04T07:00', '05T07:01', '04T07:02', '05T06:00']) {
    const { delivered } = await json('tick', '--now', `2027-01-${time}Z`);
    texts.push(...delivered.filter(({ skill }) => skill === 'tally').map(({ text }) => text));
  }
  t.same(texts, ['Day 1, run 1', 'Day 2, run 2', 'Day 2, run 3']);
});
