import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { section, wholeNumber, yesOrNo } from '../../state/config/fields.ts';
import { wholeFile } from '../../state/contract.ts';
import { calendarState } from '../../state/files/calendar-state.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { dueReminders, fingerprintOf, isCurrent, isWatched } from './due.ts';

export const checkCalendar = defineSkill({
  name: 'check-calendar',
  order: 30,
  runsWhen:
    'when a reminder is due or a calendar file changes, and with each heartbeat and brief unless every calendar is an unchanged file',
  async isWanted({ state, options, ...context }) {
    const { look } = await state.read(calendarState);
    if (dueReminders(look, context.now, options.remind_minutes).length > 0) return true;
    return isWatched(look) && !isCurrent(look, fingerprintOf(context));
  },
  async isIdle({ state, options, ...context }) {
    const { look } = await state.read(calendarState);
    if (dueReminders(look, context.now, options.remind_minutes).length > 0) return false;
    return isCurrent(look, fingerprintOf(context));
  },
  timeLimit: 2 * MINUTE,
  options: section({
    remind_minutes: z._default(wholeNumber(0, 720), 15),
    report_changes: z._default(yesOrNo, true),
  }),
  writes: [wholeFile(calendarState)],
  run: () => import('./run.ts'),
  commands: { agenda: () => import('./commands.ts') },
});

export type Commanding = CommandContext<typeof checkCalendar>;
