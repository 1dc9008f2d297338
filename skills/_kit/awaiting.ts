import { isOpen } from '../../rules/approvals.ts';
import { standingOf } from '../../rules/memory.ts';
import { count } from '../../rules/wording.ts';
import type { State } from '../../state/contract.ts';
import { approvals } from '../../state/files/approvals.ts';
import { memory } from '../../state/files/memory.ts';
import type { Moment } from './approvals.ts';

export interface Awaiting {
  requests: number;
  blocked: number;
  proposals: number;
  /** Counts only, so they may go into a message. Empty when nothing waits. */
  lines: string[];
}

/** What waits for the owner's word. It loads the task lists' code only if a request is open. */
export async function awaitingOwner(
  state: Pick<State<typeof approvals | typeof memory, never>, 'read'>,
  moment: Moment,
): Promise<Awaiting> {
  const unanswered = (await state.read(approvals)).requests.filter(({ status }) => isOpen(status));
  const standing =
    unanswered.length > 0 ? (await import('./approvals.ts')).asTheyStand(unanswered, moment) : [];
  const requests = standing.filter(({ status }) => status === 'pending').length;
  const blocked = standing.filter(({ status }) => status === 'expired').length;
  const proposals = (await state.read(memory)).facts.filter(
    (fact) => standingOf(fact, moment.now) === 'proposed',
  ).length;
  const lines = [
    requests > 0 && `${count(requests, 'request')} to approve or deny: daybell approvals`,
    blocked > 0 && `${count(blocked, 'task')} blocked by an expired request: daybell approvals`,
    proposals > 0 && `${count(proposals, 'proposed fact')} to confirm or forget: daybell memory`,
  ].filter((line) => line !== false);
  return { requests, blocked, proposals, lines };
}
