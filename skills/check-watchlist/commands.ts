import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { oneLine, table } from '../../rules/wording.ts';
import { wholeNumber } from '../../state/config/fields.ts';
import { secret } from '../../state/config/services.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { type Audience, command } from '../_kit/command.ts';
import { findOne } from '../_kit/find.ts';
import { withdrawFromBrief } from '../_kit/for-brief.ts';
import { flag, InputError, option } from '../_kit/inputs.ts';
import { ServiceError } from '../_kit/service-error.ts';
import { prepareShow } from './add-show.ts';
import { nameOf } from './check.ts';
import type { Commanding } from './manifest.ts';
import { type Entry, isShow, watchlist } from './state.ts';
import { CREDIT, detailsOf, EMPTY, entryJson } from './wording.ts';

const MOST_ENTRIES = 1000;
const GENERATED_SECRET = /^DAYBELL_FEED_[\dA-F]{8}$/;

const words = z.pipe(
  z.pipe(z.string(), z.transform(oneLine)),
  z.string().check(z.minLength(1, 'This is empty.'), z.maxLength(200, 'Keep it to 200 characters.')),
);
const addition = z.object({
  title: z._default(z.string().check(z.trim(), z.maxLength(2000, 'Keep it to 2000 characters.')), ''),
  // Some daily shows number their seasons by the year.
  season: option('n', 'wait for this season (or end the title with its number)', wholeNumber(1, 9999)),
  platform: option('name', 'only when it is out on this network or service', words),
  episodes: flag('tell of each new episode too'),
  expected: option('when', 'a date, a month, a quarter such as 2027-Q3, or a year', words),
  id: option('n', 'the show’s id on TVmaze, when titles collide', wholeNumber(1, 99_999_999)),
  keyword: option('text', 'only a feed’s items that mention this', words),
  secret: option('name', 'the secret that holds a private feed’s URL', secret),
});

async function prepare(
  context: Commanding,
  asked: z.output<typeof addition>,
  { seesAll, terminal }: Audience,
) {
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
    if (!isFeed) return await prepareShow(context, asked, terminal?.canAsk ?? false);
    return await (await import('./add-feed.ts')).prepareFeed(context, asked);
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

const add = command({
  usage: 'watchlist add [title...]',
  summary: 'follow a show by its title, or an RSS or Atom feed by its URL',
  example: 'watchlist add Severance season 3 --platform "Apple TV" --episodes',
  changes: 'adds',
  input: addition,
  tool: { name: 'add_to_watchlist', isChatOnly: true, omits: ['secret'], chat: { summary: 'follow one' } },
  async run(context: Commanding, asked, audience) {
    refuseIfFull((await context.state.read(watchlist)).entries);
    const { entry, warnings } = await prepare(context, asked, audience);
    // Starting afresh would swallow whatever has come out since the last check.
    const isRepeat = (other: Entry) => other.id === entry.id && wishOf(other) === wishOf(entry);
    const { before } = await context.state.update(watchlist, ({ entries }) => {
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
        `${verb} ${nameOf(entry)} (${entry.id}): ${detailsOf(entry)}${isShow(entry) ? `\n${CREDIT}` : ''}`,
      warnings,
    };
  },
});

const list = command({
  usage: 'watchlist list',
  isDefault: true,
  summary: 'list the shows and feeds that you follow',
  example: 'watchlist',
  whenConfigIsBroken: 'warn',
  tool: { name: 'list_watchlist', isChatOnly: true, chat: { summary: 'shows and feeds' } },
  async run(context: Commanding) {
    const { entries } = await context.state.read(watchlist);
    const rows = entries.map((entry) => [entry.id, nameOf(entry), detailsOf(entry)]);
    const credit = entries.some(isShow) ? `\n\n${CREDIT}` : '';
    return { json: entries.map(entryJson), text: () => (table(rows) || EMPTY) + credit };
  },
});

const sourceOf = (entry: Entry): { url?: string; secret?: string } => (isShow(entry) ? {} : entry.source);

function findEntry(entries: readonly Entry[], typed: string): Entry {
  return findOne(typed, entries, {
    what: 'entry of the watchlist',
    remedy: 'See `daybell watchlist`.',
    idOf: ({ id }) => id,
    namesOf: (entry) => [sourceOf(entry).url],
    textOf: nameOf,
  });
}

const remove = command({
  usage: 'watchlist remove <entry...>',
  summary: 'stop following a show or feed, given its id or words from its title',
  example: 'watchlist remove severance',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  input: z.object({ entry: words }),
  tool: {
    name: 'remove_from_watchlist',
    isChatOnly: true,
    quotes: 'list_watchlist',
    chat: { summary: 'stop following it' },
  },
  async run(context: Commanding, { entry: typed }) {
    const { before, after } = await context.state.update(watchlist, ({ entries }) => {
      const chosen = findEntry(entries, typed);
      return { entries: entries.filter((entry) => entry !== chosen) };
    });
    const removed = findEntry(before.entries, typed);
    // A season's release is filed under its own id, and its episodes under the show's.
    const subjectsOf = (entry: Entry) => (isShow(entry) ? [entry.id, `${entry.tvmaze_id}`] : [entry.id]);
    const followed = new Set(after.entries.flatMap(subjectsOf));
    for (const subject of new Set(subjectsOf(removed)).difference(followed))
      await withdrawFromBrief(context.state, context.skill, subject);
    const { secret = '' } = sourceOf(removed);
    if (GENERATED_SECRET.test(secret) && !after.entries.some((entry) => sourceOf(entry).secret === secret))
      await saveSecret(context.home, secret, null);
    return { json: entryJson(removed), text: () => `Removed ${nameOf(removed)}.` };
  },
});

export const summary = 'follow shows and feeds';
export default [list, add, remove];
