// The chat poller's calls to Telegram. They fail only with a ServiceError, which never holds the token.

import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod/mini';
import { codeOf } from '../../rules/errors.ts';
import { SECOND } from '../../rules/time.ts';
import { request as fetchReply, type Reply } from '../../skills/_kit/http.ts';
import { hasProxy, prepareNetwork } from '../../skills/_kit/network.ts';
import { requireSecret, ServiceError } from '../../skills/_kit/service-error.ts';
import { addressOf, resultOf, TELEGRAM_TOKEN } from '../../skills/_kit/telegram.ts';
import { MIB } from '../../state/read-file.ts';
import type { Session } from '../runner/session.ts';

export const POLL_SECONDS = 50;
const CALL_SECONDS = 15;
// A hundred updates, each of which may quote a whole message.
const LARGEST_ANSWER = 16 * MIB;

const identity = z.object({ username: z.string() });
const updates = z.array(z.looseObject({ update_id: z.number() }));

export interface Bot {
  call(method: string, json: object): Promise<unknown>;
  username(signal: AbortSignal): Promise<string>;
  /** Waits up to `asked.timeout` seconds for the first update. */
  updates(asked: { timeout: number }, signal: AbortSignal): Promise<z.output<typeof updates>>;
}

/** This avoids fetch, which would add 20 MiB to a process that is always running. */
async function postDirectly(url: string, json: object, signal: AbortSignal): Promise<Reply> {
  prepareNetwork();
  const { request } = await (/^https/i.test(url) ? import('node:https') : import('node:http'));
  const headers = { 'content-type': 'application/json', 'user-agent': 'Daybell' };
  const asked = request(url, { method: 'POST', headers, signal }).on('error', () => {});
  const [response] = (await once(asked.end(JSON.stringify(json)), 'response')) as [IncomingMessage];
  const { statusCode: status = 0 } = response;
  // Telegram gives its retry_after in the body, so no header is needed.
  const noHeaders = new Map() as unknown as Headers;
  return { status, ok: status === 200, headers: noHeaders, body: await buffer(response) };
}

async function post(url: string, json: object, timeLimit: number, stop?: AbortSignal): Promise<Reply> {
  // node:http reads the proxy variables by other rules than fetch, and chat must go the way that messages go.
  if (hasProxy()) return fetchReply(url, { json, timeLimit, sizeLimit: LARGEST_ANSWER, signal: stop });
  const late = AbortSignal.timeout(timeLimit);
  const signal = stop ? AbortSignal.any([stop, late]) : late;
  return postDirectly(url, json, signal).catch((error) => {
    const reason = (!signal.aborted && codeOf(error)) || 'no answer';
    throw new ServiceError(`Telegram could not be reached (${reason})`, 'passing');
  });
}

export function openBot({ settings, secrets }: Session): Bot {
  const token = requireSecret(secrets, TELEGRAM_TOKEN);
  const api = { token, baseUrl: settings.channels?.telegram?.base_url, secrets };

  async function call<Result>(
    method: string,
    json: object,
    result: z.ZodMiniType<Result>,
    stop?: AbortSignal,
  ) {
    const seconds = CALL_SECONDS + (method === 'getUpdates' ? POLL_SECONDS : 0);
    const reply = await post(addressOf(api, method), json, seconds * SECOND, stop);
    return resultOf(reply, api, result);
  }

  return {
    call: (method, json) => call(method, json, z.unknown()),
    username: async (signal) => (await call('getMe', {}, identity, signal)).username,
    updates: (asked, signal) => call('getUpdates', asked, updates, signal),
  };
}
