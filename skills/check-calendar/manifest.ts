import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { section, wholeNumber, yesOrNo } from '../../state/config/fields.ts';
import { wholeFile } from '../../state/contract.ts';
import { calendarState } from '../../state/files/calendar-state.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { isCurrent, isWatched, needsReminder, stampOf } from './due.ts';

export const checkCalendar = defineSkill({
  name: 'check-calendar',
  order: 30,
  runsWhen:
    'when a reminder is due or a calendar file changes, and with each heartbeat and brief unless every calendar is an unchanged file',
  async isWanted({ state, options, home, settings, now, zone }) {
    const { look } = await state.read(calendarState);
    if (look?.events.some((event) => needsReminder(event, now, options.remind_minutes))) return true;
    return isWatched(look) && !isCurrent(look, stampOf(home, settings, now, zone));
  },
  async isIdle({ state, options, home, settings, now, zone }) {
    const { look } = await state.read(calendarState);
    return (
      isCurrent(look, stampOf(home, settings, now, zone)) &&
      !look.events.some((event) => needsReminder(event, now, options.remind_minutes))
    );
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
