import { shortened } from '../../rules/wording.ts';
import type { Panel } from '../_kit/hooks.ts';
import { isWaiting } from './due.ts';
import type { Commanding } from './manifest.ts';
import { reminders } from './state.ts';

export default async function panel({ state, now }: Commanding): Promise<Panel> {
  const waiting = (await state.read(reminders)).reminders.filter((reminder) => isWaiting(reminder, now));
  return {
    upcoming: waiting.map(({ due_at, text }) => ({
      at: Date.parse(due_at),
      what: `Reminder: ${shortened(text, 60)}`,
    })),
  };
}
