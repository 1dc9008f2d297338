// Posts each message, whole, as JSON to the owner's own endpoint.

import { hash } from 'node:crypto';
import { isHiddenUrl } from '../../../state/config/hidden-urls.ts';
import type { ChannelOptions } from '../../../state/config/services.ts';
import { isLoopback, isWebUrl, request, statusError } from '../../_kit/http.ts';
import { mayBePortal } from '../../_kit/portal.ts';
import { requireSecret, ServiceError } from '../../_kit/service-error.ts';
import { type OpenChannel, UnclearAnswer } from '../channel.ts';
import { split } from './split.ts';

const ADDRESS = 'DAYBELL_WEBHOOK_URL';
const TOKEN = 'DAYBELL_WEBHOOK_TOKEN';

function remedyFor(status: number): string {
  if (status < 400) return 'A redirect is not followed, so give the final URL';
  if (status === 401 || status === 403) return `Run \`daybell secret set ${TOKEN}\``;
  return 'Check the URL, and that it accepts a POST of JSON';
}

export const open: OpenChannel<ChannelOptions['webhook']> = (options, secrets) => {
  function endpoint(): { url: string; headers: Record<string, string> } {
    const url = options.url ?? requireSecret(secrets, ADDRESS);
    if (!isWebUrl(url))
      throw new ServiceError(
        `its URL must start with https:// or http://. Run \`daybell secret set ${ADDRESS}\``,
        'access',
      );
    if (isHiddenUrl(url))
      throw new ServiceError('its URL is missing from config.yaml. Put it back there', 'passing');
    const token = secrets.get(TOKEN);
    const { protocol, hostname, username, password } = new URL(url);
    if ((token || username || password) && protocol === 'http:' && !isLoopback(hostname))
      throw new ServiceError(
        'its token or password would cross the network unencrypted. Use an https URL',
        'access',
      );
    return { url, headers: token ? { authorization: `Bearer ${token}` } : {} };
  }

  return {
    split,
    async send({ message: { id, skill, created_at }, text }, memo) {
      const { url, headers } = endpoint();
      const reply = await request(url, {
        // An id can hold any character, and a header cannot.
        headers: { ...headers, 'idempotency-key': hash('sha256', id) },
        json: { id, skill, created_at, text },
        acceptsAnyBody: true,
      });
      const receiver = hash('sha256', url).slice(0, 6);
      if (mayBePortal(new URL(url), reply)) {
        const what = `the answer (${reply.status}) may be a portal’s. Check whether this network needs a sign-in`;
        // A receiver that has answered plainly before is not the one that answers like this now.
        if (memo.answers_plainly === receiver) throw new ServiceError(what, 'passing');
        throw new UnclearAnswer(
          `${what}. If the message did arrive, make the receiver answer "OK"`,
          'passing',
        );
      }
      if (!reply.ok) throw statusError(reply, remedyFor(reply.status));
      memo.answers_plainly = receiver;
    },
    async probe() {
      endpoint();
      return 'its URL is set; nothing more can be checked without sending';
    },
  };
};
