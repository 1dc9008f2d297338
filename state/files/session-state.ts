import * as z from 'zod/mini';
import { defineFile } from '../state-file.ts';

export const sessionState = defineFile({
  name: 'session-state.json',
  holds: 'Replies that chat owes',
  version: 1,
  schema: z.object({}),
  empty: {},
});
