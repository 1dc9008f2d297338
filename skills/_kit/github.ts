// The only way to GitHub. It can only GET, and only from the configured origin.
import { DAY, HOUR, MINUTE, SECOND } from '../../rules/time.ts';
import type { Settings } from '../../state/config/settings.ts';
import { MIB } from '../../state/read-file.ts';
import { getOnly, type Reply, retryAfterOf } from './http.ts';
import { ServiceError } from './service-error.ts';

export const TOKEN = 'DAYBELL_GITHUB_TOKEN';
export const SET_TOKEN = `\`daybell secret set ${TOKEN}\``;

export const LONGEST_RATE_LIMIT = DAY;
const MOST_REDIRECTS = 3;
// A page of check runs carries each one's output.
const LARGEST_REPLY = 16 * MIB;
// A shorter one would be found inside ordinary words.
const SHORTEST_TOKEN = 8;

export function apiOf({ github }: Pick<Settings, 'github'>): string {
  return github?.base_url ?? 'https://api.github.com';
}

/** A 403 or 404 for one resource. What that means depends on the resource. */
export class Hidden extends ServiceError {
  /** The repository's plan lacks the feature, so there is nothing to hide. */
  readonly isNotInPlan: boolean;

  constructor({ status, body }: Reply) {
    super(`GitHub answered ${status}`, 'access');
    this.isNotInPlan = status === 403 && body.includes('Upgrade to GitHub');
  }
}

/** By GitHub's clock where it gives one, since this machine's may be wrong. */
function untilReset({ headers }: Reply, now: number): number | undefined {
  if (headers.get('x-ratelimit-remaining') !== '0' || !headers.has('x-ratelimit-reset')) return undefined;
  const reset = Number(headers.get('x-ratelimit-reset')) * SECOND;
  const byServer = reset - Date.parse(headers.get('date') ?? '');
  const wait = byServer >= 0 && byServer <= HOUR + MINUTE ? byServer : reset - now;
  return wait >= 0 ? wait : undefined;
}

function isRateLimit({ status, headers, body }: Reply): boolean {
  const saysSo = () =>
    headers.has('retry-after') || headers.get('x-ratelimit-remaining') === '0' || body.includes('rate limit');
  return status === 429 || (status === 403 && saysSo());
}

export class GitHub {
  readonly api: string;
  requests = 0;
  /** How long GitHub has asked to be left alone. */
  restFor: number | undefined;
  /** Requests an hour, when there is no token. With one, an unchanged answer is free. */
  allowance: number | undefined;
  readonly #token: string | undefined;
  readonly #clock: () => number;
  readonly #deadline: number;
  /** What every further request would meet, so none is made. */
  #refusal: ServiceError | undefined;

  constructor(api: string, token: string | undefined, clock: () => number, deadline: number) {
    this.api = api;
    this.#token = token;
    this.#clock = clock;
    this.#deadline = deadline;
  }

  get isAnonymous(): boolean {
    return !this.#token;
  }

  /** A 200 or a 304, with its body as text. Anything else is a ServiceError. */
  async get(address: string, etag?: string): Promise<Reply & { text: string }> {
    let url = address;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const reply = await this.#ask(url, etag);
      const { status, headers, body } = reply;
      if (status === 200 || (status === 304 && etag))
        return { ...reply, text: this.#hideToken(String(body)) };
      const location = status >= 300 && status < 400 && headers.get('location');
      if (!location || !URL.canParse(location, url)) throw this.#errorFor(reply);
      url = new URL(location, url).href;
    }
    throw new ServiceError('GitHub redirects in a loop. Check github.base_url', 'refused');
  }

  async #ask(url: string, etag?: string): Promise<Reply> {
    if (this.#refusal) throw this.#refusal;
    if (this.#clock() > this.#deadline) throw new ServiceError('GitHub is answering too slowly', 'passing');
    if (new URL(url).origin !== new URL(this.api).origin)
      throw new ServiceError('GitHub pointed to another server. Check github.base_url', 'refused');
    this.requests++;
    const headers = {
      accept: 'application/vnd.github+json',
      'x-github-api-version': '2022-11-28',
      ...(this.#token && { authorization: `Bearer ${this.#token}` }),
      ...(etag && { 'if-none-match': etag }),
    };
    const reply = await getOnly(url, headers, LARGEST_REPLY);
    if (this.isAnonymous) this.allowance = Number(reply.headers.get('x-ratelimit-limit')) || this.allowance;
    // The last request of an allowance succeeds, and says that it was the last.
    const asked = (reply.ok ? undefined : retryAfterOf(reply)) ?? untilReset(reply, this.#clock());
    if (asked !== undefined || isRateLimit(reply)) this.#rest(asked, reply);
    return reply;
  }

  #rest(asked: number | undefined, { status }: Reply): void {
    this.restFor = Math.min(Math.max(asked ?? MINUTE, this.restFor ?? 0), LONGEST_RATE_LIMIT);
    const remedy = this.isAnonymous ? `. A token raises it: ${SET_TOKEN}` : '';
    const reason = status >= 500 ? `GitHub answered ${status}` : `GitHub’s rate limit was reached${remedy}`;
    this.#refusal = new ServiceError(reason, 'passing', asked);
  }

  #errorFor(reply: Reply): ServiceError {
    const { status } = reply;
    if (status === 401) {
      const problem = this.isAnonymous
        ? 'GitHub wants a token. Set one'
        : 'GitHub refused the token. Replace it';
      this.#refusal = new ServiceError(`${problem} with ${SET_TOKEN}`, 'access');
    }
    if (this.#refusal && (status === 401 || isRateLimit(reply))) return this.#refusal;
    return [403, 404, 410, 451].includes(status)
      ? new Hidden(reply)
      : new ServiceError(`GitHub answered ${status}`, 'passing');
  }

  #hideToken(text: string): string {
    return this.#token && this.#token.length >= SHORTEST_TOKEN
      ? text.replaceAll(this.#token, '[secret]')
      : text;
  }
}
