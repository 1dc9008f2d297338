// Changes one line of a task list and leaves every other as it was.
import { existsSync, realpathSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { UsageError } from '../../../rules/errors.ts';
import { oneLine, quote } from '../../../rules/wording.ts';
import { decode, LINE_BREAK, readBytes, requireAllLetters } from '../../../state/read-file.ts';
import { transact } from '../../../state/transaction.ts';
import { CHECKBOX, parseTaskLine } from './line.ts';
import { isUndated, LARGEST_LIST, parseTasks, type Task, type TaskList } from './lists.ts';

async function editList(
  list: TaskList,
  edit: (text: string) => { text: string; line: number },
): Promise<Task> {
  // A list is often a link into a synced folder, and must stay one.
  const path = existsSync(list.path) ? realpathSync(list.path) : list.path;
  let edited: Task | undefined;
  await transact(path, () => {
    const bytes = readBytes(path, LARGEST_LIST) ?? new Uint8Array();
    const before = decode(bytes);
    requireAllLetters(list.path, before);
    const { text, line } = edit(before);
    edited = parseTasks(list, text).tasks.find((task) => task.line === line);
    if (!edited)
      throw new UsageError(
        `That would not read as a task in ${list.name}. Reword it, or close any open code block.`,
      );
    return [{ path, content: getBOMEncoding(bytes) ? `\ufeff${text}` : text }];
  });
  return edited as Task;
}

export interface NewTask {
  text: string;
  due?: string;
  priority?: string;
}

function dueTag({ format }: TaskList, due: string): string {
  return (format === 'markdown' ? '📅 ' : 'due:') + due;
}

export function addTask(list: TaskList, { text, due, priority }: NewTask): Promise<Task> {
  const isMarkdown = list.format === 'markdown';
  const line = [isMarkdown && '- [ ]', priority && `(${priority})`, oneLine(text), due && dueTag(list, due)]
    .filter(Boolean)
    .join(' ');
  const task = parseTaskLine(line, list.format);
  if (task?.fault) throw new UsageError(task.fault);
  if (due && task?.due !== due) throw new UsageError('That gives the task two due dates. Keep one.');
  if (task?.done)
    throw new UsageError(`${quote(line)} would read as already done. Start it with another word.`);

  return editList(list, (before) => {
    const lineBreak = LINE_BREAK.exec(before)?.[0] ?? '\n';
    const start = before === '' || /[\r\n]$/.test(before) ? before : before + lineBreak;
    return { text: start + line + lineBreak, line: start.split(LINE_BREAK).length };
  });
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

export function completeTask(list: TaskList, { line = 0, title }: Task, today: string): Promise<Task> {
  return editList(list, (before) =>
    withLine(before, line, (written) => {
      const current = parseTaskLine(written, list.format);
      if (current?.title !== title || current.done)
        throw new Error(`${list.name} has just changed. Try again.`);
      return markDone(written, today);
    }),
  );
}

/** Dates the first undated task that `isMeant`, wherever in the list it now is. */
export function setDueDate(list: TaskList, isMeant: (task: Task) => boolean, due: string): Promise<Task> {
  return editList(list, (before) => {
    const task = parseTasks(list, before).tasks.find((each) => isUndated(each) && isMeant(each));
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
