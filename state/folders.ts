// Lists the files in a folder, without repositories, installed packages, locks or files being staged.
import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { homePaths } from './home.ts';

const isLeftOut = (name: string) => name === '.git' || name === 'node_modules';
const isWorkFolder = (name: string) => /\.(lock|tx)$/.test(name);

export function isInside(folder: string, path: string): boolean {
  return !/^\.\.(\/|$)/.test(relative(folder, path));
}

/** Links are skipped. Each path is relative to `folder`, with `prefix` before it. */
export function filesUnder(folder: string, prefix = ''): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (isLeftOut(entry.name)) return [];
    if (entry.isFile()) return prefix + entry.name;
    return entry.isDirectory() && !isWorkFolder(entry.name)
      ? filesUnder(join(folder, entry.name), `${prefix}${entry.name}/`)
      : [];
  });
}

export interface Listing {
  /** Paths from the home. */
  files: string[];
  /** Links to nothing and folders that cannot be listed. What they hold is unknown, not gone. */
  unreachable: string[];
  linkedFolders: string[];
}

/** Follows links, except those that lead round in a circle, or to the home's secrets or copies. */
export function listThroughLinks(home: string, folder: string): Listing {
  const listing: Listing = { files: [], unreachable: [], linkedFolders: [] };
  const realHome = realpathSync(home);
  const { secrets, secretsSeen, config, backup, replaced, copies, state } = homePaths(home);
  const barred = [secrets, secretsSeen, config, backup, replaced, copies, state].flatMap((path) =>
    existsSync(path) ? realpathSync(path) : [],
  );

  const visit = (name: string, above: readonly string[]): void => {
    try {
      const real = realpathSync(join(home, name));
      if (barred.some((path) => isInside(path, real)) || above.some((path) => isInside(real, path))) return;
      const stats = statSync(real);
      if (stats.isFile()) listing.files.push(name);
      if (!stats.isDirectory() || isWorkFolder(name)) return;
      if (lstatSync(join(home, name)).isSymbolicLink()) listing.linkedFolders.push(name);
      for (const entry of readdirSync(real, { withFileTypes: true })) {
        if (isLeftOut(entry.name)) continue;
        const inner = `${name}/${entry.name}`;
        if (!entry.isFile()) visit(inner, [...above, real]);
        else if (!barred.includes(`${real}/${entry.name}`)) listing.files.push(inner);
      }
    } catch {
      if (lstatSync(join(home, name), { throwIfNoEntry: false })) listing.unreachable.push(name);
    }
  };
  visit(folder, [realHome]);
  // An editor marks the file that it has open with a link to nothing.
  return { ...listing, unreachable: listing.unreachable.filter((name) => !name.includes('/.#')) };
}
