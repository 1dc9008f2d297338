// Every file of its own that Daybell replaces goes through here.
//
// A lock alone is not enough: a holder that was suspended can wake after its lock was taken over.
// So each holder stages its files in a private folder and renames them into place from there, and
// each new holder deletes all other such folders before it reads. A stale holder's rename then fails.
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, messageOf } from '../rules/errors.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './home.ts';
import { acquire, pause } from './lock.ts';
import { uniqueId } from './unique-id.ts';

/** New content for a file, or null to remove it. */
export interface FileChange {
  path: string;
  content: string | Uint8Array | null;
  /** Otherwise a file that exists keeps its permissions. */
  isPrivate?: boolean;
}

const MOST_RESTARTS = 50;

const REMEDIES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'the disk quota is used up. Free some space',
  EROFS: 'the file system is read-only. Make it writable',
  EACCES: 'permission was denied. Check who owns the folder, and that the file is not read-only',
};

export function writeFailure(path: string, cause: unknown): Error {
  return new Error(`Could not write ${path}: ${REMEDIES[codeOf(cause) ?? ''] ?? messageOf(cause)}.`, {
    cause,
  });
}

export function syncToDisk(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function enterFence(staging: string): void {
  mkdirSync(staging, PRIVATE_FOLDER);
  for (const name of readdirSync(dirname(staging))) {
    const other = join(dirname(staging), name);
    if (other !== staging) rmSync(other, { recursive: true, force: true });
  }
}

function leaveFence(staging: string): void {
  try {
    rmSync(staging, { recursive: true, force: true });
    rmdirSync(dirname(staging));
  } catch {
    // Another holder is inside, and will tidy up.
  }
}

function stage(staged: string, { path, content, isPrivate }: FileChange): void {
  if (content === null) return;
  const bytes = Buffer.from(content);
  mkdirSync(dirname(path), PRIVATE_FOLDER);
  writeFileAtomic.sync(staged, bytes, {
    mode: (!isPrivate && statSync(path, { throwIfNoEntry: false })?.mode) || PRIVATE_FILE,
  });
  // On a nearly full disk the library writes a part and reports success.
  if (statSync(staged).size !== bytes.length)
    throw Object.assign(new Error('short write'), { code: 'ENOSPC' });
}

function commit(staging: string, changes: readonly FileChange[]): void {
  for (const [index, change] of changes.entries()) stage(join(staging, String(index)), change);
  for (const [index, { path, content }] of changes.entries()) {
    const staged = join(staging, String(index));
    if (content === null) renameSync(path, staged);
    else renameSync(staged, path);
    syncToDisk(dirname(path));
  }
}

/**
 * Holds the lock named by `path` while `plan` reads and its changes are made, in order. `plan` runs
 * again if the lock was lost, so it must have no effects, and all its changes but the last must be
 * safe to repeat.
 */
export async function transact(path: string, plan: () => readonly FileChange[]): Promise<void> {
  for (let restarts = 0; ; restarts++) {
    const staging = join(`${path}.tx`, uniqueId());
    let release: (() => Promise<void>) | undefined;
    let planning = false;
    try {
      mkdirSync(dirname(path), PRIVATE_FOLDER);
      release = await acquire(path);
      enterFence(staging);
      planning = true;
      const changes = plan();
      planning = false;
      return commit(staging, changes);
    } catch (error) {
      if (planning) throw error;
      const isFencedOut = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTEMPTY';
      if (!isFencedOut || restarts >= MOST_RESTARTS) throw writeFailure(path, error);
    } finally {
      leaveFence(staging);
      await release?.();
    }
    await pause();
  }
}
