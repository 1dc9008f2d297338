// Reads developers.events, and this year's and next year's confs.tech file for each topic.
import { messageOf } from '../../rules/errors.ts';
import { MIB } from '../../state/read-file.ts';
import { jsonOf, type Reply, request, statusError } from '../_kit/http.ts';
import { textOf } from '../_kit/reply-text.ts';
import { confsTechEntry, developersEventsEntry, type EntrySchema } from './entries.ts';
import type { CfpOptions } from './manifest.ts';
import type { Listing } from './state.ts';
import { sourceOfTopic } from './topics.ts';

const SIZE_LIMIT = 32 * MIB;
const MOST_ENTRIES = 100_000;
const REMEDY = 'Check base_url if you set one, or else upgrade Daybell';

interface FeedFile {
  source: string;
  url: string;
  schema: EntrySchema;
  /** A topic has no file for a year until someone adds a conference to it. */
  mayBeAbsent: boolean;
}

export interface Reading {
  source: string;
  listings: Listing[];
  skipped: number;
  isAbsent?: boolean;
  failure?: string;
}

function filesFor({ topics, base_url }: CfpOptions, today: string): FeedFile[] {
  const year = Number(today.slice(0, 4));
  const sources = new Set((topics.length > 0 ? topics : ['general']).map(sourceOfTopic));
  const root = `${base_url ?? 'https://raw.githubusercontent.com'}/tech-conferences/conference-data/main/conferences`;
  const ofTopics = [...sources].flatMap((source) =>
    [year, year + 1].map((folder) => {
      const url = `${root}/${folder}/${source.split('/')[1]}.json`;
      return { source, url, schema: confsTechEntry, mayBeAbsent: true };
    }),
  );
  const url = `${base_url ?? 'https://developers.events'}/all-cfps.json`;
  return [
    { source: 'developers.events', url, schema: developersEventsEntry, mayBeAbsent: false },
    ...ofTopics,
  ];
}

function entriesIn(reply: Reply): unknown[] {
  if (!reply.ok) throw statusError(reply, REMEDY);
  const entries = jsonOf({ ...reply, body: Buffer.from(textOf(reply)) });
  if (!Array.isArray(entries)) throw new Error(`its answer is not a list of conferences. ${REMEDY}`);
  if (entries.length > MOST_ENTRIES) throw new Error(`it has more than ${MOST_ENTRIES} entries. ${REMEDY}`);
  return entries;
}

async function readFile({ source, url, schema, mayBeAbsent }: FeedFile, today: string): Promise<Reading> {
  try {
    const reply = await request(url, { sizeLimit: SIZE_LIMIT });
    if (reply.status === 404 && mayBeAbsent) return { source, listings: [], skipped: 0, isAbsent: true };
    const parsed = entriesIn(reply).map((entry) => schema.safeParse(entry));
    const skipped = parsed.filter(({ success }) => !success).length;
    if (skipped > 1 && skipped === parsed.length)
      throw new Error(`none of its entries has the expected form. ${REMEDY}`);
    const listings = parsed.flatMap(({ data }) => (data ? { source, ...data, confirmed_on: today } : []));
    return { source, listings, skipped };
  } catch (error) {
    return { source, listings: [], skipped: 0, failure: messageOf(error) };
  }
}

export function readFeeds(options: CfpOptions, today: string): Promise<Reading[]> {
  return Promise.all(filesFor(options, today).map((file) => readFile(file, today)));
}

/** Names each feed that failed once, however many of its files did. Empty when none failed. */
export function failureIn(readings: readonly Reading[]): string {
  const byFeed = new Map(
    readings.flatMap(({ source, failure }) => (failure ? [[source.split('/')[0], failure] as const] : [])),
  );
  return [...byFeed].map(([feed, failure]) => `${feed} could not be read: ${failure}.`).join(' ');
}
