// What skills and the runner have changed in each state file, and when, so that it can be taken back if the clock
// proves to have been fast. The owner's own changes are not logged, and so always stand.

import { appendFileSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orUndefined } from '../rules/errors.ts';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from './home.ts';
import { linesOf, MIB } from './read-file.ts';
import { type Difference, differenceOf } from './revert.ts';
import type { StateFile } from './state-file.ts';
import type { Store, Update } from './store.ts';

/** A log has two parts, and the older goes when the newer is full. Age plays no part, since it may be wrong. */
const PART_BYTES = MIB;

export interface Stamp {
  at: number;
  /** If this change was itself an undoing, this is the reading that the clock stepped back from. */
  step?: number;
}

export interface UndoEntry extends Stamp {
  version: number;
  difference: Difference;
}

function partsOf(home: string, { name }: StateFile): [older: string, newer: string] {
  const stem = join(homePaths(home).state, 'undo', name);
  return [`${stem}.1.jsonl`, `${stem}.jsonl`];
}

/** Call it under the file's lock, before the change is made. Taking back one that was never made does nothing. */
export function logChange(home: string, file: StateFile, change: Update<unknown>, stamp: Stamp): void {
  // The values go through JSON, so that an undefined field counts as absent.
  const [was, is] = [change.before, change.after].map((value) =>
    JSON.parse(JSON.stringify(file.undoable?.(value) ?? value)),
  );
  const difference = differenceOf(was, is);
  if (!difference) return;
  const [older, newer] = partsOf(home, file);
  try {
    mkdirSync(dirname(newer), PRIVATE_FOLDER);
    if ((statSync(newer, { throwIfNoEntry: false })?.size ?? 0) > PART_BYTES) renameSync(newer, older);
    // The break goes first, so a torn line cannot swallow the next.
    const line = `\n${JSON.stringify({ ...stamp, version: file.version, difference })}`;
    appendFileSync(newer, line, { mode: PRIVATE_FILE });
  } catch {
    // The change matters more than its log. If the disk is at fault, the change fails too and says why.
  }
}

function entriesIn(path: string): UndoEntry[] {
  const entries = linesOf(path).map((line) => orUndefined(() => JSON.parse(line)));
  return entries.filter((entry) => typeof entry?.difference === 'object');
}

/** Oldest first. */
export function readUndoLog(home: string, file: StateFile): UndoEntry[] {
  return partsOf(home, file)
    .flatMap(entriesIn)
    .filter(({ version }) => version === file.version);
}

export async function dropEntries(
  home: string,
  file: StateFile,
  isDropped: (entry: UndoEntry) => boolean,
): Promise<void> {
  const { transact } = await import('./transaction.ts');
  await transact(join(homePaths(home).state, file.name), () =>
    partsOf(home, file).flatMap((path) => {
      const entries = entriesIn(path);
      const kept = entries.filter((entry) => !isDropped(entry)).map((entry) => JSON.stringify(entry));
      return kept.length < entries.length ? { path, content: kept.join('\n') } : [];
    }),
  );
}

export function eraseUndoLog(home: string, file: StateFile): void {
  for (const path of partsOf(home, file)) rmSync(path, { force: true });
}

/** Wraps the store, so that each change is logged with the stamp of that moment. */
export function undoable(store: Store, stamp: () => Stamp): Pick<Store, 'read' | 'verify' | 'update'> {
  return {
    read: (file) => store.read(file),
    verify: (file) => store.verify(file),
    update: (file, change) =>
      store.update(file, change, (update) => {
        if (file.undo !== 'never') logChange(store.home, file, update, stamp());
      }),
  };
}
