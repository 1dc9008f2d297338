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

const notGitHub = () =>
  new ServiceError('the answer was not one that GitHub gives. Check github.base_url', 'passing');

function nextOf(headers: Headers, url: string): string | undefined {
  const link = /<([^<>]+)>;\s*rel="?next\b/.exec(headers.get('link') ?? '')?.[1];
  if (link && !URL.canParse(link, url)) throw notGitHub();
  return link && new URL(link, url).href;
}

function parseBody(text: string, schema: z.ZodMiniType): unknown {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw notGitHub();
  }
}

function loadCopies(path: string): z.output<typeof copies> {
  try {
    return copies.parse(JSON.parse(String(readBytes(path))));
  } catch {
    // It is only a cache, so one that is missing or damaged is ignored.
    return {};
  }
}

export function openPages(github: GitHub, home: string, now: number) {
  const file = `${copyPath(home, `watch-prs ${github.api}`)}.json`;
  const stored = loadCopies(file);
  const fresh: typeof stored = {};

  async function readPage(group: string, url: string, schema: z.ZodMiniType, maxAge: number): Promise<Page> {
    // The whole address may hold a password.
    const key = new URL(url).pathname + new URL(url).search;
    const copy = fresh[group]?.[key] ?? stored[group]?.[key];
    const body = copy && schema.safeParse(copy.body).data;
    let current: Page | undefined = copy && body !== undefined ? { ...copy, body } : undefined;
    if (!current || Math.abs(now - current.at) >= maxAge) {
      // A full list's ETag stays the same when a further page appears.
      const mayHaveGrown = Array.isArray(body) && body.length >= PAGE_SIZE && !current?.next;
      const { status, headers, text } = await github.get(url, mayHaveGrown ? undefined : current?.etag);
      const next = nextOf(headers, url);
      current =
        status === 304 && current
          ? { ...current, next: next ?? current.next, at: now }
          : { etag: headers.get('etag') ?? undefined, next, at: now, body: parseBody(text, schema) };
    }
    fresh[group] = { ...fresh[group], [key]: current };
    return current;
  }

  /**
   * The body of every page. `schema` drops the fields that are not needed, and must accept its own output.
   * A copy younger than `maxAge` is used without asking.
   */
  async function read<Body>(group: string, path: string, schema: z.ZodMiniType<Body>, maxAge = 0) {
    const bodies: Body[] = [];
    for (let url: string | undefined = github.api + path; url;) {
      if (bodies.length === MOST_PAGES)
        throw new ServiceError(
          `it has more than the limit of ${MOST_PAGES * PAGE_SIZE} checks or rules`,
          'refused',
        );
      const { body, next }: Page = await readPage(group, url, schema, maxAge);
      bodies.push(body as Body);
      url = next;
    }
    return bodies;
  }

  /** Keeps only these groups, and of those that were just read, only the pages that were. */
  async function save(groups: ReadonlySet<string>): Promise<void> {
    const kept = Object.entries({ ...stored, ...fresh }).filter(([group]) => groups.has(group));
    await saveCopy(file, [{ path: file, content: JSON.stringify(Object.fromEntries(kept)) }]);
  }

  return { read, save };
}

export type Pages = ReturnType<typeof openPages>;
