// A disk that is full or nearly so, and a home that is read-only.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../bench/random.ts';
import { atLeast, counted, type Figure, none, type Order } from '../figure.ts';
import { daybell, type Ended, failureOf } from './command.ts';
import { stepInTick } from './faults.ts';
import { figuresOf, morning, openLedger, unreadableIn, WRITES } from './ledger.ts';

interface Hardship {
  /** How it was brought about. */
  means: string;
  /** Returns the command that processes are to run under, if any. `room` is in blocks. */
  begin(room: number): string[];
  end(): void;
}

const run = (command: string, ...words: string[]) => void execFileSync(command, words);

function realDisk(disk: string): [full: Hardship, readOnly: Hardship] {
  run('mount', '-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', disk);
  const ballast = join(disk, 'ballast');
  const remount = (how: string) => {
    run('mount', '-o', `remount,bind,${how}`, disk);
    return [];
  };
  const fill = (room: number) => {
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(ballast, Buffer.alloc((bavail - room) * bsize));
    return [];
  };
  return [
    { means: 'a full tmpfs', begin: fill, end: () => rmSync(ballast, { force: true }) },
    { means: 'a read-only mount', begin: () => remount('ro'), end: () => remount('rw') },
  ];
}

function withoutMounts(disk: string): [full: Hardship, readOnly: Hardship] {
  // Root ignores modes for as long as it has its capabilities.
  const humbly = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : [];
  const forbid = () => {
    run('chmod', '-R', 'a-w', disk);
    return humbly;
  };
  return [
    { means: 'a file size limit', begin: (room) => ['prlimit', `--fsize=${room * 200}`], end() {} },
    { means: 'modes that forbid writing', begin: forbid, end: () => run('chmod', '-R', 'u+w', disk) },
  ];
}

const CLEAR = /the disk is full|no space left|file too large|SIGXFSZ|read-only|permission (was )?denied/i;
const isClear = ({ stderr }: Ended) => CLEAR.test(stderr) && !/^\s+at /m.test(stderr);

export async function soakDisk(order: Order): Promise<Figure[]> {
  const disk = join(order.folder, 'disk');
  mkdirSync(disk);
  const [full, readOnly] = order.mayMount ? realDisk(disk) : withoutMounts(disk);
  const place = { ...order, home: join(disk, 'home') };
  const ledger = await openLedger(place);
  const unreadable: string[] = [];
  const unanswered: string[] = [];
  let day = 0;
  for (const write of WRITES) await ledger.write(write, morning(day));
  await ledger.recover(day);

  async function relieve(hardship: Hardship): Promise<void> {
    unreadable.push(...unreadableIn(place.home));
    hardship.end();
    await ledger.recover(day);
  }

  /** One morning under the hardship, which is then lifted. Returns the commands that it refused. */
  async function endure(hardship: Hardship, room: number): Promise<Ended[]> {
    const now = morning(++day);
    const under = hardship.begin(room);
    const ends = [await daybell({ ...place, under }, ['tick'], now)];
    for (const write of WRITES) ends.push(await ledger.write(write, now, undefined, under));
    for (const words of room === 0 ? [['status'], ['inbox'], ['task', 'list']] : []) {
      const ended = await daybell({ ...place, under }, words, now);
      if (!ended.ok) unanswered.push(failureOf(ended));
    }
    await relieve(hardship);
    return ends.filter(({ ok }) => !ok);
  }

  const rooms = order.short ? [0] : [0, 1, 2, 3, 4, 5, 6, 7];
  const whenFull: Ended[] = [];
  for (const room of rooms) whenFull.push(...(await endure(full, room)));
  // Another program takes the last of the disk while a tick is held at one of its steps.
  const random = seededRandom(order.seed);
  let midway = 0;
  while (order.mayMount && midway < (order.short ? 1 : 25)) {
    const fault = { point: stepInTick(false, random), suspendFor: 1, meanwhile: () => full.begin(0) };
    const ended = await daybell(place, ['tick'], morning(++day), fault);
    midway += Number(ended.wasHit);
    if (!ended.ok) whenFull.push(ended);
    await relieve(full);
  }
  const whenReadOnly = await endure(readOnly, 0);

  return [
    counted(`Mornings with ${full.means}`, rooms.length + midway),
    counted('… that filled in the middle of a tick', midway),
    atLeast('… commands that it refused', whenFull.length, WRITES.length + 1),
    counted(`Mornings with ${readOnly.means}`, 1),
    atLeast('… commands that it refused', whenReadOnly.length, WRITES.length + 1),
    none(
      'Refusals that did not name the cause',
      [...whenFull, ...whenReadOnly].filter((ended) => !isClear(ended)).map(failureOf),
    ),
    none('Reading commands that failed', unanswered),
    ...figuresOf([await ledger.close(day), { unreadable }]),
  ];
}
