// Conditional, paged reads. What was needed of each page is kept with its ETag, in one file in the cache.
import * as z from 'zod/mini';
import { readBytes } from '../../state/read-file.ts';
import { copyPath, saveCopy } from '../_kit/copies.ts';
import type { GitHub } from '../_kit/github.ts';
import { ServiceError } from '../_kit/service-error.ts';

export const PAGE_SIZE = 100;
const MOST_PAGES = 30;

const page = z.object({
  etag: z.optional(z.string()),
  next: z.optional(z.string()),
  at: z.number(),
  body: z.unknown(),
});
type Page = z.output<typeof page>;
/** Pages by their address, under the watch or branch that they are read for. */
const copies = z.record(z.string(), z.record(z.string(), page));

export interface Resource<Body> {
  path: string;
  /** It drops the fields that are not needed, and accepts its own output. */
  schema: z.ZodMiniType<Body>;
  /** Whose page it is. */
  group: string;
  /** A copy this young is used without asking. */
  maxAge?: number;
}

const notGitHub = () =>
  new ServiceError('the answer was not one that GitHub gives. Check github.base_url', 'passing');

function nextOf(headers: Headers, url: string): string | undefined {
  const link = /<([^<>]+)>;\s*rel="?next\b/.exec(headers.get('link') ?? '')?.[1];
  if (link && !URL.canParse(link, url)) throw notGitHub();
  return link && new URL(link, url).href;
}

function parseBody<Body>(text: string, schema: z.ZodMiniType<Body>): Body {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw notGitHub();
  }
}

export class Pages {
  readonly #github: GitHub;
  readonly #now: number;
  readonly #path: string;
  readonly #before: z.output<typeof copies>;
  readonly #fresh: z.output<typeof copies> = {};

  constructor(github: GitHub, home: string, now: number) {
    this.#github = github;
    this.#now = now;
    this.#path = `${copyPath(home, `watch-prs ${github.api}`)}.json`;
    try {
      this.#before = copies.parse(JSON.parse(String(readBytes(this.#path))));
    } catch {
      // Missing or damaged, and either way only a cache.
      this.#before = {};
    }
  }

  /** The body of every page. */
  async read<Body>(resource: Resource<Body>): Promise<Body[]> {
    const bodies: Body[] = [];
    for (let url: string | undefined = this.#github.api + resource.path; url;) {
      if (bodies.length === MOST_PAGES)
        throw new ServiceError(
          `it has more than the limit of ${MOST_PAGES * PAGE_SIZE} checks or rules`,
          'refused',
        );
      const { body, next }: Page & { body: Body } = await this.#readPage(url, resource);
      bodies.push(body);
      url = next;
    }
    return bodies;
  }

  async #readPage<Body>(url: string, { schema, group, maxAge = 0 }: Resource<Body>) {
    // Not the whole address, which may hold a password.
    const key = new URL(url).pathname + new URL(url).search;
    const copy = this.#fresh[group]?.[key] ?? this.#before[group]?.[key];
    const body = copy && schema.safeParse(copy.body).data;
    let current = copy && body !== undefined ? { ...copy, body: body as Body } : undefined;
    if (!current || Math.abs(this.#now - current.at) >= maxAge) {
      // A full list's ETag stays the same when a further page appears.
      const mayHaveGrown = Array.isArray(body) && body.length >= PAGE_SIZE && !current?.next;
      const { status, headers, text } = await this.#github.get(url, mayHaveGrown ? undefined : current?.etag);
      const next = nextOf(headers, url);
      current =
        status === 304 && current
          ? { ...current, next: next ?? current.next, at: this.#now }
          : { etag: headers.get('etag') ?? undefined, next, at: this.#now, body: parseBody(text, schema) };
    }
    this.#fresh[group] ??= {};
    this.#fresh[group][key] = current;
    return current;
  }

  /** Keeps only these groups, and of those that were just read, only the pages that were. */
  async save(groups: ReadonlySet<string>): Promise<void> {
    const kept = Object.entries({ ...this.#before, ...this.#fresh }).filter(([group]) => groups.has(group));
    await saveCopy(this.#path, [{ path: this.#path, content: JSON.stringify(Object.fromEntries(kept)) }]);
  }
}
