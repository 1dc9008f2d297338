// Whether messages and the ping can leave this machine.

import { iso } from '../../rules/time.ts';
import { request, statusError } from '../../skills/_kit/http.ts';
import { channelNames } from '../../skills/deliver/due.ts';
import { openChannel } from '../../skills/deliver/open-channel.ts';
import { uniqueId } from '../../state/unique-id.ts';
import type { Session } from '../runner/session.ts';
import { attempt, type Result } from './result.ts';

export async function checkPing(session: Session): Promise<Result[]> {
  const pingUrl = session.secrets.get('DAYBELL_PING_URL') ?? session.settings.ping_url;
  if (!pingUrl) return [];
  return attempt(session, 'ping', async () => {
    const reply = await request(pingUrl, { acceptsAnyBody: true });
    if (!reply.ok) throw statusError(reply, 'Check ping_url');
    return 'accepted';
  });
}

export async function checkChannels(session: Session, send: boolean): Promise<Result[]> {
  const { settings, secrets, clock } = session;
  const names = channelNames(settings);
  if (names.length === 0) {
    const detail = 'Messages reach only the local inbox. Add a channel with `daybell init`.';
    return [{ check: 'channels', status: 'note', detail }];
  }
  const tryOne = async (name: (typeof names)[number]) => {
    const channel = await openChannel(name, settings, secrets);
    if (!send) return channel.probe();
    // The test bypasses the outbox, so that a failure is seen now and is not retried.
    const text = 'This is a test message from Daybell. Your brief and reminders will arrive here.';
    const message = { id: `test:${uniqueId()}`, skill: 'test', created_at: iso(clock()), text };
    await channel.send({ message, text, index: 0, count: 1 }, {});
    return 'sent a test message';
  };
  return (await Promise.all(names.map((name) => attempt(session, name, () => tryOne(name))))).flat();
}
