// grammY's client for the configured bot. It fails only with a ServiceError, which never holds the token.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { codeOf } from '../../rules/errors.ts';
import { jsonOf, type Reply } from '../../skills/_kit/http.ts';
import { requireSecret, ServiceError } from '../../skills/_kit/service-error.ts';
import { addressOf, type BotApi, errorOf, TELEGRAM_TOKEN } from '../../skills/_kit/telegram.ts';
import type { Session } from '../session.ts';
import { Api } from './bot-api.library.ts';

export const POLL_SECONDS = 50;
const CALL_SECONDS = 15;

export interface Bot {
  api: Api;
  /** With the patience that a long poll needs. */
  poller: Api;
}

/** In place of fetch, which would add 20 MiB to a process that is always there. */
async function send(api: BotApi, url: string, { body, signal }: { body: string; signal: AbortSignal }) {
  const { request } = await (/^https/i.test(url) ? import('node:https') : import('node:http'));
  const headers = { 'content-type': 'application/json', 'user-agent': 'Daybell' };
  const asked = request(url, { method: 'POST', headers, signal }).on('error', () => {});
  const [response] = (await once(asked.end(body), 'response')) as [IncomingMessage];
  const { statusCode: status = 0 } = response;
  // Telegram gives its retry_after in the body, so no header is needed.
  const noHeaders = new Map() as unknown as Headers;
  const reply: Reply = { status, ok: status === 200, headers: noHeaders, body: await buffer(response) };
  const answer = jsonOf(reply) as { ok?: unknown } | undefined;
  if (!reply.ok || answer?.ok !== true) throw errorOf(reply, api);
  return { json: () => answer };
}

function clientOf(api: BotApi, timeoutSeconds: number): Api {
  const client = new Api(api.token, {
    timeoutSeconds,
    buildUrl: (_root, _token, method) => addressOf(api, method),
    fetch: send.bind(undefined, api) as unknown as typeof fetch,
  });
  client.config.use((call, ...rest) =>
    call(...rest).catch((thrown) => {
      const cause = thrown.error ?? thrown;
      if (cause instanceof ServiceError) throw cause;
      throw new ServiceError(`Telegram could not be reached (${codeOf(cause) ?? 'no answer'})`, 'passing');
    }),
  );
  return client;
}

export function openBot({ settings, secrets }: Session): Bot {
  const token = requireSecret(secrets, TELEGRAM_TOKEN);
  const api = { token, baseUrl: settings.channels?.telegram?.base_url, secrets };
  return { api: clientOf(api, CALL_SECONDS), poller: clientOf(api, POLL_SECONDS + CALL_SECONDS) };
}
