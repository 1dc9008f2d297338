import {
  appendFileSync,
  chmodSync,
  chownSync,
  closeSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import t from 'tap';
import * as z from 'zod/mini';
import { readTasks } from '../../skills/_kit/tasks/lists.ts';
import { editConfig } from '../../state/config/edit.ts';
import { editText } from '../../state/owner-files/edit.ts';
import { exchange } from '../../state/owner-files/exchange.ts';
import { toBytes, toText } from '../../state/owner-files/text.ts';
import { carryOver, rebase } from '../../state/owner-files/versions.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { addTask, completeTask, listTasks, note, run } from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { SAVES, startEditor } from '../support/outside-editor.ts';
import { makeWorld } from '../support/world.ts';

const NOW = '2027-01-04T12:00Z';
const LOG = 'memory/daily/2027-01-04.md';
const HOUSEKEEPING = { skill: 'nightly-housekeeping' };
const LIST = { limit: 1000 };
const LINUX = { skip: process.platform !== 'linux' && 'needs Linux' };
const latin1 = (text) => Buffer.from(text, 'latin1');
const linesIn = (text) => text.trimEnd().split('\n');

async function until(isSo) {
  while (!isSo()) await sleep(1);
}

for (const [how, save] of Object.entries(SAVES)) {
  t.test(`no line is lost beside a program that ${how} 50 times a second`, async (t) => {
    const numbers = [1, 2, 3, 4, 5];
    const world = makeWorld(t, {
      files: { 'todo.txt': numbers.map((n) => `Old ${n}\n`).join(''), [LOG]: '# Log\n' },
    });
    const stops = await Promise.all(['todo.txt', LOG].map((name) => startEditor(world.file(name), how)));
    for (const n of numbers) {
      await world.do(addTask, { text: `Ours ${n}` }, NOW);
      await world.do(completeTask, { task: `Old ${n}` });
      await world.do(note, { text: 'Fed the cat' }, `2027-01-04T12:0${n}Z`);
    }
    await world.do(run, HOUSEKEEPING);
    const [inList, inLog] = await Promise.all(stops.map((stop) => stop()));

    const ours = numbers.flatMap((n) => [`Ours ${n}`, `x 2027-01-04 Old ${n}`]);
    t.same(linesIn(world.read('todo.txt')).sort(), [...ours, ...inList].sort());
    t.same(
      world
        .read(LOG)
        .match(/Theirs.*/g)
        .sort(),
      inLog.sort(),
    );
    t.same(world.read(LOG).match(/.*cat.*/g), [
      '- 12:05 Fed the cat (also noted 12:01, 12:02, 12:03, 12:04)',
    ]);
  });

  t.test(`a document is edited afresh if a program ${how} after it was read`, async (t) => {
    const folder = makeFolder(t, { list: 'a\n' });
    await editText(folder.file('list'), { ...LIST, isDocument: true }, (text) => {
      if (text === 'a\n') save(folder.file('list'), 'b\n');
      return text.toUpperCase();
    });
    t.same(folder.snapshot(), { list: how === 'adds at the top' ? 'B\nA\n' : 'A\nB\n' });
  });
}

t.test('an edit that is saved over is redone, and one that is only added to is not', async (t) => {
  for (const [theirs, expected] of [
    ['first\nb\n', 'first\nb\nours\n'],
    ['a\nours id:1\n', 'a\nours id:1\n'],
  ]) {
    const folder = makeFolder(t, { list: 'a\n' });
    let runs = 0;
    await editText(folder.file('list'), LIST, (text) => {
      if (runs++ === 0) setImmediate(() => folder.write('list', theirs));
      return `${text}ours\n`;
    });
    t.equal(folder.read('list'), expected);
  }
});

t.test('what a program writes to the file that was just replaced is brought back once', LINUX, async (t) => {
  for (const [late, expected, savedOver] of [
    ['a\nb\nlate\n', 'A\nb\nlate\n'],
    ['late\na\nB\n', 'late\nA\nB\n'],
    ['a\nb\nlate\n', 'A\nb\nlate\nlater\n', 'a\nb\nlate\nlater\n'],
    ['late\na\nb\n', 'late\nA\nb\nlater\n', 'late\na\nb\nlater\n'],
    ['a\nb\nlate\n', 'A\nb\nother\nlate\n', 'a\nb\nother\n'],
  ]) {
    const folder = makeFolder(t, { list: 'a\nb\n' });
    const reader = openSync(folder.file('list'), 'r');
    setImmediate(async () => {
      await until(() => folder.read('list') !== 'a\nb\n');
      writeFileSync(`/dev/fd/${reader}`, late);
      closeSync(reader);
      if (savedOver) folder.write('list', savedOver);
    });
    await editText(folder.file('list'), LIST, (text) => text.replace(/^a$/m, 'A'));
    t.same(folder.snapshot(), { list: expected });
  }
});

t.test('a change is made in a newer version only if its own lines are there once, untouched', async (t) => {
  const inVersion = (current) =>
    rebase(latin1('a\nb\nc\n'), latin1('a\nx b\nc\n'), latin1(current))?.toString();
  t.equal(inVersion('top\na\nb\nC\n'), 'top\na\nx b\nC\n');
  for (const current of ['a\nb!\nc\n', 'a\nbob\nc\n', 'a\nnot b\nc\n', 'b\na\nb\nc\n', 'a\nb', ''])
    t.equal(inVersion(current), undefined, JSON.stringify(current));
});

t.test('two files are swapped in one step, and never with a missing one', LINUX, async (t) => {
  const folder = makeFolder(t, { é: '1', b: '2' });
  t.same(
    [exchange(folder.file('é'), folder.file('b')), exchange(folder.file('b'), folder.file('c'))],
    [true, false],
  );
  t.same(folder.snapshot(), { é: '2', b: '1' });
});

t.test('a change is carried over into another version, each line in its place', async (t) => {
  const [before, after, target] = ['a\nb\nc\n', 'a\nnew\nb\n', 'first\na\nb\nc\nlast'].map(latin1);
  t.equal(String(carryOver(before, after, target)), 'first\na\nnew\nb\nlast');
});

t.test('a file that a program holds open for writing is not replaced under it', LINUX, async (t) => {
  const folder = makeFolder(t, { list: 'a\n' });
  const held = openSync(folder.file('list'), 'a');
  const edit = editText(folder.file('list'), LIST, (text) => text.replace('a', 'A'));
  await sleep(600);
  appendFileSync(held, 'b\n');
  closeSync(held);
  await edit;
  t.equal(folder.read('list'), 'A\nb\n');
});

t.test('any bytes come back from their text unchanged', async (t) => {
  const piece = fc.oneof(fc.uint8Array({ maxLength: 4 }), fc.string({ unit: 'binary' }).map(Buffer.from));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.concat([Buffer.from('a'), ...pieces]);
      return toBytes('file', toText(bytes), bytes).equals(bytes);
    }),
    { seed: 1, numRuns: 500 },
  );
  t.throws(() => toBytes('file', 'a', latin1('\xff\xfea')), /Save it as UTF-8/, 'half a UTF-16 letter');
});

