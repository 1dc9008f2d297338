// The one way to change a file that the owner's editors and sync programs change too.
//
// They take no lock, so an edit is optimistic: it is worked out, written if the file is still as it was
// read, and then watched for a moment. If another program got in before it or saved over it, it is redone.
import { mkdirSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../rules/errors.ts';
import { SECOND } from '../../rules/time.ts';
import { PRIVATE_FOLDER } from '../home.ts';
import { acquire, pause } from '../lock.ts';
import { MIB, readBytes, readExpected } from '../read-file.ts';
import { writeFailure } from '../transaction.ts';
import { isOpenForWriting } from './open-elsewhere.ts';
import { toBytes, toText } from './text.ts';
import { addition, carryOver, isUndone } from './versions.ts';
import { Conflict, type Edit, NOTHING, realPathOf, Write } from './write.ts';

export type { Edit };

const PATIENCE = 10 * SECOND;
const SHORTEST_WATCH = 20;
/** A program that changed the file this recently may be about to save it again. */
const BUSY_FOR = 400;

/** When this process last changed each file, which is no sign of another program. */
const ownChanges = new Map<string, number | undefined>();

function busyTimeLeft(path: string, stats: Stats | undefined): number {
  if (!stats || stats.ctimeMs === ownChanges.get(path)) return 0;
  return BUSY_FOR - Math.abs(Date.now() - stats.ctimeMs);
}

async function retrying(attempt: () => Promise<void>): Promise<void> {
  const giveUpAt = performance.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Conflict) || performance.now() > giveUpAt) throw error;
    }
    await pause();
  }
}

/** A file that has gone is a conflict, so the edit is redone. Any other failure names the file. */
function onFile<Result>(path: string, act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    if (error instanceof Conflict) throw error;
    throw codeOf(error) === 'ENOENT' ? new Conflict(path) : writeFailure(path, error);
  }
}

/** Waits for the save of any program that read the file before the write. */
async function awaitOthers(write: Write, busyUntil: number): Promise<void> {
  const { path } = write.edit;
  const isAsLeft = () => (readBytes(path) ?? NOTHING).equals(write.left);
  await sleep(SHORTEST_WATCH);
  while (performance.now() < busyUntil && isAsLeft()) await sleep(SHORTEST_WATCH);
}

/** A program that saves in place empties the file first, and a busy disk can hold it up for seconds. */
async function onceSaved<Version extends Buffer | undefined>(read: () => Version): Promise<Version> {
  const giveUpAt = performance.now() + PATIENCE / 2;
  for (;;) {
    const version = read();
    if (version?.length !== 0 || performance.now() > giveUpAt) return version;
    await sleep(SHORTEST_WATCH);
  }
}

/** Brings back what was written to the displaced file, and says whether the edit still stands. */
async function reconcile(write: Write): Promise<boolean> {
  const { found, left, edit } = write;
  const { path } = edit;
  const standsIn = (current: Buffer) => !isUndone(found, left, current);
  const late = await onceSaved(() => write.lateVersion());
  const readCurrent = () => (left.length > 0 ? onceSaved(() => readExpected(path)) : readExpected(path));
  const lateLines = late && addition(found, late);
  if (late) {
    await retrying(async () => {
      const before = await readCurrent();
      const current = before ?? NOTHING;
      // The program that wrote the late version may have saved again, over the edit and with those lines.
      if (!standsIn(current) && !isUndone(found, late, current)) return;
      const after = lateLines
        ? Buffer.concat([current, lateLines])
        : carryOver(standsIn(current) ? left : found, current, late);
      await writeAll([{ path, before, after }], new Set([write.realPath]));
    });
  }
  if (edit.after === null) return true;
  const current = (await readCurrent()) ?? NOTHING;
  if (!late && current.equals(left))
    ownChanges.set(write.realPath, statSync(path, { throwIfNoEntry: false })?.ctimeMs);
  return standsIn(current);
}

/** `knownClosed` has the files that no other program was found to hold open. */
async function writeAll(edits: readonly Edit[], knownClosed: Set<string>): Promise<void> {
  using cleanUp = new DisposableStack();
  const writes = edits.map((edit) => onFile(edit.path, () => cleanUp.use(new Write(edit))));
  const busyUntil = writes.map(({ realPath, stats }) => performance.now() + busyTimeLeft(realPath, stats));
  for (const write of writes) {
    if (write.displaces && !knownClosed.has(write.realPath)) {
      if (isOpenForWriting(write.realPath)) throw new Conflict(write.edit.path, 'holds it open for writing');
      knownClosed.add(write.realPath);
    }
    onFile(write.edit.path, () => write.stage());
  }
  for (const write of writes) onFile(write.edit.path, () => write.check());

  const made: Write[] = [];
  let failure: unknown;
  try {
    for (const write of writes) {
      onFile(write.edit.path, () => write.commit());
      made.push(write);
    }
  } catch (error) {
    failure = error;
  }
  await Promise.all(made.map((write, index) => awaitOthers(write, busyUntil[index] ?? 0)));
  for (const write of made) if (!(await reconcile(write))) failure ??= new Conflict(write.edit.path);
  if (failure) throw failure;
}

/**
 * Makes the edits that `plan` gives, in order, holding the lock named by `lockPath` against other Daybell
 * processes. `plan` may run again after any of them, so it must have no effects, and must finish a job
 * that is half done. Removals come last, and leave a file that has changed meanwhile.
 */
export async function editFiles(lockPath: string, plan: () => readonly Edit[]): Promise<void> {
  const folder = realPathOf(dirname(lockPath));
  onFile(lockPath, () => mkdirSync(folder, PRIVATE_FOLDER));
  const release = await acquire(lockPath).catch((error) => {
    throw writeFailure(lockPath, error);
  });
  const knownClosed = new Set<string>();
  await retrying(async () => {
    const { writes = [], removals = [] } = Object.groupBy(plan(), ({ after }) =>
      after ? 'writes' : 'removals',
    );
    await writeAll(writes, knownClosed);
    const outcomes = await Promise.allSettled(removals.map((removal) => writeAll([removal], knownClosed)));
    for (const outcome of outcomes)
      if (outcome.status === 'rejected' && !(outcome.reason instanceof Conflict)) throw outcome.reason;
  }).finally(release);
}

/** `change` is given the file's text, or undefined if there is no file. It may run more than once. */
export async function editText(
  path: string,
  { limit, ...kind }: { limit: number } & Pick<Edit, 'isDocument' | 'isPrivate'>,
  change: (text: string | undefined) => string | undefined,
): Promise<void> {
  await editFiles(realPathOf(path), () => {
    const before = readExpected(path, limit);
    const text = before && toText(before);
    const changed = change(text);
    if (changed === undefined || changed === text) return [];
    const after = toBytes(path, changed, before);
    if (after.length > limit)
      throw new Error(`${path} would pass the limit of ${limit / MIB} MiB. Split it, or remove what is old.`);
    return [{ path, before, after, ...kind }];
  });
}
