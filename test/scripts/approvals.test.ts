import { rmSync } from 'node:fs';
import t from 'tap';
import { namedDate } from '../../skills/nightly-housekeeping/named-date.ts';
import { openState } from '../../state/contract.ts';
import { approvals, askApproval } from '../../state/files/approvals.ts';
import { Store } from '../../state/store.ts';
import { approve, askAgain, deny, listApprovals, listTasks, revoke, run } from '../support/commands.ts';
import { serveNtfy } from '../support/ntfy.ts';
import { makeWorld } from '../support/world.ts';

const SKILL = 'nightly-housekeeping';
const TASK = 'Renew passport by 25 January';
const night = (world, day) => world.do(run, { skill: SKILL }, `2027-01-${day}T23:00Z`);
const list = async (world, at) => (await world.ask(listApprovals, { all: true }, at)).json;
const statuses = async (world, at) => (await list(world, at)).map(({ status }) => status);

async function asked(t, { config = '', files = { 'todo.txt': `${TASK}\n` } } = {}) {
  const world = makeWorld(t, { config, files });
  await night(world, '04');
  return { world, id: (await list(world))[0].id };
}

t.test('which date a title names', async (t) => {
  // Written on a Monday. Each row gives the date with and without knowing that.
  const rows = [
    ['Renew passport by 2027-03-04', '03-04', '03-04'],
    ['Tax return (31/1/2027)', '01-31', '01-31'],
    ['Pasted 25\u00a0January', '01-25', '01-25'],
    ['Steuer bis 5.2.2027', '02-05', '02-05'],
    ['Send slides Jan 15, 2027.', '01-15', '01-15'],
    ['Gift for the 3rd of March +home', '03-03', '03-03'],
    ['Dentist Fri 15 Jan at 10:30', '01-15', '01-15'],
    ['Dentist on Friday, January 15th', '01-15', '01-15'],
    ['Book hall for Sept 9 2027', '09-09', '09-09'],
    ['Call the bank tomorrow', '01-05'],
    ['Bins out on Thursday evening', '01-07'],
    ['Call Sam Friday @phone', '01-08'],
    ['Chase the invoice in 2 weeks', '01-18'],
    ...[
      'Pay 3/4/2027',
      'Pay 30 February',
      'File receipts of 20 December',
      'Minutes of 2026-12-01',
      'Move 10 Jan meeting to 12 Jan',
      'Fair 3-5 March',
      'Fair March 3 or 4',
      'Dentist Thursday 15 Jan',
      'Book after 15 January',
      'Order it a week before 15 January',
      'Invoice 20270304',
      'Plan t:2027-03-04',
      'Read https://example.com/2027/03/04',
      'Upgrade to version 2027.3.4',
      'Call Jan 9 times',
      'Buy bulbs, 2 may do',
      'Budget for March 2027',
      'Gym every Friday',
      'Gym next Friday',
      'Gym on Monday',
      'Wait for Black Friday',
      'Watch Friday Night Lights',
      'Go the day after tomorrow',
      'Print tomorrow’s agenda',
    ].map((title) => [title]),
  ];
  const today = '2027-01-04';
  t.same(
    rows.map(([title]) => [
      title,
      ...[today, undefined].flatMap((created) => namedDate(title, { today, created })?.slice(5) ?? []),
    ]),
    rows,
  );
  t.equal(namedDate('Pay on 2 February', { today: '2027-12-20' }), '2028-02-02');
  t.equal(namedDate('Call tomorrow', { today, created: '2026-12-01' }), undefined);
});

