// The events of an account's calendars, through Calendar v3.

import * as z from 'zod/mini';
import { forEachConcurrently } from '../../../rules/concurrency.ts';
import { DAY, iso } from '../../../rules/time.ts';
import { oneLine } from '../../../rules/wording.ts';
import type { Choice, Collection } from '../account.ts';
import { type CalendarEvent, inDayOrder, touches } from '../calendar/event.ts';
import type { EventQuery } from '../calendar/request.ts';
import { readChosen } from './choose.ts';
import { EVENT_FIELDS, readEvent } from './event.ts';
import type { ReadAll } from './pages.ts';

const flag = z._default(z.boolean(), false);
const entrySchema = z.object({
  id: z.string(),
  summary: z.optional(z.string()),
  summaryOverride: z.optional(z.string()),
  primary: flag,
  selected: flag,
  hidden: flag,
});

function calendarOf(item: unknown): (Choice & { id: string; isPrimary: boolean }) | undefined {
  const entry = entrySchema.safeParse(item).data;
  if (!entry) return undefined;
  const { id, summary, summaryOverride, primary, selected, hidden } = entry;
  const name = oneLine(summaryOverride || summary || id);
  return {
    id,
    // A subscribed feed is named by its URL, of which all but the host is a secret.
    name: name.includes('://') && URL.canParse(name) ? new URL(name).hostname : name,
    aliases: [id, summary, primary ? 'primary' : undefined],
    isHidden: !primary && (hidden || !selected),
    isPrimary: primary,
  };
}

async function readItems(readAll: ReadAll, id: string, { day, uids, withTravel }: EventQuery) {
  const read = (filter: Record<string, string>) =>
    readAll('Calendar', `/calendars/${encodeURIComponent(id)}/events`, {
      singleEvents: 'true',
      // Google places all-day events in the calendar's zone. A day on each side covers every zone.
      timeMin: iso(day.walls.from - DAY),
      timeMax: iso(day.walls.to + DAY),
      maxResults: '250',
      fields: `kind,nextPageToken,items(${EVENT_FIELDS}${withTravel ? ',description' : ''})`,
      ...filter,
    });
  if (!uids) return read({});

  // The filter takes one UID, so each is a request, and Google limits bursts.
  const found = new Map(uids.filter(Boolean).map((uid): [string, unknown[]] => [uid, []]));
  await forEachConcurrently(
    [...found.keys()],
    async (iCalUID) => void found.set(iCalUID, await read({ iCalUID })),
  );
  return [...found.values()].flat();
}

export async function readCalendars(
  readAll: ReadAll,
  wanted: readonly string[] | undefined,
  query: EventQuery,
): Promise<Collection<CalendarEvent>[]> {
  if (wanted?.length === 0) return [];
  const entries = await readAll('Calendar', '/users/me/calendarList', {
    maxResults: '250',
    showHidden: 'true',
  });
  const listed = entries.map(calendarOf);
  // The primary calendar's id is the account's address.
  const addresses = [
    ...query.owner,
    ...listed.flatMap((one) => (one?.isPrimary ? one.id.toLowerCase() : [])),
  ];

  return readChosen(listed, wanted, 'google.calendars', async ({ id, isPrimary }) => {
    const items = await readItems(readAll, id, query);
    const read = items.map((item) => readEvent(item, { addresses, isSelf: isPrimary }));
    return {
      items: read.flatMap(({ event }) => (event && touches(query.day, event) ? event : [])).sort(inDayOrder),
      faults: read.flatMap(({ fault }) => fault ?? []),
    };
  });
}
