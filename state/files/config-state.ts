import * as z from 'zod/mini';
import { defineFile } from '../state-file.ts';

export const configState = defineFile({
  name: 'config-state.json',
  holds: 'The last good configuration with its secrets hashed, and what is wrong with the current one',
  version: 1,
  backup: 'never',
  schema: z.object({
    /** The size and times of config.yaml and secrets.env when they were last looked at. */
    stamp: z.string(),
    last_good: z.nullable(z.string()),
    error: z.nullable(z.string()),
  }),
  empty: { stamp: '', last_good: null, error: null },
});
