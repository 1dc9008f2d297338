import { iso } from '../rules/time.ts';
import { logActivity } from '../state/activity.ts';
import { OWNER } from './access.ts';
import type { Session } from './session.ts';

/** Notes in the activity log that the owner changed something. The arguments can be private, and stay out. */
export async function logCommand(
  session: Session,
  command: string,
  { skill = OWNER.actor, subject, evidence }: { skill?: string; subject?: string; evidence?: string[] } = {},
): Promise<void> {
  const now = session.clock();
  logActivity(session.home, {
    skill,
    occurrence: 'manual',
    started_at: iso(now),
    outcome: 'ok',
    zone: await session.zone(now),
    events: [{ kind: 'command', subject, detail: command, evidence }],
  });
}