t.test('Latin-1 and UTF-16 lists keep their bytes', async (t) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  for (const encode of [latin1, utf16, (text) => utf16(text).swap16()]) {
    const world = makeWorld(t, { files: { 'todo.txt': encode('Café\r\nThé\r\n') } });
    await world.do(addTask, { text: 'More' }, NOW);
    await world.do(completeTask, { task: '2' });
    t.same(readFileSync(world.file('todo.txt')), encode('Café\r\nx 2027-01-04 Thé\r\nMore\r\n'));
  }
});

t.test('a linked Latin-1 log keeps its link, letters and line breaks', async (t) => {
  const world = makeWorld(t, { files: { 'vault/day.md': latin1('- 09:00 Café\r\n- 10:00 Café\r\n') } });
  mkdirSync(world.file('memory/daily'), { recursive: true });
  symlinkSync(world.file('vault/day.md'), world.file(LOG));
  await world.do(note, { text: 'Tea' }, NOW);
  await world.do(run, HOUSEKEEPING);
  const kept = world.snapshot('vault');
  t.match(kept['day.md'], /^- 10:00 Café \(also noted 09:00\)\r\n- 12:00 Tea\r\n- 12:00 .*\r\n$/);
  t.ok(lstatSync(world.file(LOG)).isSymbolicLink());
  await world.do(run, HOUSEKEEPING, '2027-01-05T23:00Z');
  t.match(world.snapshot('memory/weekly')['2027-W01.md'], 'Café');
  t.same(world.snapshot('vault'), kept, 'filing leaves the linked file');
});

