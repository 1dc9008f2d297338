// Everyone whom the state contract names.

import { accessOf } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { type Access, wholeFile } from '../../state/contract.ts';
import type { StateFile } from '../../state/state-file.ts';
import { CHAT, OWNER, RUNNER } from '../runner/access.ts';
import { STATE_FILES } from '../runner/built-in.ts';

export const RESTORER = {
  actor: 'restore',
  reads: [],
  writes: STATE_FILES.filter(({ backup }) => backup !== 'never').map(wholeFile),
} as const;

export function partiesWith(skills: readonly Skill[]): Access[] {
  const owner = {
    ...OWNER,
    writes: [...OWNER.writes, ...skills.flatMap(({ ownerWrites = [] }) => ownerWrites)],
  };
  return [...skills.map(accessOf), RUNNER, owner, CHAT, RESTORER];
}

/** The shared files, and those that a skill keeps for itself. */
export function filesOf(parties: readonly Access[]): StateFile[] {
  const written = parties.flatMap(({ writes }) => writes.map(({ file }) => file));
  return [...new Map([...STATE_FILES, ...written].map((file) => [file.name, file])).values()];
}
