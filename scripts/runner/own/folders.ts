import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { OWN_FOLDER } from '../../../state/files/own-skills.ts';

export const SKILL_FILE = 'skill.mjs';

export function folderOf(home: string, name: string): string {
  return join(home, OWN_FOLDER, name);
}

/** Lists whatever is meant as a skill in `parent`'s skills folder. A name that starts with "_" is switched off. */
export function listOwnFolder(parent: string): { names: string[]; error?: unknown } {
  const folder = join(parent, OWN_FOLDER);
  try {
    if (!lstatSync(folder, { throwIfNoEntry: false })) return { names: [] };
    const skills = readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !/^[._]|^node_modules$/.test(name))
      .filter((entry) => !entry.isFile() || /\.[cm]?[jt]s$/.test(entry.name));
    return { names: skills.map(({ name }) => name).sort() };
  } catch (error) {
    return { names: [], error };
  }
}
