import type { State } from '../../state/contract.ts';
import { briefPending, type PendingItem } from '../../state/files/brief-pending.ts';

/**
 * Leaves items for the next brief. One whose id is already waiting is not added again. As with a message,
 * queue first, and only then change the state that would stop the item being found again.
 */
export async function queueForBrief(
  state: State<never, typeof briefPending>,
  fresh: PendingItem | readonly PendingItem[],
): Promise<void> {
  const byId = new Map([fresh].flat().map((item) => [item.id, item]));
  if (byId.size === 0) return;
  await state.update(briefPending, (pending) => {
    const { items, told_before_restore: told } = pending;
    const known = new Set([...items.map(({ id }) => id), ...told]);
    return {
      ...pending,
      items: [...items, ...[...byId.values()].filter(({ id }) => !known.has(id))],
      told_before_restore: told.filter((id) => !byId.has(id)),
    };
  });
}

/** Takes back what is waiting about something that the owner has since dealt with. */
export async function withdrawFromBrief(
  state: State<never, typeof briefPending>,
  skill: string,
  subject: string,
): Promise<void> {
  await state.update(briefPending, (pending) => ({
    ...pending,
    items: pending.items.filter(({ id }) => !id.startsWith(itemId(skill, subject, ''))),
  }));
}

export function itemId(skill: string, subject: string, news: string): string {
  return `${skill}:${subject}:${news}`;
}
