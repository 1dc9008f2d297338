import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { OWN_FOLDER } from '../../../state/files/own-skills.ts';

export const SKILL_FILE = 'skill.mjs';

export function folderOf(home: string, name: string): string {
  return join(home, OWN_FOLDER, name);
}

/** What is meant as a skill in `parent`'s skills folder. A name that starts with "_" is switched off. */
export function listOwnFolder(parent: string): { names: string[]; error?: unknown } {
  const folder = join(parent, OWN_FOLDER);
  try {
    if (!lstatSync(folder, { throwIfNoEntry: false })) return { names: [] };
    const names = readdirSync(folder, { withFileTypes: true })
      .filter(
        (entry) =>
          !/^[._]|^node_modules$/.test(entry.name) && (!entry.isFile() || /\.[cm]?[jt]s$/.test(entry.name)),
      )
      .map(({ name }) => name);
    return { names: names.sort() };
  } catch (error) {
    return { names: [], error };
  }
}
