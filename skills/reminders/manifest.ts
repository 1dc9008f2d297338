import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { nextStep } from './due.ts';
import { reminders, remindersByOwner, settleReminders } from './state.ts';

export const remindersSkill = defineSkill({
  name: 'reminders',
  order: 130,
  runsOnItsOwn: true,
  whenOverdue: 'a reminder is past its time',
  runsWhen: 'whenever a reminder is due',
  isWanted: async ({ state, now }) =>
    (await state.read(reminders)).reminders.some((reminder) => nextStep(reminder, now)),
  writes: [settleReminders],
  run: () => import('./run.ts'),
  commands: { remind: () => import('./commands.ts'), reminders: () => import('./commands.ts') },
  ownerWrites: [remindersByOwner],
  hooks: {
    onClockCorrected: () => import('./clock-corrected.ts'),
    restore: () => import('./restore.ts'),
    dashboard: () => import('./panel.ts'),
  },
  panel: { file: reminders },
});

export type Commanding = CommandContext<typeof remindersSkill>;
