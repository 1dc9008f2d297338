import * as z from 'zod/mini';
import { wholeFile } from '../contract.ts';
import { defineFile } from '../state-file.ts';

export const reminders = defineFile({
  name: 'reminders.json',
  holds: 'Reminders',
  version: 1,
  schema: z.object({}),
  empty: {},
});

export const remindersByOwner = wholeFile(reminders);
