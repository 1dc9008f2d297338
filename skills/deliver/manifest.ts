import { MINUTE } from '../../rules/time.ts';
import { addToInbox } from '../../state/files/inbox.ts';
import { manageDeliveries, outbox, settleMessages } from '../../state/files/outbox.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { hasWork } from './due.ts';

export const deliver = defineSkill({
  name: 'deliver',
  order: 150,
  runsWhen: 'whenever a message is waiting and neither quiet hours nor a backoff holds it',
  isWanted: async ({ state, ...moment }) => hasWork(await state.read(outbox), moment),
  timeLimit: 2 * MINUTE,
  writes: [settleMessages, addToInbox],
  run: () => import('./run.ts'),
  commands: { outbox: () => import('./commands.ts') },
  ownerWrites: [manageDeliveries],
});

export type Commanding = CommandContext<typeof deliver>;
