import type { SkillResult } from '../_kit/skill.ts';

export async function run(): Promise<SkillResult> {
  throw new Error('Not built yet.');
}
