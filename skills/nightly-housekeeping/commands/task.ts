import { basename } from 'node:path';
import * as z from 'zod/mini';
import { WEEKDAY } from '../../../rules/date-names.ts';
import { UsageError } from '../../../rules/errors.ts';
import { DAY_HELP, parseDateAhead } from '../../../rules/typed-dates.ts';
import { table } from '../../../rules/wording.ts';
import { approvals } from '../../../state/files/approvals.ts';
import { blockedTasks, withCurrentStatus } from '../../_kit/approvals.ts';
import { type Audience, command } from '../../_kit/command.ts';
import { findOne } from '../../_kit/find.ts';
import { described, flag, option } from '../../_kit/inputs.ts';
import { readAllTasks } from '../../_kit/owner-sources.ts';
import {
  byUrgency,
  isUndated,
  readTasks,
  type Task,
  type TaskList,
  taskId,
  taskLabel,
  taskLists,
} from '../../_kit/tasks/lists.ts';
import { appendTask, finishTask } from '../edit-tasks.ts';
import type { Commanding } from '../manifest.ts';

const RELATIVE_DUE = new RegExp(String.raw`(?<=\bdue: ?)(?:today|tomorrow|${WEEKDAY})\b`, 'gi');

const listsOf = ({ home, settings }: Commanding) => taskLists(home, settings.tasks);

/** A list outside the home is named by its path, which is only for the owner to see. */
function listName({ list }: Task, { seesAll }: Audience): string {
  return seesAll || !list.startsWith('/') ? list : basename(list);
}

/** Its line number, with its list's name unless that is the first list. An account's task has only the name. */
function idOf(task: Task, [first]: readonly TaskList[], audience: Audience): string {
  if (task.line === undefined) return task.list;
  return task.list === first?.name ? String(task.line) : `${listName(task, audience)}:${task.line}`;
}

function taskJson(task: Task, lists: readonly TaskList[], audience: Audience) {
  const { title, due = null, priority = null, done } = task;
  return { id: idOf(task, lists, audience), title, due, priority, done, list: listName(task, audience) };
}

/** Requests are the owner's to see. Tasks can be listed even if they cannot be read. */
async function blockersOf(context: Commanding, { seesAll }: Audience) {
  const { requests } = seesAll
    ? await context.state.read(approvals).catch(() => approvals.empty)
    : approvals.empty;
  const blocked = blockedTasks(withCurrentStatus(requests, context));
  return (task: Task) => (blocked.size > 0 && isUndated(task) ? blocked.get(taskId(task)) : undefined);
}

const listTasks = command({
  usage: 'task list',
  summary: 'list open tasks, soonest first',
  example: 'task list --all',
  input: z.object({ all: flag('finished ones too') }),
  tool: { name: 'list_tasks', chat: { usage: '/task', summary: 'open tasks' } },
  async run(context: Commanding, { all }, audience) {
    const { tasks, problems } = await readAllTasks({ ...context, dryRun: true }, context.zone);
    const shown = tasks.filter(({ done }) => all || !done).sort(byUrgency);
    const failures = problems.filter(({ extent }) => extent !== 'part').map(({ text }) => text);
    if (shown.length === 0 && failures.length > 0) throw new Error(failures.join('\n'));

    const lists = listsOf(context);
    const blockerOf = await blockersOf(context, audience);
    const row = (task: Task) => [
      idOf(task, lists, audience),
      task.done ? 'done' : (task.due ?? (task.fault ? 'unknown' : '')),
      [taskLabel(task), blockerOf(task)].filter(Boolean).join(' — '),
    ];
    return {
      json: shown.map((task) => ({
        ...taskJson(task, lists, audience),
        ...(blockerOf(task) && { blocked: true }),
      })),
      text: () => (shown.length > 0 ? table([['Id', 'Due', 'Task'], ...shown.map(row)]) : 'No open tasks.'),
      warnings: problems.filter(({ extent }) => extent === 'part').map(({ text }) => text),
      failures,
    };
  },
});

const newTask = z.object({
  text: described(
    z
      .string()
      .check(
        z.trim(),
        z.minLength(1, 'A task cannot be empty.'),
        z.maxLength(5000, 'A task can have 5000 characters at most.'),
      ),
    'what is to be done',
  ),
  due: option('date', DAY_HELP),
  priority: option(
    'letter',
    'A is the highest',
    z.string().check(z.toUpperCase(), z.regex(/^[A-Z]$/, 'Give one letter, A to Z.')),
  ),
});

const addTask = command({
  usage: 'task add <text...>',
  summary: 'add a task to the first list',
  example: 'task add "Renew passport" --due 2027-02-01',
  changes: 'adds',
  input: newTask,
  tool: {
    name: 'add_task',
    isPublic: true,
    chat: { usage: '/task <text>', summary: 'add one; due:tomorrow dates it', isReadAsSent: true },
  },
  async run(context: Commanding, { text, due, priority }, audience) {
    const lists = listsOf(context);
    if (!lists[0]) throw new UsageError('There is no task list. Add one under "tasks" in config.yaml.');
    // "tomorrow" has to become a date now, or it would always be a day away.
    const dateOf = (typed: string) => parseDateAhead(typed, context.today);
    const task = await appendTask(lists[0], text.replace(RELATIVE_DUE, dateOf), due && dateOf(due), priority);
    const json = taskJson(task, lists, audience);
    return { json, text: () => `Added ${json.id}: ${taskLabel(task)}${task.due ? `, due ${task.due}` : ''}` };
  },
});

const completeTask = command({
  usage: 'task done <task...>',
  summary: 'finish a task, given its id or words from its title',
  example: 'task done passport',
  changes: 'removes',
  input: z.object({
    task: described(
      z.string().check(z.trim(), z.minLength(1, 'Name a task.')),
      'its id, or words from its title',
    ),
  }),
  tool: { name: 'complete_task', quotes: 'list_tasks', chat: { summary: 'finish one', isReadAsSent: true } },
  async run(context: Commanding, { task: typed }, audience) {
    const lists = listsOf(context);
    const { tasks, problems } = readTasks(context.home, context.settings.tasks);
    const open = tasks.filter(({ done }) => !done);
    const unread = problems.filter(({ extent }) => extent === 'whole').map(({ text }) => `\n${text}`);
    const task = findOne(typed, open, {
      what: 'open task',
      remedy: `Only local lists can be changed. See \`daybell task list\`.${unread.join('')}`,
      idOf: (each) => idOf(each, lists, audience),
      // A number is an id. It must not finish "Pay invoice 12" because line 12 is done already.
      textOf: /^\d+$/.test(typed) ? undefined : ({ title }) => title,
    });
    await finishTask(lists.find(({ name }) => name === task.list) as TaskList, task, context.today);
    return {
      json: taskJson({ ...task, done: true }, lists, audience),
      text: () => `Done: ${task.title}`,
      warnings: /\brec:|🔁/u.test(task.title)
        ? ['Daybell does not repeat tasks. Add the next one yourself.']
        : [],
    };
  },
});

export const summary = 'add, finish and list tasks';
export default [listTasks, addTask, completeTask];
