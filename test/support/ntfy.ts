import { buffer } from 'node:stream/consumers';
import { serve } from './calendars.ts';

/**
 * A loopback JSON service. Each entry in `faults` spoils one request: a status, `{ status, body, headers }`,
 * `{ retryAfter }` in seconds, 'hang', 'cut-before' or 'cut-after' (the request takes effect, unanswered).
 * `null` lets one pass, and `{ on, fault }` waits for a request whose path ends in `on`.
 */
export async function serveWithFaults(t, { handle, refuse }) {
  const faults = [];
  const site = await serve(t, async (request, response) => {
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return;
    const index = faults.findIndex((entry) => !entry?.on || request.url.endsWith(entry.on));
    const [entry] = index < 0 ? [] : faults.splice(index, 1);
    const fault = entry?.on ? entry.fault : entry;
    const answer = ({ status, body = '', headers }) =>
      response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
    if (fault === 'hang') return;
    if (fault === 'cut-before') return request.socket.destroy();
    if (typeof fault === 'number') return answer(refuse(fault));
    if (fault?.retryAfter !== undefined) return answer(refuse(429, fault.retryAfter));
    if (fault?.status) return answer(fault);
    const reply = await handle(request, bytes);
    if (fault === 'cut-after') request.socket.destroy();
    else answer(reply);
  });
  return { url: site.url, requests: site.requests, faults, fail: (...next) => faults.push(...next) };
}

const refusal = (status, code, error) => ({ status, body: { code, http: status, error } });

/** A channel that fails on cue. ntfy's own rules are tested against the real server. */
export async function serveNtfy(t) {
  const accepted = [];
  const site = await serveWithFaults(t, {
    handle({ method, url }, bytes) {
      if (method === 'GET' && url === '/v1/health') return { status: 200, body: { healthy: true } };
      if (method !== 'POST' || url !== '/') return refusal(404, 40401, 'page not found');
      const { topic, title, message } = JSON.parse(bytes);
      accepted.push({ topic, title, text: message.trim() });
      return { status: 200, body: { id: `m${accepted.length}`, event: 'message', topic, title, message } };
    },
    refuse: (status, retryAfter) => ({
      ...refusal(status, status * 100 + 1, status === 429 ? 'limit reached: too many requests' : 'failed'),
      headers: retryAfter === undefined ? {} : { 'retry-after': retryAfter },
    }),
  });
  return { ...site, accepted, texts: () => accepted.map(({ text }) => text) };
}