t.test('it asks once, after quiet hours, and writes one line only when approved', async (t) => {
  const todo = `\ufeffLearn Welsh\r\n(B) ${TASK} +trip\r\nx Posted on 9 January\r\n`;
  const world = makeWorld(t, { config: 'quiet_hours: 22:00-07:00', files: { 'todo.txt': todo } });
  await world.tick('2027-01-04T23:00Z');
  const [{ id, ...request }] = await list(world);
  t.match(request, {
    action: 'set-due-date',
    status: 'pending',
    target: { list: 'todo.txt' },
    scope: { due: '2027-01-25' },
  });
  t.match(world.json('state/outbox.json').queued, { length: 1, 0: { approval: id } }, 'it is held');
  for (const time of ['05T07:00', '05T23:00', '06T07:00']) await world.tick(`2027-01-${time}Z`);
  t.match(await world.texts(SKILL), {
    length: 1,
    0: new RegExp(`Mon 25 Jan 2027\\?\nYes: daybell approvals approve ${id}`),
  });
  t.equal(world.read('todo.txt'), todo);

  world.write('todo.txt', todo.replace('Learn', 'Moved down\r\nLearn'));
  for (const _ of ['once', 'twice']) t.match(await world.do(approve, { id }), { json: { status: 'used' } });
  t.equal(
    world.read('todo.txt'),
    todo.replace('Learn', 'Moved down\r\nLearn').replace('+trip', '+trip due:2027-01-25'),
  );
  t.same(
    world
      .activity()
      .flatMap(({ events = [] }) =>
        events.flatMap(({ kind, subject, detail }) =>
          kind === 'approval' && subject === id ? detail.split(':')[0] : [],
        ),
      ),
    ['requested', 'granted', 'used'],
  );
  await t.rejects(world.do(revoke, { id }), /written; to undo it, edit the task/);
  world.write('todo.txt', todo);
  await night(world, '06');
  t.same([await statuses(world), world.read('todo.txt')], [['used'], todo], 'a grant is good for one write');
});

t.test('a Markdown task is dated in its own format, from the day it was written', async (t) => {
  const files = { 'plans.md': '- [ ] Pack by Friday ➕ 2027-01-04 ^a1\n' };
  const { world, id } = await asked(t, { config: 'tasks: [plans.md]', files });
  await world.do(approve, { id });
  t.equal(world.read('plans.md'), '- [ ] Pack by Friday ➕ 2027-01-04 📅 2027-01-08 ^a1\n');
});

t.test('silence blocks the task in plain sight, until the owner opens the request again', async (t) => {
  const { world, id } = await asked(t);
  t.same(await statuses(world, '2027-01-07T22:59Z'), ['pending']);
  t.match((await world.ask(listApprovals, {}, '2027-01-07T23:00Z')).text(), 'the task is blocked');
  await t.rejects(world.do(approve, { id }), /expired.*approvals ask/);
  const tasks = await world.ask(listTasks, {});
  t.match([tasks.json, tasks.text()], [[{ blocked: true }], new RegExp(`${TASK} — blocked.* ask ${id}`)]);

  for (const time of ['08T08:00', '08T23:00', '09T08:00']) await world.tick(`2027-01-${time}Z`);
  t.match((await world.texts('morning-brief')).at(-1), `${TASK} — blocked`);
  t.match((await world.texts('morning-brief')).at(-1), /Waiting for you\n• 1 task blocked[^\n]*$/);
  t.same([(await world.texts(SKILL)).length, world.read('todo.txt')], [1, `${TASK}\n`]);

  await world.do(askAgain, { id });
  t.notMatch((await world.ask(listTasks, {})).text(), 'blocked');
  await world.do(approve, { id });
  t.equal(world.read('todo.txt'), `${TASK} due:2027-01-25\n`);
});

t.test('a denial is final, whatever list or priority the task is given', async (t) => {
  const { world, id } = await asked(t);
  await world.do(deny, { id });
  for (const operation of [approve, askAgain]) await t.rejects(world.do(operation, { id }), /is denied/);
  world.configure('tasks: [other.txt]');
  world.write('other.txt', `(A) ${TASK}\n`);
  await night(world, '09');
  t.same(await statuses(world), ['denied']);
});

