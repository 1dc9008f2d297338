import { iso } from '../../rules/time.ts';
import type { ChannelName } from '../../skills/deliver/due.ts';
import { openChannel } from '../../skills/deliver/open-channel.ts';
import { uniqueId } from '../../state/unique-id.ts';
import type { Session } from '../runner/session.ts';

/** Goes round the outbox, so that a failure is seen now and is not retried. */
export async function sendTest({ settings, secrets, clock }: Session, name: ChannelName): Promise<string> {
  const text = 'This is a test message from Daybell. Your brief and reminders will arrive here.';
  const message = { id: `test:${uniqueId()}`, skill: 'test', created_at: iso(clock()), text };
  await (await openChannel(name, settings, secrets)).send({ message, text, index: 0, count: 1 }, {});
  return 'sent a test message';
}
