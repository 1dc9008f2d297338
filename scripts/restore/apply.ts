import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { inHome, lastGoodOf, OWN_STATE, stateName } from '../../skills/backup/coverage.ts';
import type { Repository } from '../../skills/backup/git.ts';
import { openState } from '../../state/contract.ts';
import { memory } from '../../state/files/memory.ts';
import { homePaths, PRIVATE_FOLDER } from '../../state/home.ts';
import { editFiles } from '../../state/owner-files/edit.ts';
import { readBytes } from '../../state/read-file.ts';
import { withoutRemoved } from '../../state/removals.ts';
import { Store } from '../../state/store.ts';
import { transact } from '../../state/transaction.ts';
import { RESTORER } from '../commands/parties.ts';
import type { Plan } from './plan.ts';
import { fetchInto } from './snapshot.ts';

export const unplacedPath = (kept: string, name: string) => join(kept, 'from-backup', name);

/** `kept` is the folder for what is replaced. With `fetched`, its history becomes the home's. */
export async function applyRestore(
  home: string,
  plan: Plan,
  kept: string,
  now: number,
  fetched?: Repository,
): Promise<void> {
  const { backup } = homePaths(home);
  // Merging loses nothing of memory, and a copy here would outlast forgetting.
  const merged = plan.state.flatMap(({ file }) => (file === memory ? [] : inHome(home, stateName(file))));
  const replaced = new Map([...plan.files, ...merged].map(({ name, path }) => [name, path]));
  await transact(kept, () => [
    ...[...replaced].flatMap(([name, path]) => {
      const content = readBytes(path);
      return content ? { path: join(kept, name), content } : [];
    }),
    ...plan.unplaced.map(({ name, content }) => ({ path: unplacedPath(kept, name), content })),
  ]);
  if (fetched) {
    mkdirSync(kept, PRIVATE_FOLDER);
    if (existsSync(backup)) renameSync(backup, join(kept, 'backup'));
    await fetchInto(backup, { address: fetched.path, base: home });
  }

  const state = openState(new Store(home), RESTORER);
  for (const { file, saved } of plan.state)
    await state.update(file, (current) => {
      const wanted = withoutRemoved(file, saved, plan.removed);
      return file.restore ? file.restore(wanted, current, now) : wanted;
    });
  const overwriting = (files: Plan['files']) => () =>
    files.flatMap(({ path, content: after }) => {
      const before = readBytes(path);
      return (after ? before?.equals(after) : !before) ? [] : { path, before, after, isDocument: true };
    });
  const { inMemory = [], others = [] } = Object.groupBy(plan.files, ({ name }) =>
    name.startsWith('memory/') ? 'inMemory' : 'others',
  );
  await editFiles(homePaths(home).memoryLock, overwriting(inMemory));
  for (const file of others) {
    if (OWN_STATE.test(file.name))
      await transact(file.path, () => [{ ...file, path: lastGoodOf(home, file.name) }, file]);
    else await editFiles(file.path, overwriting([file]));
  }
}
