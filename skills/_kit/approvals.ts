// How requests stand now, judged against the task lists as they are. Reading changes nothing.
import { isOpen, type Match, statusNow } from '../../rules/approvals.ts';
import { formatDate } from '../../rules/local-time.ts';
import { shortened } from '../../rules/wording.ts';
import type { Settings } from '../../state/config/settings.ts';
import type { Request } from '../../state/files/approvals.ts';
import { isUndated, readTasks, type Task, taskId } from './tasks/lists.ts';

export interface Moment {
  home: string;
  settings: Pick<Settings, 'tasks' | 'approvals'>;
  now: number;
}

export function isInScope(task: Task, { target, scope }: Request): boolean {
  return (
    task.list === target.list &&
    task.title === target.title &&
    (task.priority ?? null) === scope.priority &&
    (task.created ?? null) === scope.created &&
    !task.done
  );
}

/** A list that cannot be read is not an empty one, so nothing in it lapses. */
function matcher({ home, settings }: Moment): (request: Request) => Match {
  let read: { byId: Map<string, Task[]>; unread: Set<string> } | undefined;
  const readLists = () => {
    const { tasks, problems } = readTasks(home, settings.tasks);
    return {
      byId: Map.groupBy(tasks, taskId),
      unread: new Set(problems.flatMap(({ extent, source }) => (extent === 'part' ? [] : source))),
    };
  };
  return (request) => {
    read ??= readLists();
    if (read.unread.has(request.target.list)) return 'unknown';
    const tasks = (read.byId.get(taskId(request.target)) ?? []).filter((task) => isInScope(task, request));
    if (tasks.some(({ due }) => due === request.scope.due)) return 'fulfilled';
    return tasks.some(isUndated) ? 'same' : 'changed';
  };
}

/** With nothing open, it reads no list. */
export function asTheyStand(requests: readonly Request[], moment: Moment): Request[] {
  const match = matcher(moment);
  return requests.map((request) =>
    isOpen(request.status) ? { ...request, status: statusNow(request, match(request), moment.now) } : request,
  );
}

/** "set the due date of “Renew passport by 15 Jan” in todo.txt to Fri 15 Jan 2027" */
export function describeAction({ target, scope }: Request): string {
  return `set the due date of “${shortened(target.title, 120)}” in ${target.list} to ${formatDate(scope.due, 'ccc d LLL yyyy')}`;
}

/** What to show beside each task whose request expired, by its taskId. Give it requests as they stand. */
export function blockedTasks(requests: readonly Request[]): Map<string, string> {
  return new Map(
    requests
      .filter(({ status }) => status === 'expired')
      .map(({ id, target }) => [
        taskId(target),
        `blocked: its due date was not approved in time; daybell approvals ask ${id}`,
      ]),
  );
}
