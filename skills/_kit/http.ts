// Every HTTP request that Daybell makes, with a time limit and a size cap. No error repeats the URL,
// which may be a secret.

import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../rules/errors.ts';
import { SECOND } from '../../rules/time.ts';
import { isHiddenUrl } from '../../state/config/hidden-urls.ts';
import { MIB } from '../../state/read-file.ts';
import { overHttp1, prepareNetwork } from './network.ts';
import { PortalError, rejectPortal } from './portal.ts';
import { ServiceError, waitAskedBy } from './service-error.ts';

export { isLoopback } from './network.ts';

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** Sent as the body. */
  json?: unknown;
  /** Only a GET follows redirects, and fetch drops its credentials when one leaves the origin. */
  followRedirects?: boolean;
  /** For a receiver of the owner's choice, whose success may be a web page. */
  acceptsAnyBody?: boolean;
  /** What should come back, such as "a calendar", for the error when a web page does. */
  expected?: string;
  timeLimit?: number;
  sizeLimit?: number;
  /** Ends the request early. */
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  ok: boolean;
  headers: Headers;
  body: Buffer;
}

const TIME_LIMIT = 15 * SECOND;
const SHORT_WAIT = 5 * SECOND;

function networkError(error: unknown, timeLimit: number): ServiceError {
  if (error instanceof ServiceError) return error;
  const { name, cause } = error as Error;
  if (name === 'TimeoutError')
    return new ServiceError(`no answer within ${timeLimit / SECOND} seconds`, 'passing');
  if (name === 'AbortError') return new ServiceError('the request was stopped', 'passing');
  if (!cause)
    return new ServiceError('its URL or token holds a character that cannot be sent. Check them', 'access');
  // These two are passing, because a portal may redirect its own page, or present its own certificate.
  if (/redirect count/.test(messageOf(cause))) return new PortalError('it redirects in a loop');
  const refusal = /^Proxy .*\((\d+)\)/.exec(messageOf((cause as Error).cause ?? cause))?.[1];
  if (refusal)
    return new ServiceError(`the proxy answered ${refusal}. Check HTTP_PROXY and HTTPS_PROXY`, 'passing');
  const code = codeOf(cause);
  if (/CERT|SSL|TLS|VERIFY/.test(code ?? ''))
    return new ServiceError(`no secure connection could be made (${code}). Check its URL`, 'passing');
  return new ServiceError(`the connection failed${code ? ` (${code})` : ''}`, 'passing');
}

/** Stops as soon as it has more than `sizeLimit`. */
async function readBody(response: Response, sizeLimit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    chunks.push(chunk);
    if (size > sizeLimit) break;
  }
  return Buffer.concat(chunks);
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** Resolves for any status, and throws a ServiceError when the service gave no whole answer. */
export async function request(address: string, options: HttpRequest = {}): Promise<Reply> {
  const { json, timeLimit = TIME_LIMIT, sizeLimit = MIB } = options;
  const body = json === undefined ? options.body : JSON.stringify(json);
  const { method = body === undefined ? 'GET' : 'POST', followRedirects = true } = options;
  if (isHiddenUrl(address))
    throw new ServiceError('its address is missing from config.yaml. Put it back there', 'passing');
  const late = AbortSignal.timeout(timeLimit);
  const signal = options.signal ? AbortSignal.any([options.signal, late]) : late;
  try {
    const url = new URL(address);
    const headers = new Headers({
      'user-agent': 'Daybell',
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...options.headers,
    });
    if (url.username || url.password) {
      const { unescape: decodeLeniently } = await import('node:querystring');
      const [user, password] = [decodeLeniently(url.username), decodeLeniently(url.password)];
      headers.set('authorization', basicAuthorization(user, password));
      url.username = '';
      url.password = '';
    }
    const redirect = method === 'GET' && followRedirects ? 'follow' : 'manual';
    prepareNetwork(url.hostname);
    const response = await fetch(url, { method, headers, body, redirect, signal, dispatcher: overHttp1 });
    const { status, ok } = response;
    const reply = { status, ok, headers: response.headers, body: await readBody(response, sizeLimit) };
    rejectPortal(url, reply, options);
    if (reply.body.length > sizeLimit)
      throw new ServiceError(`its answer is larger than the limit of ${sizeLimit / MIB} MiB`, 'refused');
    return reply;
  } catch (error) {
    throw networkError(error, timeLimit);
  }
}

/** For a service that must never be written to: no caller can give this a method or a body. */
export function getOnly(address: string, headers: Record<string, string>, sizeLimit: number): Promise<Reply> {
  return request(address, { method: 'GET', headers, sizeLimit, followRedirects: false });
}

/** Undefined when the body is not JSON. */
export function jsonOf({ body }: Reply): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

export function retryAfterOf({ headers }: Reply): number | undefined {
  const asked = headers.get('retry-after') ?? '';
  // A date is measured against the server's own clock.
  const wait = /^\d+$/.test(asked)
    ? Number(asked) * SECOND
    : Date.parse(asked) - Date.parse(headers.get('date') ?? '');
  return wait >= 0 ? wait : undefined;
}

/** Tries again, up to `retries` times, when the service asks for a short wait. A longer one is left to a later tick. */
export async function withShortWaits<Result>(retries: number, send: () => Promise<Result>): Promise<Result> {
  return send().catch(async (error) => {
    const wait = waitAskedBy(error) ?? Infinity;
    if (retries === 0 || wait > SHORT_WAIT) throw error;
    await sleep(wait);
    return withShortWaits(retries - 1, send);
  });
}

/** The error for a reply that is not a success. `remedy` is added unless the fault is a passing one. */
export function statusError(reply: Reply, remedy: string): ServiceError {
  const { status } = reply;
  const answered = `the server answered ${status}`;
  if (status >= 500 || status === 408 || status === 429)
    return new ServiceError(answered, 'passing', retryAfterOf(reply));
  return new ServiceError(`${answered}. ${remedy}`, status === 401 || status === 403 ? 'access' : 'refused');
}

/** For a service that gives every answer in its own form, when a reply is in some other. */
export function foreignError(reply: Reply, service: string): ServiceError {
  const what = `the answer (${reply.status}) was not ${service}’s. Check the network and base_url`;
  return new ServiceError(what, 'passing', retryAfterOf(reply));
}

export const isWebUrl = (text: string) => /^https?:\/\//i.test(text) && URL.canParse(text);

/** The headers that make the next request conditional. */
export function validatorsOf({ headers }: Reply): Record<string, string> {
  const offered = { 'if-none-match': headers.get('etag'), 'if-modified-since': headers.get('last-modified') };
  return Object.fromEntries(
    Object.entries(offered).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
}
