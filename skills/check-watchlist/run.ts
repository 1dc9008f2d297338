import { forEachConcurrently } from '../../rules/concurrency.ts';
import { messageOf } from '../../rules/errors.ts';
import { localDate } from '../../rules/local-time.ts';
import { SECOND } from '../../rules/time.ts';
import { count, firstThree } from '../../rules/wording.ts';
import { faultOf } from '../_kit/service-error.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { type Check, nameOf, warningsOf } from './check.ts';
import { isDue } from './expected.ts';
import type { checkWatchlist } from './manifest.ts';
import { checkSaver } from './saver.ts';
import { checkShow } from './shows.ts';
import { type Entry, type FeedEntry, isShow, type ShowEntry, watchlist } from './state.ts';
import { openTvmaze, RateLimited } from './tvmaze.ts';
import { EMPTY } from './wording.ts';

// No check starts later than this. The slowest takes a minute, and the run has three.
const TIME_TO_START = 90 * SECOND;
const FEEDS_AT_ONCE = 6;
const FAULTS_BEFORE_GIVING_UP = 5;

interface Round extends Context<typeof checkWatchlist> {
  today: string;
  save(before: Entry, check: Check): void;
  failures: string[];
  hasTime(): boolean;
}

const failureOf = (entry: Entry, error: unknown) => `${nameOf(entry)} (${messageOf(error)})`;

async function checkShows(shows: readonly ShowEntry[], round: Round): Promise<void> {
  const tvmaze = openTvmaze(round.options?.base_url);
  let faultsInARow = 0;
  const queue = [...shows];
  while (round.hasTime() && faultsInARow < FAULTS_BEFORE_GIVING_UP) {
    // Shows that always fail gather at the front. One from the back tells whether TVmaze itself is down.
    const entry = faultsInARow > 0 ? queue.pop() : queue.shift();
    if (!entry) return;
    try {
      round.save(entry, checkShow(entry, await tvmaze.listing(entry.tvmaze_id, entry.episodes), round));
      faultsInARow = 0;
    } catch (error) {
      round.failures.push(failureOf(entry, error));
      if (error instanceof RateLimited) return;
      if (faultOf(error) === 'passing') faultsInARow++;
    }
  }
}

async function checkFeeds(feeds: readonly FeedEntry[], round: Round): Promise<void> {
  if (feeds.length === 0) return;
  const { checkFeed, urlOf } = await import('./feeds.ts');
  const check = async (entry: FeedEntry) => {
    if (!round.hasTime()) return;
    try {
      round.save(entry, await checkFeed(entry, urlOf(entry.source, round.secrets), round.now));
    } catch (error) {
      round.failures.push(failureOf(entry, error));
    }
  };
  await forEachConcurrently(feeds, check, FEEDS_AT_ONCE);
}

export async function run(context: Context<typeof checkWatchlist>): Promise<SkillResult> {
  const { state, now, zone, clock } = context;
  const { entries } = await state.read(watchlist);
  const today = localDate(now, zone);
  // A check that is dated in the future was made under a wrong clock.
  const lastChecked = ({ checked_at }: Entry) => (Date.parse(checked_at) > now ? 0 : Date.parse(checked_at));
  const inTurn = entries.toSorted((a, b) => lastChecked(a) - lastChecked(b));
  const shows = inTurn.filter(isShow).filter((show) => isDue(show, today, zone));
  const feeds = inTurn.flatMap((entry) => (isShow(entry) ? [] : entry));

  const saver = checkSaver(state);
  const hasTime = () => clock() - now < TIME_TO_START;
  const round: Round = { ...context, today, save: saver.add, failures: [], hasTime };
  await Promise.all([checkShows(shows, round), checkFeeds(feeds, round)]);
  const saved = await saver.flush();
  if (round.failures.length > 0)
    throw new Error(
      `Could not check ${firstThree(round.failures)}; if this lasts, use \`daybell watchlist remove\`.`,
    );

  const news = saved.flatMap((check) => check.news.map(({ text }) => text));
  const left = shows.length + feeds.length - saved.length;
  const outcome = `Checked ${saved.length} of ${count(entries.length, 'entry', 'entries')}: ${count(news.length, 'line')} for the brief.`;
  const skipped = saved.reduce((sum, check) => sum + check.skipped, 0);
  return {
    summary: entries.length > 0 ? [outcome, ...news].join('\n') : EMPTY,
    wakeAgent: news.length > 0,
    data: { checked: saved.length, left, news, skipped },
    warnings: [
      ...saved.flatMap(warningsOf),
      ...(left > 0 ? [`${count(left, 'entry', 'entries')} left for the next run.`] : []),
    ],
  };
}
