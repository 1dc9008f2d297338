// Reads the files that daemons keep in a home, and checks which of their processes still exist.

import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { orUndefined } from '../../rules/errors.ts';
import { claimHealth } from '../claims.ts';
import { claim } from '../files/runs.ts';
import { listFolder, MIB, readBytes } from '../read-file.ts';
import { type Presence, presenceFolder } from './presence.ts';

interface Daemon {
  path: string;
  health: 'live' | 'killed' | 'stuck';
  pid?: number;
  fault?: string;
}

function readPresence(path: string): Presence | undefined {
  const schema = z.object({ claim, home: z.string(), fault: z.optional(z.string()) });
  // A power cut can leave the file empty, and it ended the daemon too.
  return orUndefined(() => schema.parse(JSON.parse(String(readBytes(path, MIB)))));
}

export function findDaemons(home: string): Daemon[] {
  const folder = presenceFolder(home);
  return listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => {
      const path = join(folder, name);
      const presence = readPresence(path);
      if (presence?.home !== realpathSync(home)) return { path, health: 'killed' };
      return { path, health: claimHealth(presence.claim), pid: presence.claim.pid, fault: presence.fault };
    });
}

/** Whatever takes over from a stopped daemon calls this, be it a new daemon or cron. */
export function forgetStoppedDaemons(home: string): void {
  for (const { path, health } of findDaemons(home)) if (health === 'killed') rmSync(path, { force: true });
}
