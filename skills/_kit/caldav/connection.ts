// Sends tsdav's requests, and lets only a whole multistatus reach it. Left to itself, tsdav reads a
// refusal, a web page or half an answer as a list with nothing in it.
import type { DAVResponse } from 'tsdav';
import type { CaldavOptions } from '../../../state/config/services.ts';
import { MIB } from '../../../state/read-file.ts';
import { basicAuthorization, type Reply, request, statusError } from '../http.ts';
import { textOf } from '../reply-text.ts';
import { ServiceError } from '../service-error.ts';
import { refusalOf } from './hosts.ts';
import { type Resource, resolveHref, resourcesOf } from './resources.ts';

const SIZE_LIMIT = 16 * MIB;
const MOST_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const MULTI_STATUS = 207;
// The XML parser does not mind a document that stops early.
const LAST_TAG = /<\/([\w.-]+:)?multistatus\s*>|<([\w.-]+:)?multistatus(\s[^<>]*)?\/>/;

/** There is no CalDAV at the address that was tried. */
export class WrongUrlError extends ServiceError {}

export function notCaldav(): ServiceError {
  return new WrongUrlError('it does not answer as a CalDAV server. Check `url`', 'refused');
}

export class Connection {
  readonly url: URL;
  readonly #secretName: string;
  readonly #authorization: string;

  constructor({ url, username, secret }: CaldavOptions, password: string) {
    this.url = resolveHref(url);
    this.#secretName = secret;
    this.#authorization = basicAuthorization(username, password);
  }

  /** The error for a status, whether a whole reply has it or one resource in a reply. */
  errorFor(status: number, headers = new Headers()): ServiceError {
    const remedy =
      status === 401 || status === 403
        ? `Check \`username\` and run \`daybell secret set ${this.#secretName}\`. Most services need an app-specific password`
        : 'Check `url`';
    const error = statusError({ status, headers, ok: false, body: Buffer.alloc(0) }, remedy);
    return error.fault === 'refused' ? new WrongUrlError(error.message, error.fault) : error;
  }

  async #send(first: URL, { method, headers, body }: RequestInit): Promise<{ url: URL; reply: Reply }> {
    let url = first;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const refusal = refusalOf(this.url, url);
      if (refusal) throw new ServiceError(refusal, 'refused');
      const reply = await request(url.href, {
        method,
        headers: { ...Object.fromEntries(new Headers(headers)), authorization: this.#authorization },
        body: String(body),
        followRedirects: false,
        sizeLimit: SIZE_LIMIT,
      });
      const location = reply.headers.get('location');
      if (!location || !REDIRECTS.includes(reply.status)) return { url, reply };
      url = resolveHref(location, url);
    }
    throw new ServiceError(`it redirects more than ${MOST_REDIRECTS} times. Check \`url\``, 'refused');
  }

  /** Makes one call of tsdav. The `url` that comes back is where any redirects ended. */
  async ask(
    url: URL,
    call: (target: { url: string; fetch: typeof fetch }) => Promise<DAVResponse[]>,
  ): Promise<{ url: URL; resources: Resource[] }> {
    let reached = url;
    const responses = await call({
      url: url.href,
      fetch: async (_, init = {}) => {
        const { url: last, reply } = await this.#send(url, init);
        reached = last;
        if (!reply.ok) throw this.errorFor(reply.status, reply.headers);
        if (reply.status !== MULTI_STATUS) throw notCaldav();
        const xml = textOf(reply);
        if (!LAST_TAG.test(xml)) throw new ServiceError('its answer stops early', 'passing');
        return new Response(xml, { status: MULTI_STATUS, headers: { 'content-type': 'text/xml' } });
      },
    });
    return { url: reached, resources: resourcesOf(responses, reached) };
  }
}
