import type { RestorePart, Restoring } from '../_kit/hooks.ts';
import { adaptationFile, identityFile } from './state.ts';

const STAYS_AWAY = `The pet has been transferred, so it was not restored. To have it back, remove state/${identityFile.name} and restore again.`;

/** A transfer leaves the identity file with no pet in it, which tells it from a home that never had one. */
export default function keepAway({ saved, present }: Restoring): RestorePart {
  const hasLeft = present(identityFile)?.identity === null && saved(identityFile).identity !== null;
  return hasLeft ? { keeps: [identityFile, adaptationFile], remarks: [STAYS_AWAY] } : { remarks: [] };
}
