// Removes what damaged copies of a state file hold, when the owner has had the original wiped.
import { join } from 'node:path';
import { listDamage } from './damage.ts';
import { homePaths } from './home.ts';
import { readBytes } from './read-file.ts';
import type { StateFile } from './state-file.ts';
import { transact } from './transaction.ts';

/** Puts `note` in each copy, and counts those that it changed. A name stays, for the heartbeat to report. */
export async function emptyCopiesOf(
  home: string,
  files: readonly StateFile[],
  note: string,
): Promise<number> {
  const { damaged, state } = homePaths(home);
  let emptied = 0;
  for (const { name } of files) {
    let paths: string[] = [];
    await transact(join(state, name), () => {
      paths = listDamage(home)
        .flatMap(({ file, keptAs }) => (file === name ? join(damaged, keptAs) : []))
        .filter((path) => String(readBytes(path)) !== note);
      return paths.map((path) => ({ path, content: note }));
    });
    emptied += paths.length;
  }
  return emptied;
}
