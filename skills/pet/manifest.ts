import * as z from 'zod/mini';
import { defineSkill, feature, text, wholeFile } from '../_kit/api.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { adaptationFile, setOrWipeIdentity } from './state.ts';

export const pet = defineSkill({
  name: 'pet',
  order: 140,
  runsWhen: 'only when you ask: `daybell pet` hatches it',
  options: feature(() => ({ messages_file: z.optional(text) })),
  writes: [setOrWipeIdentity, wholeFile(adaptationFile)],
  run: () => import('./run.ts'),
  hooks: { restore: () => import('./restore.ts') },
  commands: { pet: () => import('./commands.ts') },
});

export type Commanding = CommandContext<typeof pet>;
