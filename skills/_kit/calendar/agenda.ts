// One day's events from all the owner's calendars.
import { lstatSync } from 'node:fs';
import { isHiddenUrl } from '../../../state/config/hidden-urls.ts';
import type { CalendarSource, SecretSource, UrlSource } from '../../../state/config/settings.ts';
import { homePaths, resolveSource } from '../../../state/home.ts';
import type { SourceProblem } from '../sources.ts';
import { type CalendarEvent, inDayOrder } from './event.ts';
import { readPath } from './files.ts';
import type { CalendarRequest, SourceDay } from './request.ts';

export interface SourcedEvent extends CalendarEvent {
  source: string;
}

export interface Agenda {
  events: SourcedEvent[];
  problems: SourceProblem[];
  /** The files, feeds and calendars that there were to read. With none, an empty day proves nothing. */
  sources: string[];
}

/** Only the host of a URL is shown. The rest is its secret. */
function feedName(feed: UrlSource | SecretSource, index: number): string {
  const host = 'url' in feed && !isHiddenUrl(feed.url) ? ` (${new URL(feed.url).hostname})` : '';
  return feed.name ?? ('secret' in feed ? feed.secret : undefined) ?? `calendar ${index + 1}${host}`;
}

/** Drops what an earlier calendar already has. Twins within one calendar are separate events. */
function merge(calendars: readonly SourcedEvent[][]): SourcedEvent[] {
  const merged: SourcedEvent[] = [];
  const known = new Map<string, SourcedEvent>();
  const identities = ({ uid, title, allDay, start, end }: SourcedEvent) => [
    `${allDay} ${start} ${end} ${title.toLowerCase()}`,
    // A short UID, such as "1", is only a feed's own numbering.
    ...(uid.length >= 12 ? [`${allDay} ${start} uid ${uid}`] : []),
  ];
  for (const events of calendars) {
    const added: SourcedEvent[] = [];
    for (const event of events) {
      const twin = identities(event)
        .map((identity) => known.get(identity))
        .find(Boolean);
      if (!twin) added.push(event);
      else {
        twin.place ||= event.place;
        twin.title ||= event.title;
        // Copies of one invitation are declined if either is. Separate entries count as declined only if both are.
        twin.declined =
          twin.uid === event.uid ? twin.declined || event.declined : twin.declined && event.declined;
      }
    }
    for (const event of added) {
      merged.push(event);
      for (const identity of identities(event)) known.set(identity, event);
    }
  }
  return merged.sort(inDayOrder);
}

/** Without `sources`, reads the home's calendars folder. A source that fails is listed as a problem. */
export async function readSources(
  sources: readonly CalendarSource[] | undefined,
  request: CalendarRequest,
): Promise<SourceDay[]> {
  const folder = homePaths(request.home).calendars;
  const wanted = sources ?? (lstatSync(folder, { throwIfNoEntry: false }) ? [{ file: folder }] : []);
  const read = await Promise.all(
    wanted.map(async (source, index) => {
      if ('file' in source) return readPath(resolveSource(request.home, source.file), source.name, request);
      const { readFeed } = await import('./feed.ts');
      return readFeed(feedName(source, index), source, request);
    }),
  );
  return read.flat();
}

export function joinDays(days: readonly SourceDay[]): Agenda {
  return {
    events: merge(days.map(({ source, events }) => events.map((event) => ({ ...event, source })))),
    problems: days.flatMap(({ problems }) => problems),
    sources: days.map(({ source }) => source),
  };
}
