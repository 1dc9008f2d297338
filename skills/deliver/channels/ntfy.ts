// Publishes to an ntfy topic. The topic is a password, so it goes in the body and never in a URL.
import * as z from 'zod/mini';
import { quote } from '../../../rules/wording.ts';
import { isHiddenUrl } from '../../../state/config/hidden-urls.ts';
import type { ChannelOptions } from '../../../state/config/services.ts';
import { foreignError, jsonOf, type Reply, request, statusError } from '../../_kit/http.ts';
import { requireSecret, ServiceError } from '../../_kit/service-error.ts';
import type { OpenChannel } from '../channel.ts';
import { type Limit, splitIntoNotifications, titleOf } from './split.ts';

const TOPIC = 'DAYBELL_NTFY_TOPIC';
const TOKEN = 'DAYBELL_NTFY_TOKEN';

// Android's push message holds the text twice in 4,000 bytes of JSON, in which Go escapes markup too.
const LIMIT: Limit = {
  most: 1500,
  sizeOf: (text) =>
    Buffer.byteLength(JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, '\\u0000')) - '""'.length,
};
// Below this, a dozing phone may get the message hours late.
const HIGH_PRIORITY = 4;

const published = z.object({ id: z.string(), event: z.literal('message') });
const healthy = z.object({ healthy: z.literal(true) });
const refusal = z.object({ error: z.string() });

export const open: OpenChannel<ChannelOptions['ntfy']> = (options, secrets) => {
  const server = options.base_url ?? 'https://ntfy.sh';

  function requireTopic(): string {
    const topic = options.topic ?? requireSecret(secrets, TOPIC);
    if (isHiddenUrl(topic))
      throw new ServiceError(
        'its topic is missing from config.yaml, which is broken. Fix that file',
        'passing',
      );
    if (!/^[\w-]{1,64}$/.test(topic))
      throw new ServiceError(
        `a topic is up to 64 letters, digits, "-" and "_". Run \`daybell secret set ${TOPIC}\``,
        'access',
      );
    return topic;
  }

  function errorOf(reply: Reply, topic: string): ServiceError {
    const words = refusal.safeParse(jsonOf(reply)).data?.error;
    if (reply.ok || !words) return foreignError(reply, 'ntfy');
    const remedy = [401, 403].includes(reply.status)
      ? `Run \`daybell secret set ${TOKEN}\` with a token that may write to the topic`
      : 'Check base_url';
    const error = statusError(reply, remedy);
    // ntfy's own words tell a burst from a spent daily quota.
    const said = quote(secrets.redact(words).replaceAll(topic, '[secret]'));
    error.message = `ntfy answered ${reply.status}, ${said}${error.fault === 'passing' ? '' : `. ${remedy}`}`;
    return error;
  }

  async function call(path: string, expected: z.ZodMiniType, content?: object): Promise<void> {
    const topic = requireTopic();
    const token = secrets.get(TOKEN);
    const reply = await request(server + path, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      json: content && { topic, ...content },
      followRedirects: false,
    });
    if (!reply.ok || !expected.safeParse(jsonOf(reply)).success) throw errorOf(reply, topic);
  }

  return {
    split: (text) => splitIntoNotifications(text, LIMIT),
    // Without a title, a phone shows the topic on its lock screen.
    send: (part) =>
      call('/', published, {
        title: titleOf(part),
        message: part.text,
        priority: part.isUrgent ? HIGH_PRIORITY : undefined,
      }),
    async probe() {
      await call('/v1/health', healthy);
      return 'the server is up; only a message can show that the topic may be written to';
    },
  };
};
