import { type Context, count, type SkillResult } from '../_kit/api.ts';
import { findPet, look } from './keeping.ts';
import type { pet } from './manifest.ts';
import { describe } from './wording.ts';

export async function run(context: Context<typeof pet>): Promise<SkillResult> {
  const found = await findPet(context);
  if (!found) return { summary: 'There is no pet here yet. `daybell pet` hatches one.', data: {} };
  const { pet, counted, warnings } = await look(context, found, 'sync');
  return {
    summary: `It noticed ${count(counted, 'new thing')} that you did.`,
    data: { ...describe(pet, context.now), counted },
    warnings,
  };
}
