// The last good copies of remote sources. They are a cache: one that is missing or damaged is ignored.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { homePaths } from '../../state/home.ts';
import type { FileChange } from '../../state/transaction.ts';

/** Named by a hash, since what identifies a source can be a secret. */
export function copyPath(home: string, identity: string): string {
  return join(homePaths(home).copies, hash('sha256', identity).slice(0, 32));
}

export async function saveCopy(path: string, changes: readonly FileChange[]): Promise<void> {
  const { transact } = await import('../../state/transaction.ts');
  // A full disk must not cost the owner a source that was just read. The heartbeat reports the disk.
  await transact(path, () => changes).catch(() => {});
}
