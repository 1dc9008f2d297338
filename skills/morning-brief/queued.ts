// Chooses what the brief shows of the items that the night queued.
import { type PendingItem, UNDATED_SECTION } from '../../state/files/brief-pending.ts';
import { isUndated, type Task, taskId } from '../_kit/tasks/lists.ts';

// The rest stay queued and go first tomorrow, so a long list takes turns.
const MOST_UNDATED = 10;

export type Queued = ReturnType<typeof chooseQueued>;

export function chooseQueued(items: readonly PendingItem[], tasks: readonly Task[], allListsRead: boolean) {
  const stillUndated = new Set(tasks.filter(isUndated).map(taskId));
  const known = new Set(tasks.map(taskId));
  const isOutdated = ({ id, section }: PendingItem) =>
    section === UNDATED_SECTION && !stillUndated.has(id) && (allListsRead || known.has(id));

  const current = items.filter((item) => !isOutdated(item));
  const waiting = new Set(current.filter(({ section }) => section === UNDATED_SECTION).slice(MOST_UNDATED));
  return {
    shown: current.filter((item) => !waiting.has(item)),
    moreUndated: waiting.size,
    /** The items to remove from the queue: those shown, and those no longer worth showing. */
    settledIds: new Set(items.filter((item) => !waiting.has(item)).map(({ id }) => id)),
  };
}
