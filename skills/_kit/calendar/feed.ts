// A calendar at a URL, fetched conditionally, with its last good copy to fall back on.

import * as z from 'zod/mini';
import { SECOND } from '../../../rules/time.ts';
import { isUrl } from '../../../state/config/fields.ts';
import type { SecretSource, UrlSource } from '../../../state/config/settings.ts';
import { readBytes } from '../../../state/read-file.ts';
import type { Secrets } from '../../../state/secrets.ts';
import { copyPath, saveCopy } from '../copies.ts';
import { request as get, isLoopback, type Reply, statusError, validatorsOf } from '../http.ts';
import { textOf } from '../reply-text.ts';
import { requireSecret, ServiceError } from '../service-error.ts';
import { partProblems, serviceProblem } from '../sources.ts';
import { type IcsDay, readIcs } from './ics.ts';
import { type CalendarRequest, LARGEST_CALENDAR, type SourceDay } from './request.ts';

const LIMITS = { sizeLimit: LARGEST_CALENDAR, timeLimit: 30 * SECOND };

const AS_A_BROWSER =
  'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/139.0.0.0 Safari/537.36 Daybell';

const copyDetails = z.object({
  checked_at: z.number(),
  validators: z.record(z.string(), z.string()),
  /** A copy without this holds the bytes as they came. It can stand in, but is fetched again in full. */
  is_utf8: z.optional(z.boolean()),
});

interface Copy extends z.output<typeof copyDetails> {
  body: Buffer;
}

function readCopy(path: string, read: (body: Buffer) => IcsDay): { copy: Copy; day: IcsDay } | undefined {
  try {
    const body = readBytes(`${path}.ics`) ?? Buffer.alloc(0);
    return {
      copy: { ...copyDetails.parse(JSON.parse(String(readBytes(`${path}.json`)))), body },
      day: read(body),
    };
  } catch {
    // The copy is only a cache, so one that is missing or damaged is simply fetched again.
    return undefined;
  }
}

/** webcal is https, except on this machine, where no certificate can be had. */
function httpUrl(url: string): string {
  return url.replace(/^webcal(s?):/i, (_, secure) =>
    isLoopback(new URL(url).hostname) && !secure ? 'http:' : 'https:',
  );
}

/** Returns UTF-8. A line may be folded in the middle of a letter, so such folds are undone first. */
function calendarIn({ body, headers }: Reply): Buffer {
  const joined = body.toString('latin1').replace(/\r?\n[ \t](?=[\x80-\xff])/g, '');
  return Buffer.from(textOf({ body: Buffer.from(joined, 'latin1'), headers }));
}

/** Some Microsoft 365 tenants answer with an error page unless the client names a browser. */
function userAgentFor(url: string): Record<string, string> {
  const isOutlook = /^https?:\/\/outlook\.|\/owa\/calendar\//i.test(url);
  return isOutlook ? { 'user-agent': AS_A_BROWSER } : {};
}

async function refresh(
  url: string,
  known: ReturnType<typeof readCopy>,
  read: (body: Buffer) => IcsDay,
  now: number,
) {
  const validators = known?.copy.is_utf8 ? known.copy.validators : {};
  const address = httpUrl(url);
  const headers = { ...validators, ...userAgentFor(address) };
  const reply = await get(address, { headers, expected: 'a calendar', ...LIMITS });
  if (reply.status === 304 && known) return { copy: { ...known.copy, checked_at: now }, day: known.day };

  if (!reply.ok) throw statusError(reply, 'Check its URL');

  const body = calendarIn(reply);
  const day = read(body);
  if (!day.complete) throw new ServiceError('the download stopped early', 'passing');
  return { copy: { checked_at: now, validators: validatorsOf(reply), is_utf8: true, body }, day };
}

function urlOf(feed: UrlSource | SecretSource, secrets: Secrets): string {
  const url = 'url' in feed ? feed.url : requireSecret(secrets, feed.secret);
  if (isUrl(url)) return url;
  throw new ServiceError('its secret is not a URL. Set it again with `daybell secret set`', 'access');
}

export async function readFeed(
  source: string,
  feed: UrlSource | SecretSource,
  request: CalendarRequest,
): Promise<SourceDay> {
  const { home, day, now, secrets, keepCopies } = request;
  const read = (body: Buffer) => readIcs(body, day, { ...request, isRemote: true });
  let known: ReturnType<typeof readCopy>;
  try {
    const url = urlOf(feed, secrets);
    const path = copyPath(home, url);
    known = readCopy(path, read);
    const { copy, day: fresh } = await refresh(url, known, read, now);
    if (keepCopies) {
      const { body, ...details } = copy;
      const calendar = known?.copy.body.equals(body) ? [] : [{ path: `${path}.ics`, content: body }];
      await saveCopy(path, [...calendar, { path: `${path}.json`, content: JSON.stringify(details) }]);
    }
    return { source, events: fresh.events, problems: partProblems(source, fresh.faults) };
  } catch (error) {
    const problems = [
      serviceProblem(source, error, request, known?.copy.checked_at),
      ...partProblems(source, known?.day.faults ?? []),
    ];
    return { source, events: known?.day.events ?? [], problems };
  }
}
