import { formatMoment, formatSpan } from '../../rules/local-time.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Reminder } from './state.ts';

const ON_TIME = 5 * MINUTE;

/** "Tue 5 Jan 2027 09:00" */
export function formatDue(instant: number, zone: string): string {
  return formatMoment(instant, zone, 'ccc d LLL yyyy');
}

export function reminderText({ text, due_at, set_by }: Reminder, now: number, zone: string): string {
  const due = Date.parse(due_at);
  const line = `Reminder${set_by ? ` from ${set_by}` : ''}: ${text}`;
  if (now - due <= ON_TIME) return line;
  return `${line}\nThis is ${formatSpan(now - due)} late: it was due on ${formatDue(due, zone)}.`;
}
