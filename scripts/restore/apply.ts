import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { iso } from '../../rules/time.ts';
import { lastGoodOf, OWN_STATE, stateName } from '../../skills/backup/coverage.ts';
import type { Repository } from '../../skills/backup/git.ts';
import { openState } from '../../state/contract.ts';
import { memory } from '../../state/files/memory.ts';
import { removals } from '../../state/files/removals.ts';
import { homePaths, PRIVATE_FOLDER } from '../../state/home.ts';
import { editFiles } from '../../state/owner-files/edit.ts';
import { readBytes } from '../../state/read-file.ts';
import { withoutRemoved } from '../../state/removals.ts';
import type { Store } from '../../state/store.ts';
import { transact } from '../../state/transaction.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { RESTORER } from '../commands/parties.ts';
import type { Plan } from './plan.ts';
import { fetchInto } from './snapshot.ts';

export const unplacedPath = (kept: string, name: string) => join(kept, 'from-backup', name);

/** Returns the folder that holds what was replaced. With `fetched`, its history becomes the home's. */
export async function applyRestore(
  store: Store,
  plan: Plan,
  now: number,
  fetched?: Repository,
): Promise<string> {
  const { home } = store;
  const { replaced, backup } = homePaths(home);
  const kept = join(replaced, `${iso(now).replaceAll(':', '')}-${uniqueId()}`);

  const present = [
    ...plan.files,
    // Merging loses nothing of memory, and a copy here would outlast forgetting.
    ...plan.state
      .filter(({ file }) => file !== memory)
      .map(({ file }) => ({ name: stateName(file), path: join(home, stateName(file)) })),
  ];
  await transact(kept, () =>
    present.flatMap(({ name, path }) => {
      const content = readBytes(path);
      return content ? { path: join(kept, name), content } : [];
    }),
  );
  await transact(kept, () =>
    plan.unplaced.map(({ name, content }) => ({ path: unplacedPath(kept, name), content })),
  );
  if (fetched) {
    mkdirSync(kept, PRIVATE_FOLDER);
    if (existsSync(backup)) renameSync(backup, join(kept, 'backup'));
    await fetchInto(backup, { address: fetched.path, base: home });
  }

  const state = openState(store, RESTORER);
  const removed = new Set((await state.read(removals)).removed);
  for (const { file, saved } of plan.state)
    await state.update(file, (current) => {
      const wanted = withoutRemoved(file, saved, removed);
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
  return kept;
}
