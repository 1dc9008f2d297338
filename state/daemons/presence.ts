// Each daemon keeps a small file in the home, from which `status` can tell at once that it has stopped.
import { mkdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Claim } from '../../rules/run-record.ts';
import { MINUTE } from '../../rules/time.ts';
import { newClaim, renewed } from '../claims.ts';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from '../home.ts';

// A pass ends about once a minute, and each one renews the lease.
const LEASE = 3 * MINUTE;

export interface Presence {
  claim: Claim;
  /** A copy of a home holds these files too, but no daemon serves it. */
  home: string;
  /** Why the latest pass failed, or why the daemon gave up. */
  fault?: string;
}

export const presenceFolder = (home: string) => join(homePaths(home).state, 'daemons');

/** Records this process as the home's daemon, and returns a function that renews the record with any fault. */
export function announce(home: string): (fault?: string) => void {
  const claim = newClaim(Date.now(), LEASE);
  const folder = presenceFolder(home);
  const path = join(folder, `${claim.id}.json`);
  const renew = (fault?: string) => {
    try {
      // A home that has gone must not be made again.
      realpathSync(homePaths(home).state);
      mkdirSync(folder, PRIVATE_FOLDER);
      const presence: Presence = { claim: renewed(claim, LEASE), home: realpathSync(home), fault };
      writeFileSync(`${path}.new`, JSON.stringify(presence), { mode: PRIVATE_FILE });
      renameSync(`${path}.new`, path);
    } catch {
      // On a full disk the lease runs out, and `status` then says that the daemon is not working.
    }
  };
  renew();
  return renew;
}
