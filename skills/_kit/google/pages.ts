// Authorised GETs of Google's paged collections. Nothing else is ever sent to the APIs.
import * as z from 'zod/mini';
import type { GoogleOptions } from '../../../state/config/services.ts';
import { MIB } from '../../../state/read-file.ts';
import type { Secrets } from '../../../state/secrets.ts';
import { jsonOf, type Reply, request } from '../http.ts';
import { ServiceError } from '../service-error.ts';
import { type Api, endpoint } from './endpoints.ts';
import { fetchAccessToken } from './oauth.ts';
import { apiError } from './refusals.ts';

/** Every item of a collection, or an error. Part of one would read as cancellations. */
export type ReadAll = (api: Api, path: string, query: Record<string, string>) => Promise<unknown[]>;

const MOST_PAGES = 100;
const PAGE_LIMIT = 8 * MIB;

// `items` may be absent, so only `kind` tells an empty page from some other server's JSON.
const pageSchema = z.object({
  kind: z.string(),
  items: z._default(z.array(z.unknown()), []),
  nextPageToken: z.optional(z.string()),
});

export function openPages(options: GoogleOptions, secrets: Secrets): ReadAll {
  // These are promises, so that requests made side by side share each refresh.
  let first: Promise<string> | undefined;
  let renewed: Promise<string> | undefined;

  async function get(url: string): Promise<Reply> {
    const send = (token: string) =>
      request(url, { headers: { authorization: `Bearer ${token}` }, sizeLimit: PAGE_LIMIT });
    if (!renewed) {
      first ??= fetchAccessToken(options, secrets);
      const reply = await send(await first);
      if (reply.status !== 401) return reply;
    }
    renewed ??= fetchAccessToken(options, secrets);
    return send(await renewed);
  }

  return async (api, path, query) => {
    const search = new URLSearchParams(query);
    const items: unknown[] = [];
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const reply = await get(`${endpoint(options, api)}${path}?${search}`);
      if (!reply.ok) throw apiError(reply, api);
      const page = pageSchema.safeParse(jsonOf(reply)).data;
      if (!page) throw new ServiceError(`the answer did not come from Google ${api}`, 'passing');
      items.push(...page.items);
      if (!page.nextPageToken) return items;
      search.set('pageToken', page.nextPageToken);
    }
    throw new ServiceError(`it is longer than the limit of ${MOST_PAGES} pages`, 'refused');
  };
}
