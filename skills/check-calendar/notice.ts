// The message that lists what changed, with the times between which each line is of use.

import { DEFAULT_LIFE } from '../../rules/delivery.ts';
import { whenWallIsReached } from '../../rules/local-time.ts';
import { HOUR, MINUTE } from '../../rules/time.ts';
import type { Outgoing } from '../_kit/skill.ts';
import type { Timed } from './compare.ts';
import type { Change } from './look.ts';
import { changeLine } from './wording.ts';

const MOST_LISTED = 30;
// News of an event of no length is of use for this long.
const SHORTEST_EVENT = 5 * MINUTE;
// Time to get up and travel, or to stay in bed.
const NOTICE_NEEDED = HOUR;

export function endOf({ allDay, start, end }: Timed, zone: string): number {
  return allDay ? whenWallIsReached(end, zone) : Math.max(end, start + SHORTEST_EVENT);
}

function timesOf(changes: readonly Change[], now: number, zone: string) {
  const ahead = changes
    .flatMap((change) => (change.kind === 'moved' ? [change.from, change.event] : change.event))
    .filter((event) => endOf(event, zone) > now);
  const deadlines = ahead.map((event) => (event.allDay ? endOf(event, zone) : event.start - NOTICE_NEEDED));
  const lastEnd = ahead.reduce((last, event) => Math.max(last, endOf(event, zone)), now);
  const expiresAt = Math.min(lastEnd, now + DEFAULT_LIFE);
  return { neededBy: deadlines.reduce((first, next) => Math.min(first, next), expiresAt), expiresAt };
}

export function noticeOf(
  changes: readonly Change[],
  now: number,
  zone: string,
): Pick<Outgoing, 'text' | 'lines' | 'expiresAt'> {
  const sorted = changes.toSorted((a, b) => a.event.start - b.event.start);
  const listed = sorted.slice(0, MOST_LISTED);
  const rest = sorted.slice(MOST_LISTED);
  const texts = listed.map((change) => changeLine(change, zone));
  const lines = listed.map((change) => timesOf([change], now, zone));
  if (rest.length > 0) {
    texts.push(`and ${rest.length} more changes: daybell agenda`);
    lines.push(timesOf(rest, now, zone));
  }
  return { text: texts.join('\n'), lines, expiresAt: timesOf(changes, now, zone).expiresAt };
}
