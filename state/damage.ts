// Damaged state files are kept whole in state/damaged/. Each one's name says what became of it.

import { join } from 'node:path';
import { homePaths } from './home.ts';
import { listFolder, readBytes } from './read-file.ts';
import type { StateFile } from './state-file.ts';
import { uniqueId } from './unique-id.ts';

export interface Damage {
  /** The name of the copy in state/damaged/. */
  keptAs: string;
  file: string;
  restored: boolean;
}

export function nameDamagedCopy(file: string, restored: boolean): string {
  return `${file.replaceAll('/', '+')}.${uniqueId()}.${restored ? 'restored' : 'reset'}`;
}

export function listDamage(home: string): Damage[] {
  return listFolder(homePaths(home).damaged).flatMap((keptAs) => {
    const [, file, fate] = /^(.+)\.[^.]+\.(restored|reset)$/.exec(keptAs) ?? [];
    return file ? [{ keptAs, file: file.replaceAll('+', '/'), restored: fate === 'restored' }] : [];
  });
}

/**
 * Puts `note` in place of each damaged copy of files that the owner has had wiped, and counts those that it
 * changed. The names stay, for the heartbeat to report.
 */
export async function emptyCopiesOf(
  home: string,
  files: readonly StateFile[],
  note: string,
): Promise<number> {
  const { transact } = await import('./transaction.ts');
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
