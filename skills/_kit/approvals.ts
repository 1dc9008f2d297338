// Judges requests for approval against the task lists as they are now. Nothing here writes.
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

/** The requests with the statuses that they have now. If none is open, no list is read. */
export function withCurrentStatus(requests: readonly Request[], { home, settings, now }: Moment): Request[] {
  if (!requests.some(({ status }) => isOpen(status))) return [...requests];
  const { tasks, problems } = readTasks(home, settings.tasks);
  const byId = Map.groupBy(tasks, taskId);
  const match = (request: Request): Match => {
    // A list that cannot be read is not an empty one, so nothing in it lapses.
    if (problems.some(({ extent, source }) => extent !== 'part' && source === request.target.list))
      return 'unknown';
    const meant = (byId.get(taskId(request.target)) ?? []).filter((task) => isInScope(task, request));
    if (meant.some(({ due }) => due === request.scope.due)) return 'fulfilled';
    return meant.some(isUndated) ? 'same' : 'changed';
  };
  return requests.map((request) => ({ ...request, status: statusNow(request, match(request), now) }));
}

export function describeAction({ target, scope }: Request): string {
  return `set the due date of “${shortened(target.title, 120)}” in ${target.list} to ${formatDate(scope.due, 'ccc d LLL yyyy')}`;
}

/** What to show beside each task whose request expired, by its taskId. The statuses must be current. */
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
