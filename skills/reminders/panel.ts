import { shortened } from '../../rules/wording.ts';
import type { Panel } from '../_kit/hooks.ts';
import { waitingIn } from './due.ts';
import type { Commanding } from './manifest.ts';
import { reminders } from './state.ts';

export default async function panel({ state, now }: Commanding): Promise<Panel> {
  return {
    upcoming: waitingIn(await state.read(reminders), now).map(({ due_at, text }) => ({
      at: Date.parse(due_at),
      what: `Reminder: ${shortened(text, 60)}`,
    })),
  };
}
