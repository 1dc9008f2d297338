import { basename } from 'node:path';
import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { parseDateAhead } from '../../rules/typed-dates.ts';
import { quote } from '../../rules/wording.ts';
import { asTheyStand, blockedTasks } from '../../skills/_kit/approvals.ts';
import { readAllTasks } from '../../skills/_kit/owner-sources.ts';
import {
  byUrgency,
  isUndated,
  readTasks,
  type Task,
  type TaskList,
  taskId,
  taskLabel,
  taskLists,
} from '../../skills/_kit/tasks/lists.ts';
import { approvals } from '../../state/files/approvals.ts';
import type { Session } from '../session.ts';
import { type Audience, operation, table, todayOf } from './operation.ts';

function listsOf({ home, settings }: Session): [TaskList, ...TaskList[]] {
  const [first, ...rest] = taskLists(home, settings.tasks);
  if (!first) throw new UsageError('There is no task list. Add one under "tasks" in config.yaml.');
  return [first, ...rest];
}

/** A list outside the home is named by its path, which is only for the owner to see. */
function listName({ list }: Task, { seesAll }: Audience): string {
  return seesAll || !list.startsWith('/') ? list : basename(list);
}

/** A task's line number, with its list's name unless that is the first list. */
function idsOf(session: Session, audience: Audience): (task: Task) => string {
  const [first] = taskLists(session.home, session.settings.tasks);
  return (task) => {
    const { list, line } = task;
    return line === undefined
      ? list
      : list === first?.name
        ? String(line)
        : `${listName(task, audience)}:${line}`;
  };
}

function taskJson(task: Task, idOf: (task: Task) => string, audience: Audience) {
  const { title, due = null, priority = null, done } = task;
  return { id: idOf(task), title, due, priority, done, list: listName(task, audience) };
}

/** Requests are the owner's to see. Tasks can be listed even if they cannot be read. */
async function blockersOf(session: Session, { seesAll }: Audience, now: number) {
  const { requests } = seesAll
    ? await session.asOwner.read(approvals).catch(() => approvals.empty)
    : approvals.empty;
  const blocked = blockedTasks(asTheyStand(requests, { ...session, now }));
  return (task: Task) => (blocked.size > 0 && isUndated(task) ? blocked.get(taskId(task)) : undefined);
}

export const listTasks = operation(
  z.object({ all: z._default(z.boolean(), false) }),
  async (session, { all }, audience) => {
    const now = session.clock();
    const { tasks, problems } = await readAllTasks(
      { ...session, now, dryRun: true },
      await session.zone(now),
    );
    const shown = tasks.filter(({ done }) => all || !done).sort(byUrgency);
    const failures = problems.filter(({ extent }) => extent !== 'part').map(({ text }) => text);
    if (shown.length === 0 && failures.length > 0) throw new Error(failures.join('\n'));

    const idOf = idsOf(session, audience);
    const blockerOf = await blockersOf(session, audience, now);
    const row = (task: Task) => [
      idOf(task),
      task.done ? 'done' : (task.due ?? (task.fault ? 'unknown' : '')),
      [taskLabel(task), blockerOf(task)].filter(Boolean).join(' — '),
    ];
    return {
      json: shown.map((task) => ({
        ...taskJson(task, idOf, audience),
        ...(blockerOf(task) && { blocked: true }),
      })),
      text: () => (shown.length > 0 ? table([['Id', 'Due', 'Task'], ...shown.map(row)]) : 'No open tasks.'),
      warnings: problems.filter(({ extent }) => extent === 'part').map(({ text }) => text),
      failures,
    };
  },
);

const newTask = z.object({
  text: z
    .string()
    .check(
      z.trim(),
      z.minLength(1, 'A task cannot be empty.'),
      z.maxLength(5000, 'A task can have 5000 characters at most.'),
    ),
  due: z.optional(z.string()),
  priority: z.optional(z.string().check(z.toUpperCase(), z.regex(/^[A-Z]$/, 'Give one letter, A to Z.'))),
});

export const addTask = operation(newTask, async (session, { text, due, priority }, audience) => {
  const date = await todayOf(session);
  // "tomorrow" has to become a date now, or it would always be a day away.
  const dated = text.replace(
    /(?<=\bdue: ?)(today|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/gi,
    (word) => parseDateAhead(word, date),
  );
  const { addTask: add } = await import('../../skills/_kit/tasks/edit.ts');
  const task = await add(listsOf(session)[0], {
    text: dated,
    due: due && parseDateAhead(due, date),
    priority,
  });
  const json = taskJson(task, idsOf(session, audience), audience);
  return { json, text: () => `Added ${json.id}: ${taskLabel(task)}${task.due ? `, due ${task.due}` : ''}` };
});

/** "car" is not in "Oscar". Scripts without letter case have no such edges to go by. */
function hasWords(title: string, words: string): boolean {
  const parts = title.split(words);
  return parts
    .slice(1)
    .some((after, index) => !/[\p{Ll}\d]$/u.test(parts[index] ?? '') && !/^[\p{Ll}\d]/u.test(after));
}

export const completeTask = operation(
  z.object({ task: z.string().check(z.trim(), z.minLength(1, 'Name a task.')) }),
  async (session, { task: typed }, audience) => {
    const idOf = idsOf(session, audience);
    const { tasks, problems } = readTasks(session.home, session.settings.tasks);
    const open = tasks.filter(({ done }) => !done);
    const words = typed.toLowerCase();
    const matches = [
      open.filter((task) => idOf(task) === typed),
      // A number is an id. It must not finish "Pay invoice 12" because line 12 is done already.
      ...(/^\d+$/.test(typed)
        ? []
        : [
            open.filter(({ title }) => title.toLowerCase() === words),
            open.filter(({ title }) => hasWords(title.toLowerCase(), words)),
          ]),
    ].find((found) => found.length > 0);

    const [task] = matches ?? [];
    if (!matches || !task) {
      const unread = problems.filter(({ extent }) => extent === 'whole').map(({ text }) => `\n${text}`);
      throw new UsageError(
        `No open task matches ${quote(typed)}. Only local lists can be changed. See \`daybell task list\`.${unread.join('')}`,
      );
    }
    if (matches.length > 1) {
      const choices = table(matches.slice(0, 10).map((match) => [idOf(match), match.title]));
      throw new UsageError(`${matches.length} tasks match ${quote(typed)}. Give the id of one:\n${choices}`);
    }
    const { completeTask: complete } = await import('../../skills/_kit/tasks/edit.ts');
    await complete(
      listsOf(session).find(({ name }) => name === task.list) as TaskList,
      task,
      await todayOf(session),
    );
    return {
      json: taskJson({ ...task, done: true }, idOf, audience),
      text: () => `Done: ${task.title}`,
      warnings: /\brec:|🔁/u.test(task.title)
        ? ['Daybell does not repeat tasks. Add the next one yourself.']
        : [],
    };
  },
);
