// Decides whether a reminder is owed, on a clock that may be wrong.
import { DAY, HOUR, SECOND } from '../../rules/time.ts';
import type { Reminder } from './state.ts';

/** A clock that goes back by less than this is only being adjusted. */
export const CLOCK_SLACK = HOUR;
const DOUBTFUL_DELAY = 30 * DAY;
const NEXT_TICK = 30 * SECOND;

/** It has not been sent yet, or was sent under a clock that has since proved to be ahead. */
function isWaiting({ sent_at, created_at }: Reminder, now: number): boolean {
  return !sent_at || (now >= Date.parse(created_at) && now < Date.parse(sent_at) - CLOCK_SLACK);
}

/** The soonest comes first. */
export function waitingIn({ reminders }: { reminders: Reminder[] }, now: number): Reminder[] {
  return reminders
    .filter((reminder) => isWaiting(reminder, now))
    .sort((a, b) => Date.parse(a.due_at) - Date.parse(b.due_at));
}

/** One that seems very overdue is held until a later tick tells the same time. */
export function nextStep(reminder: Reminder, now: number): 'send' | 'hold' | undefined {
  const delay = now - Date.parse(reminder.due_at);
  if (delay < 0 || !isWaiting(reminder, now)) return undefined;
  if (delay < DOUBTFUL_DELAY) return 'send';
  const heldFor = reminder.held_at ? now - Date.parse(reminder.held_at) : -1;
  if (heldFor < 0) return 'hold';
  return heldFor >= NEXT_TICK ? 'send' : undefined;
}