t.test('a grant is used only while it stands', async (t) => {
  const rewrite = (text) => (world) => world.write('todo.txt', text);
  const cases = [
    ['left alone', () => {}, ['used'], `${TASK} due:2027-01-25\n`],
    ['written just before a crash', rewrite(`${TASK} due:2027-01-25\n${TASK}\n`), ['used']],
    ['revoked', (world, id) => world.do(revoke, { id }), ['revoked']],
    ['too old', () => {}, ['expired'], undefined, '07'],
    ['the clock set back', () => {}, ['expired'], undefined, '01'],
    ['locked since', (world) => world.configure('approvals: { mode: Locked }'), ['granted']],
    ['reworded', rewrite('Renew passport by 26 January\n'), ['lapsed', 'pending']],
    ['given a priority', rewrite(`(A) ${TASK}\n`), ['lapsed', 'pending']],
    ['dated by hand', rewrite(`${TASK} due:2027-01-20\n`), ['lapsed']],
    ['done', rewrite(`x ${TASK}\n`), ['lapsed']],
    ['gone', rewrite(''), ['lapsed']],
  ];
  for (const [name, meanwhile, expected, written, day = '05'] of cases) {
    const { world, id } = await asked(t);
    await world.do(approve, { id, later: true });
    await meanwhile(world, id);
    const before = world.read('todo.txt');
    await night(world, day);
    t.same([await statuses(world), world.read('todo.txt')], [expected, written ?? before], name);
  }
});

t.test('a list that is out of reach lapses nothing, and the night finishes the write', async (t) => {
  const { world, id } = await asked(t, { config: 'tasks: [away.txt]', files: { 'away.txt': TASK } });
  rmSync(world.file('away.txt'));
  t.match(await world.do(approve, { id }), { json: { status: 'granted' }, failures: [/was not written/] });
  world.write('away.txt', TASK);
  await night(world, '05');
  t.equal(world.read('away.txt'), `${TASK} due:2027-01-25`);
});

t.test('500 such tasks make one message, and none when locked', async (t) => {
  const todo = Array.from({ length: 500 }, (_, n) => `Parcel #${n} by ${28 - (n % 9)} February\n`).join('');
  const world = makeWorld(t, { config: 'approvals: { mode: locked }', files: { 'todo.txt': todo } });
  await night(world, '03');
  t.same(await list(world), []);
  world.configure('');
  await night(world, '04');
  // As if the run had died between the message and the state.
  for (const name of ['approvals.json', 'last-good/approvals.json']) rmSync(world.file(`state/${name}`));
  for (const day of ['05', '06', '12']) await night(world, day);
  t.match(await world.texts(SKILL), { length: 1, 0: /Sat 20 Feb.*49 more requests.*450/s });
  t.equal((await list(world)).length, 50);
});

t.test('a skill’s right lets it neither grant, widen nor erase', async (t) => {
  const { world, id } = await asked(t);
  const state = openState(new Store(world.path), { actor: SKILL, reads: [], writes: [askApproval] });
  const refuses = (requests) =>
    t.rejects(
      state.update(approvals, () => ({ requests, rounds: 1 })),
      /does not let/,
    );
  const [request] = (await state.read(approvals)).requests;
  await refuses([{ ...request, status: 'granted' }]);
  await refuses([request, { ...request, id: 'new', status: 'granted' }]);
  await refuses([{ ...request, scope: { ...request.scope, due: '2027-12-31' } }]);
  await world.do(deny, { id });
  await refuses([]);
});

t.test('a request that is answered while it waits to be sent is not asked', async (t) => {
  const ntfy = await serveNtfy(t);
  const channels = `channels: { ntfy: { topic: my-private-topic, base_url: "${ntfy.url}" } }`;
  const { world, id } = await asked(t, { config: `quiet_hours: 22:00-07:00\n${channels}` });
  await world.do(deny, { id }, '2027-01-04T23:10Z');
  await world.tick('2027-01-05T08:00Z');
  t.match(JSON.stringify(ntfy.accepted), /Tuesday 5 January/);
  t.notMatch(JSON.stringify(ntfy.accepted), /May I/);
});
