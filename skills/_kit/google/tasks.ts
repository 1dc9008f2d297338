// The open tasks of an account's lists, through Tasks v1.

import * as z from 'zod/mini';
import { oneLine, quote } from '../../../rules/wording.ts';
import type { Choice, Collection } from '../account.ts';
import type { TaskLine } from '../tasks/line.ts';
import { readChosen } from './choose.ts';
import type { ReadAll } from './pages.ts';

const listSchema = z.object({ id: z.string(), title: z._default(z.string(), '') });
const titled = z.object({ title: z._default(z.string(), '') });
const taskSchema = z.extend(titled, { due: z.optional(z.string()) });
const dateSchema = z.iso.date();

function listOf(item: unknown): (Choice & { id: string }) | undefined {
  const list = listSchema.safeParse(item).data;
  return list && { id: list.id, name: oneLine(list.title) || list.id, aliases: [list.id] };
}

function taskOf(item: unknown): TaskLine | undefined {
  const title = oneLine(titled.safeParse(item).data?.title ?? '');
  const line = { title: title || '(no title)', done: false };
  const task = taskSchema.safeParse(item).data;
  if (!task) return { ...line, fault: 'Its entry in Google Tasks could not be read.' };
  // Google's apps leave a blank task behind when a new one is abandoned.
  if (!task.due) return title ? line : undefined;

  // This is a date, though written as midnight UTC. Converting it would make it yesterday in the Americas.
  const due = task.due.slice(0, 10);
  return dateSchema.safeParse(due).success
    ? { ...line, due }
    : { ...line, fault: `${quote(task.due)} is not a date.` };
}

export async function readTaskLists(
  readAll: ReadAll,
  wanted: readonly string[] | undefined,
): Promise<Collection<TaskLine>[]> {
  if (wanted?.length === 0) return [];
  const entries = await readAll('Tasks', '/users/@me/lists', { maxResults: '100' });
  return readChosen(entries.map(listOf), wanted, 'google.task_lists', async ({ id }) => {
    const items = await readAll('Tasks', `/lists/${encodeURIComponent(id)}/tasks`, {
      maxResults: '100',
      showCompleted: 'false',
      showAssigned: 'true',
      fields: 'kind,nextPageToken,items(id,title,due)',
    });
    return { items: items.flatMap((item) => taskOf(item) ?? []) };
  });
}
