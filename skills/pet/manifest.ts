import * as z from 'zod/mini';
import { defineSkill, feature, text, wholeFile } from '../_kit/api.ts';
import { adaptationFile, setOrWipeIdentity } from './files.ts';

export const pet = defineSkill({
  name: 'pet',
  runsWhen: 'only when you ask: `daybell pet` hatches it',
  options: feature(() => ({ messages_file: z.optional(text) })),
  writes: [setOrWipeIdentity, wholeFile(adaptationFile)],
});
