import type { Context, SkillResult } from '../_kit/api.ts';
import { evidenceOf } from './evidence.ts';
import type { pet } from './manifest.ts';
import { countActivity, findPet, NO_PET } from './stored-pet.ts';
import { describe, noticed } from './wording.ts';

export async function run(context: Context<typeof pet>): Promise<SkillResult> {
  const found = await findPet(context);
  if (!found) return { summary: NO_PET, data: {} };
  const { pet, counted, warnings } = await countActivity(context, found, 'sync');
  context.record({ kind: 'command', detail: 'pet sync', evidence: evidenceOf('sync', {}) });
  return { summary: noticed(counted), data: { ...describe(pet, context.now), counted }, warnings };
}
