import { chmodSync, lstatSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import t from 'tap';
import { readTasks } from '../../../skills/_kit/tasks/lists.ts';
import { addTask, completeTask, listTasks } from '../../support/commands.ts';
import { makeFolder } from '../../support/home.ts';
import { makeWorld } from '../../support/world.ts';

const NOW = '2027-01-04T12:00Z';

function read(t, file, content) {
  const { tasks, problems } = readTasks(makeFolder(t, { [file]: content }).path, [{ file }]);
  const lines = tasks.map(({ done, priority, title, due }) =>
    [done && 'x', priority, title, due].filter(Boolean).join('|'),
  );
  return [...lines, ...problems.map(({ text }) => text)];
}

t.test('todo.txt', async (t) => {
  const lines = [
    '# Home',
    '(A) 2026-12-01 Pay rent +flat due:2027-01-05 @bank',
    '',
    '  (b) Позвонить маме DUE:5.1.2027  ',
    'x 2027-01-03 2026-12-01 Old due:nonsense',
    'X Also done',
    'xylophone lesson Due: 5 Jan 2027',
    'Query the amount due: 40 euros',
    'Chase overdue:yes',
    'X ray due:2027-01-05, then pharmacy',
  ];
  const expected = [
    'A|Pay rent +flat @bank|2027-01-05',
    'B|Позвонить маме|2027-01-05',
    'x|Old due:nonsense',
    'x|Also done',
    'xylophone lesson|2027-01-05',
    'Query the amount due: 40 euros',
    'Chase overdue:yes',
    'X ray, then pharmacy|2027-01-05',
  ];
  t.same(read(t, 'todo.txt', lines.join('\n')), expected);
  t.same(read(t, 'todo.txt', `\ufeff${lines.join('\r\n')}\r\n`), expected, 'BOM and CRLF');
  t.same(read(t, 'todo.txt', Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le')), expected, 'UTF-16');
});

t.test('Markdown checklists', async (t) => {
  const lines = [
    '# Plans',
    'Some prose, due:2027-01-05',
    '- a plain bullet',
    '- [a](https://example.com)',
    '- [ ] Book flights 📅 2027-01-05 ⏫',
    '    * [X] Renew passport ✅ 2027-01-02',
    '1. [ ] 買い物 due:2027年1月5日',
    '- [-] Dropped ⏳ 2027-01-02 ^abc123',
    '<!--',
    '- [ ] commented out',
    '-->',
    '- [ ]',
    '```',
    '- [ ] an example',
    '```',
    '+ [] x marks the spot',
  ];
  t.same(read(t, 'plans.md', lines.join('\n')), [
    'B|Book flights|2027-01-05',
    'x|Renew passport',
    '買い物|2027-01-05',
    'x|Dropped',
    'x marks the spot',
  ]);
});

t.test('a bad date, encoding or size is named with its remedy, and costs no other task', async (t) => {
  t.match(read(t, 'todo.txt', 'Fine\nVisa due:01/02/2027\nTax due:2027-13-01'), [
    'Fine',
    'Visa',
    'Tax',
    /^todo\.txt, line 2, "Visa.*could be 2027-01-02 or 2027-02-01/,
    /^todo\.txt, line 3, .*YYYY-MM-DD/,
  ]);
  t.match(read(t, 'todo.txt', Buffer.from('Fine\nCafé', 'latin1')).at(-1), /line 2.*Save the file as UTF-8/);
  t.match(read(t, 'todo.txt', `PK${'\0'.repeat(20)}`), [/not a text file/]);
  const home = makeFolder(t, { 'big.txt': '' });
  truncateSync(home.file('big.txt'), 9 * 2 ** 20);
  t.match(readTasks(home.path, [{ file: 'big.txt' }, { file: 'gone.md' }]).problems, [
    { text: /limit of 8 MiB/ },
    { text: /^gone\.md: it does not exist/ },
  ]);
});

t.test('add and done change one line, and keep the BOM, line breaks, mode and link', async (t) => {
  const world = makeWorld(t, {
    files: { 'synced/todo.txt': '\ufeff(A) 2027-01-01 Pay rent\r\n\r\nCall Ana' },
  });
  chmodSync(world.file('synced/todo.txt'), 0o644);
  symlinkSync('synced/todo.txt', world.file('todo.txt'));
  t.match((await world.do(addTask, { text: 'Buy\nmilk due:tomorrow', priority: 'c' }, NOW)).json, {
    id: '4',
    title: 'Buy milk',
    due: '2027-01-05',
  });
  await world.do(completeTask, { task: 'RENT' });
  t.equal(
    world.read('todo.txt'),
    '\ufeffx 2027-01-04 2027-01-01 Pay rent pri:A\r\n\r\nCall Ana\r\n(C) Buy milk due:2027-01-05\r\n',
  );
  t.ok(lstatSync(world.file('todo.txt')).isSymbolicLink());
  t.equal(statSync(world.file('todo.txt')).mode & 0o777, 0o644);
  t.same(
    (await world.ask(listTasks, {})).json.map(({ id }) => id),
    ['4', '3'],
  );
});

t.test('a Markdown list is edited in its own format', async (t) => {
  const world = makeWorld(t, {
    config: 'tasks: [a.md, b.md]',
    files: { 'a.md': '# A\n', 'b.md': '  - [ ] Nested\n' },
  });
  await world.do(addTask, { text: 'Pack', due: '9 Jan 2027' }, NOW);
  await world.do(completeTask, { task: 'b.md:1' });
  t.same(
    [world.read('a.md'), world.read('b.md')],
    ['# A\n- [ ] Pack 📅 2027-01-09\n', '  - [x] Nested ✅ 2027-01-04\n'],
  );
});

t.test('an edit that is unclear or would do harm changes nothing', async (t) => {
  const content = 'Call Ana\nCall Ben\nPay invoice 7\n';
  const world = makeWorld(t, { files: { 'todo.txt': content } });
  await t.rejects(world.do(completeTask, { task: 'call' }, NOW), /More than one open task/);
  for (const task of ['7', 'voice']) await t.rejects(world.do(completeTask, { task }), /No open task/);
  await t.rejects(world.do(addTask, { text: 'x ray' }), /already done/);
  await t.rejects(world.do(addTask, { text: 'Visa due:01/02/2027' }), /could be/);
  await t.rejects(world.do(addTask, { text: 'Visa due:2027-01-05', due: '2027-02-01' }), /two due dates/);
  t.equal(world.read('todo.txt'), content);
});

t.test('tasks added at the same moment all arrive', async (t) => {
  const world = makeWorld(t);
  await Promise.all(
    Array.from({ length: 12 }, (_, index) => world.do(addTask, { text: `Task ${index}` }, NOW)),
  );
  t.equal(new Set(world.read('todo.txt').trim().split('\n')).size, 12);
});
