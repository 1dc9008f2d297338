// Notices when Node, the program or the home has gone from under a running daemon.

import { closeSync, existsSync, openSync, readSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orUndefined } from '../../rules/errors.ts';
import { homePaths } from '../../state/home.ts';

/** The start of the bundle, which holds its hash. */
function buildOf(program: string): string {
  const start = Buffer.alloc(32);
  const bundle = openSync(join(dirname(realpathSync(program)), 'bundle.cjs'), 'r');
  readSync(bundle, start);
  closeSync(bundle);
  return start.toString('latin1');
}

/** The function that it returns names whatever has gone since this call, with the remedy. */
export function watchInstallation(program: string, home: string): () => string | undefined {
  const ownBuild = orUndefined(() => buildOf(program));
  return () => {
    if (!existsSync(process.execPath))
      return `Node is no longer at ${process.execPath}, as happens when it is upgraded. Start Daybell again with the new Node.`;
    const build = orUndefined(() => buildOf(program));
    if (!build)
      return `Daybell is no longer at ${program}. Install it again, or start it from where it now is.`;
    if (build !== ownBuild) return `Another version of Daybell is now at ${program}. Start Daybell again.`;
    if (!existsSync(homePaths(home).state))
      return `The home ${home} has gone, or its state folder has. Put it back, or run \`daybell restore\`.`;
    return undefined;
  };
}
