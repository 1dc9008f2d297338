// Brings the repository's work tree up to date with the home, leaving the secrets out.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../rules/errors.ts';
import { filesUnder, isInside } from '../../state/folders.ts';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../state/home.ts';
import { MIB, readBytes } from '../../state/read-file.ts';
import type { Context } from '../_kit/skill.ts';
import { coveredFiles, coveredState, coveredTasks, inHome, stateName, WITHHELD } from './coverage.ts';
import { fileCopy } from './file-copy.ts';

const LARGEST_FILE = 64 * MIB;

type Source = Pick<Context, 'home' | 'readable' | 'settings' | 'secrets' | 'dryRun'>;

export interface Mirrored {
  changed: string[];
  /** Why some files could not be read. Their last copies stay. */
  faults: string[];
}

/** A link to a disk that is not mounted leads to an empty folder, where a new note may have been written since. */
function looksUnmounted(folder: string, copies: readonly string[], saved: ReadonlySet<string>): boolean {
  const inFolder = (name: string) => name.startsWith(`${folder}/`);
  const signsOfLife = folder.startsWith('memory') ? copies.filter((name) => saved.has(name)) : [...saved];
  // Housekeeping may empty a folder by moving its notes to another.
  const savedNames = new Set(Array.from(saved, (name) => basename(name)));
  return (
    !signsOfLife.some(inFolder) && copies.some((name) => inFolder(name) && !savedNames.has(basename(name)))
  );
}

/** `config` is the text to save as config.yaml, with its secrets already left out. */
export function mirror(tree: string, config: string, context: Source): Mirrored {
  const { home, settings, secrets, dryRun } = context;
  const filter = secrets.filter();
  const { files, withheld, unreachable, linkedFolders } = coveredFiles(home, settings);
  const state = coveredState(context).map((file) => inHome(home, stateName(file)));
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
  if (withheld.length > 0) save(WITHHELD, Buffer.from(filter.text(withheld.join('\n'))));
  const copies = filesUnder(tree);
  for (const folder of linkedFolders.filter((folder) => looksUnmounted(folder, copies, saved))) {
    unknown.push(folder);
    faults.push(
      `${folder} links to a folder that has none of its files, so their last copies are kept. Mount it or, if you deleted them, delete ${join(tree, folder)} too.`,
    );
  }
  for (const name of copies.filter((name) => !saved.has(name))) {
    const copy =
      !withheld.includes(name) && unknown.some((kept) => isInside(kept, name)) && readBytes(join(tree, name));
    // A copy that stays may hold a secret that has been stored since.
    if (copy) save(name, fileCopy(name, copy, filter));
    else {
      changed.push(name);
      if (!dryRun) rmSync(join(tree, name));
    }
  }
  return { changed, faults };
}
