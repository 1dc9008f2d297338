import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { oneLine, quote } from '../../rules/wording.ts';
import { withdrawFromBrief } from '../../skills/_kit/for-brief.ts';
import { ServiceError } from '../../skills/_kit/service-error.ts';
import { nameOf } from '../../skills/check-watchlist/check.ts';
import { wholeNumber } from '../../state/config/fields.ts';
import { secret } from '../../state/config/services.ts';
import { type Entry, isShow, watchlist } from '../../state/files/watchlist.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import type { Session } from '../session.ts';
import { prepareShow } from '../watchlist/add-show.ts';
import { CREDIT, entryJson, standingOf } from '../watchlist/describe.ts';
import { titleKey } from '../watchlist/find-show.ts';
import { type Audience, InputError, operation, table } from './operation.ts';

const MOST_ENTRIES = 1000;
const GENERATED_SECRET = /^DAYBELL_FEED_[\dA-F]{8}$/;

const words = z.pipe(
  z.pipe(z.string(), z.transform(oneLine)),
  z.string().check(z.minLength(1, 'This is empty.'), z.maxLength(200, 'Keep it to 200 characters.')),
);
const addition = z.object({
  title: z._default(z.string().check(z.trim(), z.maxLength(2000, 'Keep it to 2000 characters.')), ''),
  id: z.optional(wholeNumber(1, 99_999_999)),
  // Some daily shows number their seasons by the year.
  season: z.optional(wholeNumber(1, 9999)),
  platform: z.optional(words),
  episodes: z.optional(z.boolean()),
  expected: z.optional(words),
  keyword: z.optional(words),
  secret: z.optional(secret),
  json: z.optional(z.boolean()),
});

async function prepare(session: Session, asked: z.output<typeof addition>, { seesAll }: Audience) {
  const { title, secret, id } = asked;
  if (!title && !secret && !id) throw new UsageError('Give a show’s title, a feed’s URL, or --secret.');
  if (title && secret) throw new UsageError('--secret stands for the feed’s URL. Give one or the other.');
  // An address without its scheme may hold a token, and must not be sent to TVmaze as a title.
  const isFeed = secret !== undefined || /:\/\/|^[\w.:@-]+\.[a-z]{2,}[/?]/.test(title);
  // Daybell would fetch it from inside the home's network.
  if (isFeed && !seesAll) throw new InputError('Only the owner can add a feed. Give a show’s title.');
  const foreign = isFeed
    ? (['id', 'season', 'platform', 'episodes', 'expected'] as const)
    : (['keyword'] as const);
  const misplaced = foreign.find((option) => asked[option] !== undefined);
  if (misplaced)
    throw new UsageError(`--${misplaced} is not for a ${isFeed ? 'feed' : 'show'}. Leave it out.`);
  try {
    if (!isFeed) return await prepareShow(session, asked);
    return await (await import('../watchlist/add-feed.ts')).prepareFeed(session, asked);
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    const failure = `${isFeed ? 'The feed' : 'The show'} was not added: ${error.message}.`;
    throw error.fault === 'passing' ? new Error(`${failure} Try again later.`) : new UsageError(failure);
  }
}

function refuseIfFull(entries: readonly Entry[]): void {
  if (entries.length >= MOST_ENTRIES)
    throw new UsageError(
      `The watchlist holds ${MOST_ENTRIES} entries. Make room with \`daybell watchlist remove\`.`,
    );
}

const wishOf = (entry: Entry) =>
  isShow(entry) ? JSON.stringify([entry.platform, entry.episodes, entry.expected]) : '';

export const addToWatchlist = operation(addition, async (session, asked, audience) => {
  refuseIfFull((await session.asOwner.read(watchlist)).entries);
  const { entry, warnings } = await prepare(session, asked, audience);
  // Starting afresh would swallow whatever has come out since the last check.
  const isRepeat = (other: Entry) => other.id === entry.id && wishOf(other) === wishOf(entry);
  const { before } = await session.asOwner.update(watchlist, ({ entries }) => {
    if (entries.some(isRepeat)) return { entries };
    const others = entries.filter(({ id }) => id !== entry.id);
    refuseIfFull(others);
    return { entries: [...others, entry] };
  });
  const earlier = audience.may('list_watchlist') && before.entries.find(({ id }) => id === entry.id);
  const verb = !earlier ? 'Added' : isRepeat(earlier) ? 'Already following' : 'Changed';
  return {
    json: entryJson(entry),
    text: () =>
      `${verb} ${nameOf(entry)} (${entry.id}): ${standingOf(entry)}${isShow(entry) ? `\n${CREDIT}` : ''}`,
    warnings,
  };
});

const listed = (entries: readonly Entry[]) =>
  table(entries.map((entry) => [entry.id, nameOf(entry), standingOf(entry)]));

export const listWatchlist = operation(z.object({}), async (session) => {
  const { entries } = await session.asOwner.read(watchlist);
  return {
    json: entries.map(entryJson),
    text: () =>
      entries.length > 0
        ? `${listed(entries)}${entries.some(isShow) ? `\n\n${CREDIT}` : ''}`
        : 'The watchlist is empty. Add a show or a feed with `daybell watchlist add`.',
  };
});

const sourceOf = (entry: Entry): { url?: string; secret?: string } => (isShow(entry) ? {} : entry.source);

function findEntry(entries: readonly Entry[], typed: string): Entry {
  const key = titleKey(typed);
  const tests = [
    (entry: Entry) => entry.id === key || titleKey(nameOf(entry)) === key || sourceOf(entry).url === typed,
    (entry: Entry) => titleKey(nameOf(entry)).includes(key),
  ];
  const found = tests.map((test) => entries.filter(test)).find((matches) => matches.length > 0) ?? [];
  const chosen = found.length === 1 ? found[0] : found.find(({ id }) => id === key);
  if (chosen) return chosen;
  if (found.length > 0)
    throw new UsageError(`${quote(typed)} could be any of these. Give its id.\n${listed(found)}`);
  throw new UsageError(`Nothing on the watchlist matches ${quote(typed)}. See \`daybell watchlist\`.`);
}

export const removeFromWatchlist = operation(
  z.object({ entry: words }),
  async (session, { entry: typed }) => {
    const { before, after } = await session.asOwner.update(watchlist, ({ entries }) => {
      const chosen = findEntry(entries, typed);
      return { entries: entries.filter((entry) => entry !== chosen) };
    });
    const removed = findEntry(before.entries, typed);
    const subjectOf = (entry: Entry) => (isShow(entry) ? `${entry.tvmaze_id}` : entry.id);
    if (!after.entries.some((entry) => subjectOf(entry) === subjectOf(removed)))
      await withdrawFromBrief(session.asOwner, 'check-watchlist', subjectOf(removed));
    const { secret = '' } = sourceOf(removed);
    if (GENERATED_SECRET.test(secret) && !after.entries.some((entry) => sourceOf(entry).secret === secret))
      await saveSecret(session.home, secret, null);
    return { json: entryJson(removed), text: () => `Removed ${nameOf(removed)}.` };
  },
);
