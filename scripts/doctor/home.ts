// Whether the home's secrets and tiers are in order.

import { statSync } from 'node:fs';
import { messageOf } from '../../rules/errors.ts';
import { count } from '../../rules/wording.ts';
import { homePaths } from '../../state/home.ts';
import { readTiers } from '../../state/household/document.ts';
import type { Session } from '../runner/session.ts';
import type { Result } from './result.ts';

export function checkSecrets({ home, secrets }: Session): Result[] {
  const { secrets: path } = homePaths(home);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  if (mode === undefined) return [];
  const faults = secrets
    .strayLines()
    .map((line) => `secrets.env, line ${line}: write it as DAYBELL_NAME=value.`);
  if (mode & 0o077) faults.push(`Other users can read secrets.env. Run: chmod 600 ${path}`);
  return faults.map((detail) => ({ check: 'secrets', status: 'failed', detail }));
}

export async function checkTiers(session: Session): Promise<Result[]> {
  const check = 'tiers';
  try {
    const { exists, tiers } = await readTiers(session);
    return exists ? [{ check, status: 'ok', detail: count(tiers.size, 'tier') }] : [];
  } catch (error) {
    return [{ check, status: 'failed', detail: messageOf(error) }];
  }
}
