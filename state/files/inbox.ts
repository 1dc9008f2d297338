import { join } from 'node:path';
import * as z from 'zod/mini';
import { right, startsWith } from '../contract.ts';
import { homePaths } from '../home.ts';
import { listFolder } from '../read-file.ts';
import { defineFile, union } from '../state-file.ts';
import { message } from './outbox.ts';

export const inbox = defineFile({
  name: 'inbox/YYYY-MM.json',
  holds: 'Every delivered message, one file for each month',
  version: 1,
  undo: 'never',
  schema: z.object({ messages: z.array(message) }),
  empty: { messages: [] },
  restore: (saved, present) => ({ messages: union(saved.messages, present.messages) }),
});

export const addToInbox = right(inbox, 'adds', (before, after) =>
  startsWith(after.messages, before.messages),
);

/** The month a message was created in decides its file, so a second delivery finds the first. */
export function inboxOf(month: string): typeof inbox {
  return { ...inbox, path: `inbox/${month}.json` };
}

export function inboxMonths(home: string): (typeof inbox)[] {
  return listFolder(join(homePaths(home).state, 'inbox'))
    .filter((name) => /^\d{4}-\d\d\.json$/.test(name))
    .map((name) => inboxOf(name.slice(0, 7)));
}
