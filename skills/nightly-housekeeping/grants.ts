// The one place where a grant becomes a write. The night's run and `approvals approve` both come here.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isOpen, modeOf } from '../../rules/approvals.ts';
import { messageOf } from '../../rules/errors.ts';
import type { State } from '../../state/contract.ts';
import { approvals, type Request } from '../../state/files/approvals.ts';
import { homePaths, PRIVATE_FOLDER } from '../../state/home.ts';
import { acquire } from '../../state/lock.ts';
import { describeAction, isInScope, withCurrentStatus } from '../_kit/approvals.ts';
import type { Context } from '../_kit/skill.ts';
import { type TaskList, taskLists } from '../_kit/tasks/lists.ts';
import { setDueDate } from './edit-tasks.ts';

export interface GrantContext extends Pick<Context, 'home' | 'settings' | 'now' | 'record' | 'dryRun'> {
  state: State<never, typeof approvals>;
}

export function recordStatus({ record }: GrantContext, request: Request): void {
  const word = request.status === 'pending' ? 'requested' : request.status;
  record({ kind: 'approval', subject: request.id, detail: `${word}: ${describeAction(request)}` });
}

/** The lock is held from checking a grant to writing, so that a revocation that succeeds has prevented the write. */
export async function holdingGrants<Result>(
  { home, dryRun }: GrantContext,
  act: () => Promise<Result>,
): Promise<Result> {
  if (dryRun) return act();
  mkdirSync(homePaths(home).state, PRIVATE_FOLDER);
  const release = await acquire(join(homePaths(home).state, 'grants'));
  return act().finally(release);
}

/** Stores new statuses, except where the request has changed meanwhile. */
export async function storeStatuses(
  context: GrantContext,
  from: readonly Request[],
  to: readonly Request[],
): Promise<void> {
  const changes = new Map(
    from.flatMap((was, index) =>
      was.status === to[index]?.status ? [] : [[JSON.stringify(was), to[index]] as const],
    ),
  );
  if (changes.size === 0) return;
  const { before } = await context.state.update(approvals, (stored) => ({
    ...stored,
    requests: stored.requests.map((request) => changes.get(JSON.stringify(request)) ?? request),
  }));
  for (const request of before.requests) {
    const changed = changes.get(JSON.stringify(request));
    if (changed) recordStatus(context, changed);
  }
}

/** Stores what has expired or lapsed. A grant whose write was made just before a crash is found used here. */
export async function closeEnded(context: GrantContext): Promise<Request[]> {
  const { requests } = await context.state.read(approvals);
  const current = withCurrentStatus(requests, context);
  await storeStatuses(context, requests, current);
  return current;
}

/** Call it while holding the grants. If the write fails, the grant stands until it expires, and this says why. */
export async function useGrant(context: GrantContext, grant: Request): Promise<string | undefined> {
  const { home, settings, dryRun } = context;
  if (grant.status !== 'granted' || modeOf(settings.approvals) === 'locked') return undefined;
  const list = taskLists(home, settings.tasks).find(({ name }) => name === grant.target.list) as TaskList;
  try {
    if (!dryRun) await setDueDate(list, (task) => isInScope(task, grant), grant.scope.due);
  } catch (error) {
    return `The due date of request ${grant.id} was not written: ${messageOf(error)}`;
  }
  await storeStatuses(context, [grant], [{ ...grant, status: 'used' }]);
  return undefined;
}

/** Closes what has ended and carries out what was granted. Returns why any write failed. */
export async function useGrants(context: GrantContext): Promise<string[]> {
  if (!(await context.state.read(approvals)).requests.some(({ status }) => isOpen(status))) return [];
  return holdingGrants(context, async () => {
    const failures: string[] = [];
    for (const request of await closeEnded(context)) {
      const failure = await useGrant(context, request);
      if (failure) failures.push(failure);
    }
    return failures;
  });
}
