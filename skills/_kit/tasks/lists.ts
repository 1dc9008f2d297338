// Reads the owner's task lists.
import { messageOf } from '../../../rules/errors.ts';
import { quote } from '../../../rules/wording.ts';
import type { FileSource } from '../../../state/config/settings.ts';
import { homePaths, resolveSource } from '../../../state/home.ts';
import { decode, LINE_BREAK, MIB, NOT_UTF8, readExpected } from '../../../state/read-file.ts';
import { codeFenceTracker, commentTracker } from '../markdown.ts';
import { partProblems, type SourceProblem, shortPath } from '../sources.ts';
import { parseTaskLine, type TaskFormat, type TaskLine } from './line.ts';

export const LARGEST_LIST = 8 * MIB;
const LONGEST_LINE = 10_000;

export interface TaskList {
  name: string;
  path: string;
  format: TaskFormat;
  /** Only the default list may be missing. */
  optional: boolean;
}

export interface Task extends TaskLine {
  list: string;
  /** Absent for a task from an account, which is read-only. */
  line?: number;
}

export function taskLists(home: string, sources: readonly FileSource[] | undefined): TaskList[] {
  return (sources ?? [{ file: homePaths(home).todo }]).map(({ name, file }) => {
    const path = resolveSource(home, file);
    const format = /\.(md|markdown)$/i.test(path) ? 'markdown' : 'todo.txt';
    return { name: name ?? shortPath(home, path), path, format, optional: path === homePaths(home).todo };
  });
}

export function parseTasks(list: TaskList, text: string): { tasks: Task[]; faults: string[] } {
  // An export may leave a stray NUL. A document or an archive is full of them.
  if (text.split('\0', 11).length > 10)
    throw new Error(`${list.path} is not a text file. Save it as plain text in UTF-8.`);
  const tasks: Task[] = [];
  const faults: string[] = [];
  const isCode = codeFenceTracker();
  const isComment = commentTracker();
  for (const [index, written] of text.split(LINE_BREAK).entries()) {
    if (list.format === 'markdown' && (isCode(written) || isComment(written))) continue;
    const task = parseTaskLine(written.slice(0, LONGEST_LINE), list.format);
    if (!task) continue;
    tasks.push({ ...task, list: list.name, line: index + 1 });

    const fault =
      (written.length > LONGEST_LINE &&
        `it is longer than the limit of ${LONGEST_LINE} characters. Shorten it.`) ||
      task.fault ||
      (written.includes('\ufffd') && NOT_UTF8);
    if (fault && !task.done) faults.push(`line ${index + 1}, ${quote(task.title)}: ${fault}`);
  }
  return { tasks, faults };
}

/** A list that cannot be read is returned as a problem, and the others are still read. */
export function readTasks(
  home: string,
  sources: readonly FileSource[] | undefined,
): { tasks: Task[]; problems: SourceProblem[] } {
  const read = taskLists(home, sources).map((list) => {
    try {
      const bytes = readExpected(list.path, LARGEST_LIST);
      if (!bytes && !list.optional)
        throw new Error(`${list.path} does not exist. Check its path in config.yaml.`);
      const { tasks, faults } = parseTasks(list, bytes ? decode(bytes) : '');
      const parts = faults.map((text) => ({ text }));
      return { tasks, problems: partProblems(list.name, parts) };
    } catch (error) {
      const text = `${list.name}: ${messageOf(error).replace(`${list.path} `, 'it ')}`;
      return { tasks: [], problems: [{ source: list.name, text, extent: 'whole' as const }] };
    }
  });
  return { tasks: read.flatMap(({ tasks }) => tasks), problems: read.flatMap(({ problems }) => problems) };
}

export function isUndated({ done, due, fault }: Task): boolean {
  return !done && !due && !fault;
}

/** It stays the same when the task moves to another line. */
export function taskId({ list, title }: Pick<Task, 'list' | 'title'>): string {
  return `task:${list}:${title}`;
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Soonest first, then by priority. "~" sorts after every date and letter. */
export function byUrgency(a: Task, b: Task): number {
  return compare(a.due ?? '~', b.due ?? '~') || compare(a.priority ?? '~', b.priority ?? '~');
}

export function taskLabel({ priority, title }: Task): string {
  return priority ? `(${priority}) ${title}` : title;
}
