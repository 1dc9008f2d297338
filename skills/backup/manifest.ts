import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { feature, text } from '../../state/config/fields.ts';
import { wholeFile } from '../../state/contract.ts';
import type { StateFile } from '../../state/state-file.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { backupState } from './state.ts';

export const backup = defineSkill({
  name: 'backup',
  order: 90,
  laterStepOf: 'nightly-housekeeping',
  runsWhen: 'each night, as the last step of nightly-housekeeping, once it is configured',
  isIdle: async ({ options }) => !options,
  timeLimit: 5 * MINUTE,
  options: feature(() => ({ remote: z.optional(text) })),
  readsEveryFile: true,
  reads: [] as StateFile[],
  writes: [wholeFile(backupState)],
  run: () => import('./run.ts'),
});
