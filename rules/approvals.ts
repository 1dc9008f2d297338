// What may be asked, and what a request or grant is worth now. Silence is never approval.
import { isOver } from './delivery.ts';
import { DAY } from './time.ts';

/** `readonly` changes nothing of the owner's without a grant. `locked` neither asks nor uses one. */
type Mode = 'readonly' | 'locked';

export function modeOf(section: { mode?: Mode } | undefined): Mode {
  return section?.mode ?? 'readonly';
}

export const REQUEST_LIFE = 3 * DAY;
const GRANT_LIFE = 2 * DAY;

export const STATUSES = ['pending', 'granted', 'expired', 'used', 'denied', 'revoked', 'lapsed'] as const;
export type Status = (typeof STATUSES)[number];

/** How the target now compares with the scope. `fulfilled` is as the action would leave it. */
export type Match = 'same' | 'fulfilled' | 'changed' | 'unknown';

/** It still waits for the owner, or to be carried out. */
export function isOpen(status: Status): boolean {
  return status === 'pending' || status === 'granted' || status === 'expired';
}

export function statusNow(
  { status, expires_at }: { status: Status; expires_at: string },
  match: Match,
  now: number,
): Status {
  if (!isOpen(status)) return status;
  if (status === 'granted' && match === 'fulfilled') return 'used';
  if (match === 'changed' || match === 'fulfilled') return 'lapsed';
  // Setting the clock back must not lengthen a grant.
  const hasEnded = status === 'granted' ? isOver(expires_at, now, GRANT_LIFE) : Date.parse(expires_at) <= now;
  return hasEnded ? 'expired' : status;
}

/** Says whether one status may follow another without the owner. Nothing here leads to a grant. */
export function followsByItself(before: Status, after: Status): boolean {
  const hasEnded = after === 'expired' || after === 'lapsed' || (before === 'granted' && after === 'used');
  return before === after || (isOpen(before) && hasEnded);
}

/** Each decision of the owner's applies to some statuses and leads to another, which may last only so long. */
export const DECISIONS = {
  approve: { from: ['pending'], to: 'granted', life: GRANT_LIFE },
  deny: { from: ['pending', 'granted', 'expired', 'revoked'], to: 'denied' },
  revoke: { from: ['granted'], to: 'revoked' },
  ask: { from: ['expired', 'revoked'], to: 'pending', life: REQUEST_LIFE },
} as const satisfies Record<string, { from: readonly Status[]; to: Status; life?: number }>;
export type Decision = keyof typeof DECISIONS;
