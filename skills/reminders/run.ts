import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { CLOCK_SLACK, nextStep, waitingIn } from './due.ts';
import type { remindersSkill } from './manifest.ts';
import { MOST_REMINDERS, type Reminder, reminders } from './state.ts';
import { reminderText } from './wording.ts';

/** The key is the same for two runs that overlap, and new when a reminder is owed again. */
const keyOf = ({ id, created_at, sent_at }: Reminder) => [id, created_at, sent_at].filter(Boolean).join('/');

export async function run({ state, now, zone, send }: Context<typeof remindersSkill>): Promise<SkillResult> {
  const waiting = waitingIn(await state.read(reminders), now);
  const due = waiting.filter((reminder) => nextStep(reminder, now) === 'send');
  const held = waiting.filter((reminder) => nextStep(reminder, now) === 'hold').length;

  // Quiet hours do not hold a reminder, since the owner chose the hour.
  for (const reminder of due) {
    const text = reminderText(reminder, now, zone);
    await send({ key: keyOf(reminder), text, urgency: 'timely', subject: reminder.id });
  }

  const sent = new Set(due.map(keyOf));
  await state.update(reminders, (file) => {
    const settled = file.reminders.flatMap((reminder): Reminder | [] => {
      if (!sent.has(keyOf(reminder)))
        return nextStep(reminder, now) === 'hold' ? { ...reminder, held_at: iso(now) } : reminder;
      return now - Date.parse(reminder.due_at) > CLOCK_SLACK ? { ...reminder, sent_at: iso(now) } : [];
    });
    const dropped = new Set(settled.filter(({ sent_at }) => sent_at).slice(0, -MOST_REMINDERS));
    return { reminders: settled.filter((reminder) => !dropped.has(reminder)) };
  });

  return {
    summary: due.length > 0 ? `Sent ${count(due.length, 'reminder')}.` : 'No reminder was sent.',
    data: { sent: due.map(({ id, text, due_at }) => ({ id, text, due_at })), held },
    wakeAgent: due.length > 0,
    warnings: held ? [`Held ${count(held, 'reminder')} for a tick, in case the clock is wrong.`] : [],
  };
}