t.test('linked secrets and settings keep their links, marks, line breaks and letters', async (t) => {
  const start = '\xef\xbb\xbf# Café\r\n';
  const folder = makeFolder(t, {
    'real/secrets.env': latin1(`${start}DAYBELL_A=1\r\n`),
    'real/config.yaml': latin1(`${start}a: 1\r\n`),
  });
  for (const name of ['secrets.env', 'config.yaml']) symlinkSync(`real/${name}`, folder.file(name));
  await saveSecret(folder.path, 'DAYBELL_A', '2');
  await editConfig(folder.path, z.any(), (draft) => draft.set(['a'], '2'));
  t.same(folder.snapshot(), {
    'real/config.yaml': `${start}a: 2\r\n`,
    'real/secrets.env': `${start}DAYBELL_A='2'\r\n`,
  });
});

t.test('a hard link is kept by an addition, and refuses any other edit', async (t) => {
  const world = makeWorld(t, { files: { 'todo.txt': 'Old\n' } });
  linkSync(world.file('todo.txt'), world.file('other.txt'));
  await world.do(addTask, { text: 'New' }, NOW);
  await t.rejects(world.do(completeTask, { task: 'Old' }), /todo\.txt: it has a hard link/);
  t.same([world.read('todo.txt'), world.read('other.txt')], ['Old\nNew\n', 'Old\nNew\n']);
});

t.test('the owner, group and mode are kept', { skip: process.getuid() !== 0 && 'needs root' }, async (t) => {
  const folder = makeFolder(t, { list: 'a\n' });
  chownSync(folder.file('list'), 1234, 5678);
  chmodSync(folder.file('list'), 0o664);
  await editText(folder.file('list'), LIST, () => 'b\n');
  t.match(statSync(folder.file('list')), { uid: 1234, gid: 5678, mode: 0o100664 });
});

t.test('what is behind a broken link is unreadable, not empty, and the link stays', async (t) => {
  const world = makeWorld(t);
  const names = ['todo.txt', 'secrets.env', 'memory'];
  for (const name of names) {
    rmSync(world.file(name), { recursive: true, force: true });
    symlinkSync(`unmounted/${name}`, world.file(name));
  }
  const named = /a link to unmounted\/\S+ which is missing/;
  t.match(readTasks(world.path).problems, [{ text: named, extent: 'whole' }]);
  await t.rejects(world.ask(listTasks, {}, NOW), named);
  await t.rejects(world.do(addTask, { text: 'New' }), named);
  await t.rejects(world.do(note, { text: 'New' }), named);
  await t.rejects(saveSecret(world.path, 'DAYBELL_A', '1'), named);
  t.ok(names.every((name) => lstatSync(world.file(name)).isSymbolicLink()));
});

t.test('no list is begun where a disk should be mounted', async (t) => {
  for (const list of ['disk/todo.txt', 'disk/notes/todo.txt']) {
    const world = makeWorld(t, { config: `tasks: [${list}]` });
    mkdirSync(world.file('disk'));
    await t.rejects(world.do(addTask, { text: 'New' }, NOW), /folder is empty or missing/);
    t.same(readdirSync(world.file('disk')), []);
  }
});

t.test('what a killed edit left behind is cleared by the next', async (t) => {
  const folder = makeFolder(t, { list: 'a\n', '.list.daybell-1': 'half' });
  await editText(folder.file('list'), LIST, () => 'b\n');
  t.same(folder.snapshot(), { list: 'b\n' });
});
