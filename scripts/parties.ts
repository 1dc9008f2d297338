// Everyone whom the state contract names.
import { accessOf, type Skill } from '../skills/_kit/skill.ts';
import type { Access } from '../state/contract.ts';
import { OWNER, RESTORER, RUNNER } from './access.ts';
import { CHAT } from './chat/access.ts';

export function partiesWith(skills: readonly Skill[]): Access[] {
  return [...skills.map(accessOf), RUNNER, OWNER, CHAT, RESTORER];
}
