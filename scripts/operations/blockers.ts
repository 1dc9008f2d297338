// What cannot go on without the owner, for `status`. A file that cannot be read gives null, not "none".
import { oneLine } from '../../rules/wording.ts';
import { unanswered } from '../../skills/_kit/awaiting.ts';
import { watches } from '../../state/files/watches.ts';
import type { Session } from '../session.ts';

async function blockedWatchesOf({ asOwner }: Session) {
  const blocked = (await asOwner.read(watches)).watches.filter(({ status }) => status === 'blocked');
  return blocked.map(({ id, trouble }) => ({ id, reason: trouble?.reason ?? 'unknown' }));
}

export async function blockersOf(session: Session, now: number) {
  return {
    approvals: await unanswered(session.asOwner, { ...session, now }).catch(() => null),
    blocked_watches: await blockedWatchesOf(session).catch(() => null),
  };
}

export function blockerLines({
  approvals,
  blocked_watches,
}: Awaited<ReturnType<typeof blockersOf>>): string[] {
  const asked = Object.entries(approvals ?? {}).flatMap(([kind, { length }]) =>
    length > 0 ? `${length} ${kind}` : [],
  );
  const [first, ...others] = blocked_watches ?? [];
  const blocked =
    first && `${first.id}${others.length > 0 ? ` and ${others.length} more` : ''} (${oneLine(first.reason)})`;
  return [
    (!approvals || asked.length > 0) &&
      `Approvals: ${asked.join(', ') || 'unknown'}. See \`daybell approvals\``,
    (!blocked_watches || blocked) && `Blocked watches: ${blocked ?? 'unknown'}. See \`daybell watch list\``,
  ].filter((line) => typeof line === 'string');
}
