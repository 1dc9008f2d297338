import { join } from 'node:path';
import { stateName } from '../../skills/backup/coverage.ts';
import { adaptationFile, identityFile } from '../../skills/pet/files.ts';
import { readBytes } from '../../state/read-file.ts';
import { deserialise } from '../../state/state-file.ts';

export const PET_FILES = [identityFile, adaptationFile].map(stateName);
export const PET_STAYS_AWAY = `The pet has been transferred, so it was not restored. To have it back, remove ${stateName(identityFile)} and restore again.`;

/** A transfer leaves the file with nobody in it. */
export function hasPetLeft(home: string): boolean {
  const bytes = readBytes(join(home, stateName(identityFile)));
  return !!bytes && deserialise(identityFile, bytes)?.identity === null;
}
