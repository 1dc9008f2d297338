// Changes one line of a task list and leaves every other as it was.
import { dirname } from 'node:path';
import { UsageError } from '../../rules/errors.ts';
import { oneLine, quote } from '../../rules/wording.ts';
import { editText } from '../../state/owner-files/edit.ts';
import { asRead } from '../../state/owner-files/text.ts';
import { decode, isPresent, LINE_BREAK, listFolder, readExpected } from '../../state/read-file.ts';
import { CHECKBOX, parseTaskLine } from '../_kit/tasks/line.ts';
import { isUndated, LARGEST_LIST, parseTasks, type Task, type TaskList } from '../_kit/tasks/lists.ts';

function tasksIn(list: TaskList, text: string): Task[] {
  return parseTasks(list, asRead(text)).tasks;
}

async function editList(
  list: TaskList,
  edit: (text: string) => { text: string; line: number },
): Promise<Task> {
  // A disk that is not mounted leaves an empty folder, or none. A list begun there would later be hidden.
  if (!list.optional && !isPresent(list.path) && listFolder(dirname(list.path)).length === 0)
    throw new Error(
      `${list.path} does not exist, and its folder is empty or missing. Mount that, or create the file.`,
    );
  let edited: Task | undefined;
  await editText(list.path, { limit: LARGEST_LIST }, (before = '') => {
    const { text, line } = edit(before);
    edited = tasksIn(list, text).find((task) => task.line === line);
    if (!edited)
      throw new UsageError(
        `That would not read as a task in ${list.name}. Reword it, or close any open code block.`,
      );
    return text;
  });
  return edited as Task;
}

function dueTag({ format }: TaskList, due: string): string {
  return (format === 'markdown' ? '📅 ' : 'due:') + due;
}

export async function appendTask(
  list: TaskList,
  text: string,
  due?: string,
  priority?: string,
): Promise<Task> {
  const isMarkdown = list.format === 'markdown';
  const line = [isMarkdown && '- [ ]', priority && `(${priority})`, oneLine(text), due && dueTag(list, due)]
    .filter(Boolean)
    .join(' ')
    .toWellFormed();
  const task = parseTaskLine(line, list.format);
  if (task?.fault) throw new UsageError(task.fault);
  if (due && task?.due !== due) throw new UsageError('That gives the task two due dates. Keep one.');
  if (task?.done)
    throw new UsageError(`${quote(line)} would read as already done. Start it with another word.`);

  const added = await editList(list, (before) => {
    const lineBreak = LINE_BREAK.exec(before)?.[0] ?? '\n';
    const start = before === '' || /[\r\n]$/.test(before) ? before : before + lineBreak;
    return { text: start + line + lineBreak, line: start.split(LINE_BREAK).length };
  });
  // Its line is its id, and another program may have put lines before it.
  const lines = decode(readExpected(list.path) ?? new Uint8Array()).split(LINE_BREAK);
  return lines[(added.line ?? 0) - 1] === line
    ? added
    : { ...added, line: lines.lastIndexOf(line) + 1 || added.line };
}

function markDone(line: string, today: string): string {
  if (CHECKBOX.test(line)) return `${line.replace(CHECKBOX, '$1[x] ').trimEnd()} ✅ ${today}`;
  // todo.txt moves the priority into a tag, since a done line starts with its dates.
  const [mark = '', priority] = /^\(([A-Za-z])\)\s+/.exec(line.trim()) ?? [];
  return `x ${today} ${line.trim().slice(mark.length)}${priority ? ` pri:${priority.toUpperCase()}` : ''}`;
}

function withLine(text: string, line: number, change: (written: string) => string) {
  // Splitting on a capture keeps each line's own break, at the odd places.
  const parts = text.split(new RegExp(`(${LINE_BREAK.source})`));
  return { text: parts.with(2 * (line - 1), change(parts[2 * (line - 1)] ?? '')).join(''), line };
}

/** Finishes the task wherever in the list it now is. */
export function finishTask(list: TaskList, { line, title, due }: Task, today: string): Promise<Task> {
  return editList(list, (before) => {
    const alike = tasksIn(list, before).filter(
      (each) => !each.done && each.title === title && each.due === due,
    );
    const task = alike.length === 1 ? alike[0] : alike.find((each) => each.line === line);
    if (!task?.line) throw new Error(`${list.name} has just changed. Try again.`);
    return withLine(before, task.line, (written) => markDone(written, today));
  });
}

/** Dates the first undated task that `isMeant`, wherever in the list it now is. */
export function setDueDate(list: TaskList, isMeant: (task: Task) => boolean, due: string): Promise<Task> {
  return editList(list, (before) => {
    const task = tasksIn(list, before).find((each) => isUndated(each) && isMeant(each));
    if (!task?.line) throw new Error(`${list.name} is missing, or has just changed.`);
    return withLine(before, task.line, (written) => {
      // Obsidian's block id has to stay last.
      const end = written.trimEnd().replace(/\s\^[\w-]+$/, '').length;
      const dated = `${written.slice(0, end)} ${dueTag(list, due)}${written.slice(end)}`;
      if (parseTaskLine(dated, list.format)?.due !== due)
        throw new Error(`Line ${task.line} of ${list.name} would not read as dated. Edit it by hand.`);
      return dated;
    });
  });
}
