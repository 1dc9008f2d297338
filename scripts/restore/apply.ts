import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { iso } from '../../rules/time.ts';
import { lastGoodOf, OWN_STATE, stateName } from '../../skills/backup/coverage.ts';
import type { Repository } from '../../skills/backup/git.ts';
import { openState } from '../../state/contract.ts';
import { memory } from '../../state/files/memory.ts';
import { homePaths, PRIVATE_FOLDER } from '../../state/home.ts';
import { readBytes } from '../../state/read-file.ts';
import type { Store } from '../../state/store.ts';
import { transact } from '../../state/transaction.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { RESTORER } from '../access.ts';
import { mergeState } from './merge.ts';
import type { Plan } from './plan.ts';
import { fetchInto } from './snapshot.ts';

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
  if (fetched) {
    mkdirSync(kept, PRIVATE_FOLDER);
    if (existsSync(backup)) renameSync(backup, join(kept, 'backup'));
    await fetchInto(backup, { address: fetched.path, base: home });
  }

  const state = openState(store, RESTORER);
  for (const { file, saved } of plan.state)
    await state.update(file, (current) => mergeState(file, saved, current, now));
  const inMemory = plan.files.filter(({ name }) => name.startsWith('memory/'));
  await transact(homePaths(home).memoryLock, () => inMemory);
  for (const file of plan.files.filter(({ name }) => !name.startsWith('memory/'))) {
    const copy = OWN_STATE.test(file.name) ? [{ ...file, path: lastGoodOf(home, file.name) }] : [];
    await transact(file.path, () => [...copy, file]);
  }
  return kept;
}
