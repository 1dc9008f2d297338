import { MINUTE } from '../../rules/time.ts';
import { reminders, settleReminders } from '../../state/files/reminders.ts';
import { defineSkill } from '../_kit/skill.ts';
import { nextStep } from './standing.ts';

export const remindersSkill = defineSkill({
  name: 'reminders',
  runsOnItsOwn: true,
  runsWhen: 'whenever a reminder is due',
  isWanted: async ({ state, now }) =>
    (await state.read(reminders)).reminders.some((reminder) => nextStep(reminder, now)),
  timeLimit: MINUTE,
  reads: [],
  writes: [settleReminders],
});
