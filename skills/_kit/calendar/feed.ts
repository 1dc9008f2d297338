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

const AS_A_BROWSER =
  'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/139.0.0.0 Safari/537.36 Daybell';

const copyDetails = z.object({
  checked_at: z.number(),
  validators: z.record(z.string(), z.string()),
  /** A copy without this holds the bytes as they came. It can stand in, but is fetched again in full. */
  is_utf8: z.optional(z.boolean()),
});

function readCopy(path: string, read: (body: Buffer) => IcsDay) {
  try {
    const body = readBytes(`${path}.ics`) ?? Buffer.alloc(0);
    return {
      details: copyDetails.parse(JSON.parse(String(readBytes(`${path}.json`)))),
      body,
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

function download(url: string, validators: Record<string, string>): Promise<Reply> {
  // Some Microsoft 365 tenants answer with an error page unless the client names a browser.
  const isOutlook = /^https?:\/\/outlook\.|\/owa\/calendar\//i.test(url);
  const headers = { ...validators, ...(isOutlook && { 'user-agent': AS_A_BROWSER }) };
  return get(url, { headers, expected: 'a calendar', sizeLimit: LARGEST_CALENDAR, timeLimit: 30 * SECOND });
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
  const { home, day, now, secrets, dryRun } = request;
  const read = (body: Buffer) => readIcs(body, day, { ...request, isRemote: true });
  const readReply = (reply: Reply) => {
    if (!reply.ok) throw statusError(reply, 'Check its URL');
    const body = calendarIn(reply);
    const day = read(body);
    if (!day.complete) throw new ServiceError('the download stopped early', 'passing');
    return { details: { validators: validatorsOf(reply), is_utf8: true }, body, day };
  };

  let copy: ReturnType<typeof readCopy>;
  try {
    const url = urlOf(feed, secrets);
    const path = copyPath(home, url);
    copy = readCopy(path, read);
    const reply = await download(httpUrl(url), copy?.details.is_utf8 ? copy.details.validators : {});
    const { details, body, day } = reply.status === 304 && copy ? copy : readReply(reply);
    const changes = [
      ...(copy?.body.equals(body) ? [] : [{ path: `${path}.ics`, content: body }]),
      { path: `${path}.json`, content: JSON.stringify({ ...details, checked_at: now }) },
    ];
    if (!dryRun) await saveCopy(path, changes);
    return { source, events: day.events, problems: partProblems(source, day.faults) };
  } catch (error) {
    const { events = [], faults = [] } = copy?.day ?? {};
    const problem = serviceProblem(source, error, request, copy?.details.checked_at);
    return { source, events, problems: [problem, ...partProblems(source, faults)] };
  }
}
