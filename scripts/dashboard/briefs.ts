// Today's brief, which is the one that was sent if it was, and a preview of tomorrow's.

import { localDate } from '../../rules/local-time.ts';
import { DAY, iso } from '../../rules/time.ts';
import { morningBrief } from '../../skills/morning-brief/manifest.ts';
import { inboxOf } from '../../state/files/inbox.ts';
import { type Message, messageId } from '../../state/files/outbox.ts';
import { runCommand } from '../commands/catalogue.ts';
import { findSkill } from '../runner/manifests.ts';
import type { Session } from '../runner/session.ts';
import { timetableOf } from '../runner/timetable.ts';
import { type Reading, reading } from './readings.ts';

export interface Brief {
  text: string;
  zone: string;
  sent_at?: string;
  /** Its time has passed, so no run will send it. */
  isMissed?: boolean;
}

async function sentToday({ asOwner, clock, zone: zoneAt }: Session): Promise<Brief | undefined> {
  const now = clock();
  const zone = await zoneAt(now);
  const today = localDate(now, zone);
  // The key of a run by hand is its instant. A scheduled run's is its date, wherever it was sent from.
  const isToday = ({ id, created_at }: Message) =>
    id.includes('/')
      ? localDate(Date.parse(created_at), zone) === today
      : id.startsWith(messageId(morningBrief.name, today));
  for (const month of new Set([now, now - 2 * DAY].map((at) => iso(at).slice(0, 7)))) {
    const { messages } = await asOwner.read(inboxOf(month));
    const sent = messages.findLast((message) => message.skill === morningBrief.name && isToday(message));
    if (sent) return { text: sent.text, zone, sent_at: sent.created_at };
  }
  return undefined;
}

export function readBriefs(session: Session): Promise<[Reading<Brief>, Reading<Brief>]> {
  const preview = async (day: string): Promise<Brief> => {
    const { json } = await runCommand(session, 'brief', { day, withSteps: false });
    const { text, zone, date } = json as Brief & { date: string };
    const next = (await timetableOf(session, [findSkill(session, morningBrief.name)])).skills[0]?.next;
    return { text, zone, isMissed: !!next && next.occurrence > date };
  };
  return Promise.all([
    reading(session, async () => (await sentToday(session)) ?? preview('today')),
    reading(session, () => preview('tomorrow')),
  ]);
}
