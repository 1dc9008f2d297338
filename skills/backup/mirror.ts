// Brings the repository's work tree up to date with the home, leaving the secrets out.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../rules/errors.ts';
import { filesUnder, isInside } from '../../state/folders.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../state/home.ts';
import { MIB, readBytes } from '../../state/read-file.ts';
import type { Context } from '../_kit/skill.ts';
import { coveredFiles, coveredState, coveredTasks, stateName } from './coverage.ts';
import { fileCopy } from './file-copy.ts';

const LARGEST_FILE = 64 * MIB;

export interface Mirrored {
  changed: string[];
  /** Why some files could not be read. Their last copies stay. */
  faults: string[];
}

/** `config` is the text to save as config.yaml, with its secrets already left out. */
export function mirror(
  tree: string,
  config: string,
  {
    home,
    readable,
    settings,
    secrets,
    dryRun,
  }: Pick<Context, 'home' | 'readable' | 'settings' | 'secrets' | 'dryRun'>,
): Mirrored {
  const filter = secrets.filter();
  const { files, unreachable } = coveredFiles(home, settings);
  const state = coveredState({ home, readable }).map((file) => ({
    name: stateName(file),
    path: join(home, stateName(file)),
  }));
  const changed: string[] = [];
  const faults = unreachable.map(
    (name) => `${name} cannot be reached. Check that what it links to is there, and may be read.`,
  );
  const saved = new Set<string>();
  const save = (name: string, content: Buffer) => {
    const copy = join(tree, name);
    saved.add(name);
    if (readBytes(copy)?.equals(content)) return;
    changed.push(name);
    if (dryRun) return;
    mkdirSync(dirname(copy), PRIVATE_FOLDER);
    writeFileSync(copy, content, { mode: PRIVATE_FILE });
  };

  // A list or a whole folder that is missing is more likely unmounted than deleted.
  const unknown = [
    ...unreachable,
    ...coveredTasks(home, settings).map(({ name }) => name),
    ...['memory', 'calendars', 'skills'].filter((folder) => !existsSync(join(home, folder))),
  ];
  save('config.yaml', Buffer.from(config));
  for (const { name, path } of [...state, ...files]) {
    try {
      const bytes = readBytes(path, LARGEST_FILE);
      if (bytes) save(name, fileCopy(name, bytes, filter));
    } catch (error) {
      // A copy that was cut short by a full disk must not be committed.
      if ((error as NodeJS.ErrnoException).syscall === 'write') throw error;
      unknown.push(name);
      faults.push(messageOf(error));
    }
  }
  for (const name of filesUnder(tree).filter((name) => !saved.has(name))) {
    const copy = unknown.some((kept) => isInside(kept, name)) && readBytes(join(tree, name));
    // A copy that stays may hold a secret that has been stored since.
    if (copy) save(name, fileCopy(name, copy, filter));
    else {
      changed.push(name);
      if (!dryRun) rmSync(join(tree, name));
    }
  }
  return { changed, faults };
}
