// Everyone whom the state contract names.
import { accessOf, type Skill } from '../skills/_kit/skill.ts';
import type { Access } from '../state/contract.ts';
import { STATE_FILES } from '../state/files/index.ts';
import type { StateFile } from '../state/state-file.ts';
import { OWNER, RESTORER, RUNNER } from './access.ts';
import { CHAT } from './chat/access.ts';

import { FORGETTER } from './memory/unsent-replies.ts';

export function partiesWith(skills: readonly Skill[]): Access[] {
  return [...skills.map(accessOf), RUNNER, OWNER, CHAT, FORGETTER, RESTORER];
}

/** The shared files, and those that a skill keeps for itself. */
export function filesOf(parties: readonly Access[]): StateFile[] {
  const written = parties.flatMap(({ writes }) => writes.map(({ file }) => file));
  return [...new Map([...STATE_FILES, ...written].map((file) => [file.name, file])).values()];
}
