// Another program changes the task list and the day's log 50 times a second, while Daybell edits them.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY, dateOfWall } from '../../../../rules/time.ts';
import { createHome } from '../../../../state/create-home.ts';
import { atLeast, type Figure, none, type Order } from '../figure.ts';
import { repeatsIn } from '../oracle/reading.ts';
import { NO_DISK_ALERTS } from '../year/services.ts';
import { daybell, failureOf } from './command.ts';
import { morning } from './ledger.ts';

const PAUSE = 20;

type Save = (path: string, line: string) => void;

const SAVES: Record<string, Save> = {
  appends: (path, line) => appendFileSync(path, line),
  renames(path, line) {
    // Opened so as to create it, since housekeeping may take the log away.
    writeFileSync(`${path}~`, readFileSync(path, { encoding: 'utf8', flag: 'a+' }) + line);
    renameSync(`${path}~`, path);
  },
};

const tokensIn = (text: string): string[] => text.match(/(ours|theirs)\d{6}/g) ?? [];

function textUnder(folder: string): string {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('\n');
}

async function editBeside(order: Order, how: string, save: Save) {
  const home = join(order.folder, how);
  const todo = join(home, 'todo.txt');
  createHome(home);
  writeFileSync(join(home, 'config.yaml'), `home_zone: UTC\n${NO_DISK_ALERTS}`);
  const theirs: string[] = [];
  const ours: string[] = [];
  const finished: string[] = [];
  const failures: string[] = [];
  let [now, lastToken, edits] = [morning(0), 100_000, 0];
  const logAt = (instant: number) => join(home, 'memory', 'daily', `${dateOfWall(instant)}.md`);
  mkdirSync(dirname(logAt(now)), { recursive: true });

  const editor = setInterval(() => {
    const [task, note] = [`theirs${++lastToken}`, `theirs${++lastToken}`];
    save(todo, `${task} due:2029-01-01\n`);
    save(logAt(now), `- ${note}\n`);
    theirs.push(task, note);
  }, PAUSE);
  const run = async (words: string[], at = now) => {
    const ended = await daybell({ ...order, home }, words, at);
    if (ended.ok) edits++;
    else failures.push(failureOf(ended));
    return ended.ok;
  };

  for (let round = 0; round < (order.short ? 2 : 25); round++) {
    // Far enough apart for housekeeping to move each log into its week and the archive.
    now = morning(10 * round);
    const [task, note] = [`ours${++lastToken}`, `ours${++lastToken}`];
    if (await run(['note', note])) ours.push(note);
    if (await run(['task', 'add', task])) ours.push(task);
    if (await run(['task', 'done', task])) finished.push(task);
    await run(['run', 'nightly-housekeeping'], now + 9 * DAY);
  }
  clearInterval(editor);

  const tasks = readFileSync(todo, 'utf8');
  const kept = new Set(tokensIn(tasks + textUnder(join(home, 'memory'))));
  const done = new Set(tokensIn(tasks.match(/^x .*/gm)?.join('\n') ?? ''));
  const named = (tokens: string[]) => tokens.map((token) => `${token}, beside an editor that ${how}`);
  return {
    edits,
    failures,
    lines: theirs.length,
    hasArchive: existsSync(join(home, 'memory', 'archive')),
    theirsLost: named(theirs.filter((token) => !kept.has(token))),
    oursLost: named([
      ...ours.filter((token) => !kept.has(token)),
      ...finished.filter((task) => !done.has(task)),
    ]),
    doubled: named(repeatsIn(tokensIn(tasks))),
  };
}

export async function soakEditor(order: Order): Promise<Figure[]> {
  const homes = await Promise.all(Object.entries(SAVES).map(([how, save]) => editBeside(order, how, save)));
  const total = (key: 'edits' | 'lines') => homes.reduce((sum, home) => sum + home[key], 0);
  const all = (key: 'theirsLost' | 'oursLost' | 'doubled' | 'failures') => homes.flatMap((home) => home[key]);
  return [
    atLeast('Lines that the editor wrote', total('lines'), 100),
    atLeast('Commands that edited beside it', total('edits'), 16),
    atLeast(
      'Homes whose logs were archived',
      homes.filter(({ hasArchive }) => hasArchive).length,
      homes.length,
    ),
    none('The editor’s lines lost', all('theirsLost')),
    none('Acknowledged edits lost', all('oursLost')),
    none('Tasks doubled', all('doubled')),
    none('Commands that failed', all('failures')),
  ];
}
