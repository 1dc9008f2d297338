// The files that hold the activity log, and what is dropped from them. Only size decides that, never age,
// so that no wrong clock can erase history.
import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from './home.ts';
import { linesOf, listFolder, MIB } from './read-file.ts';
import { uniqueId } from './unique-id.ts';

const KEPT_BYTES = 40 * MIB;
/** A busy month is cut into parts, so that it too can be thinned while lines are still being added. */
const PART_BYTES = 4 * MIB;
const NAME = /^activity-(\d{4}-\d\d)(?:_(\d+))?\.jsonl$/;

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

/** Oldest first. */
export function activityFiles(home: string): { path: string; month: string; part: number }[] {
  const { logs } = homePaths(home);
  return listFolder(logs).flatMap((name) => {
    const [, month, part = 1] = NAME.exec(name) ?? [];
    return month ? { path: join(logs, name), month, part: Number(part) } : [];
  });
}

/** Thins the oldest files until the log fits, and removes them only if that is not enough. */
function prune(home: string, isWorthKeeping: (line: string) => boolean): void {
  const paths = activityFiles(home).map(({ path }) => path);
  let excess = paths.reduce((total, path) => total + (sizeOf(path) ?? 0), -KEPT_BYTES);
  for (const keeps of [isWorthKeeping, () => false]) {
    for (const path of paths) {
      if (excess <= 0) return;
      const kept = linesOf(path).filter(keeps).join('\n');
      const freed = (sizeOf(path) ?? 0) - Buffer.byteLength(kept);
      excess -= freed;
      if (!kept) rmSync(path, { force: true });
      else if (freed > 0) replace(path, kept);
    }
  }
}

export function replace(path: string, text: string): void {
  const draft = `${path}.${uniqueId()}`;
  try {
    writeFileSync(draft, text, { mode: PRIVATE_FILE, flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The file to add a line of that month to. Room is made whenever a new one is begun. */
export function fileFor(home: string, month: string, isWorthKeeping: (line: string) => boolean): string {
  const last = activityFiles(home).findLast((file) => file.month === month);
  if (last && (sizeOf(last.path) ?? 0) < PART_BYTES) return last.path;
  const { logs } = homePaths(home);
  mkdirSync(logs, PRIVATE_FOLDER);
  prune(home, isWorthKeeping);
  return join(logs, `activity-${month}${last ? `_${String(last.part + 1).padStart(4, '0')}` : ''}.jsonl`);
}
