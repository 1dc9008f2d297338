// Takes a secret out of what was stored before it was known to be one.

import { join } from 'node:path';
import { activityFiles, replace } from './activity-files.ts';
import { listDamage } from './damage.ts';
import { inboxMonths } from './files/inbox.ts';
import { type OwnFile, storedFilesOf } from './files/own-skills.ts';
import { homePaths } from './home.ts';
import { linesOf, readBytes } from './read-file.ts';
import { Secrets } from './secrets.ts';
import type { StateFile } from './state-file.ts';
import type { Store } from './store.ts';
import { dropEntries, readUndoLog } from './undo-log.ts';

export async function sweep(
  store: Store,
  shared: readonly StateFile[],
  ownSkills: readonly { name: string; files: OwnFile[] }[],
): Promise<void> {
  const { home } = store;
  const secrets = new Secrets(home);
  // A full disk must not stop a tick. The heartbeat names it.
  await Promise.try(() => secrets.remember()).catch(() => {});
  const filter = secrets.filter();
  if (filter.isEmpty) return;
  const { state, damaged } = homePaths(home);
  const holdsSecret = (path: string) => filter.spans(String(readBytes(path) ?? '')).length > 0;

  const sweepFile = async (file: StateFile) => {
    // The store filters all that it writes.
    if (holdsSecret(join(state, file.path ?? file.name))) await store.update(file, (same) => same);
    const isTainted = (entry: object) => filter.data(entry) !== entry;
    if (readUndoLog(home, file).some(isTainted)) await dropEntries(home, file, isTainted);
  };
  const sweepLines = async (path: string) => {
    if (!holdsSecret(path)) return;
    const lines = linesOf(path).map((line) => filter.jsonText(line));
    replace(path, lines.join('\n'));
  };
  const ownFiles = ownSkills.flatMap(storedFilesOf);
  // A file that cannot be read or written is left as it is.
  for (const file of [...shared, ...inboxMonths(home), ...ownFiles]) await sweepFile(file).catch(() => {});
  const logs = activityFiles(home).map(({ path }) => path);
  for (const path of [...logs, ...listDamage(home).map(({ keptAs }) => join(damaged, keptAs))])
    await sweepLines(path).catch(() => {});
}
