// Finds the requests and proposed facts that wait for the owner's answer.
import { isOpen } from '../../rules/approvals.ts';
import { standingOf } from '../../rules/memory.ts';
import { count } from '../../rules/wording.ts';
import type { State } from '../../state/contract.ts';
import { approvals } from '../../state/files/approvals.ts';
import { memory } from '../../state/files/memory.ts';
import type { Moment } from './approvals.ts';

/** The ids of the unanswered requests. `status` must start quickly, so the task reader loads only if there is one. */
export async function unanswered(state: Pick<State<typeof approvals, never>, 'read'>, moment: Moment) {
  const open = (await state.read(approvals)).requests.filter(({ status }) => isOpen(status));
  const current = open.length > 0 ? (await import('./approvals.ts')).withCurrentStatus(open, moment) : [];
  const ids = (wanted: string) => current.filter(({ status }) => status === wanted).map(({ id }) => id);
  return { waiting: ids('pending'), expired: ids('expired') };
}

/** These only give counts, since a fact that was sent in a message could not be forgotten. */
export async function awaitingLines(
  state: Pick<State<typeof approvals | typeof memory, never>, 'read'>,
  moment: Moment,
): Promise<string[]> {
  const { waiting, expired } = await unanswered(state, moment);
  const proposals = (await state.read(memory)).facts.filter(
    (fact) => standingOf(fact, moment.now) === 'proposed',
  );
  return [
    waiting.length > 0 && `${count(waiting.length, 'request')} to approve or deny: daybell approvals`,
    expired.length > 0 && `${count(expired.length, 'task')} blocked by an expired request: daybell approvals`,
    proposals.length > 0 &&
      `${count(proposals.length, 'proposed fact')} to confirm or forget: daybell memory`,
  ].filter((line) => line !== false);
}
