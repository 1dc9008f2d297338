// What a look at TVmaze means for one entry.
import { formatDate } from '../../rules/local-time.ts';
import { addDays, iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import type { PendingItem } from '../../state/files/brief-pending.ts';
import { type Check, MOST_LINES, nameOf, newsItem, remember } from './check.ts';
import { isListedOn, type Moment, type Release, releaseOf } from './release.ts';
import type { ShowEntry } from './state.ts';
import type { Episode, Listing } from './tvmaze-replies.ts';

const UNKNOWN_CHECKS_BEFORE_TELLING = 3;
// An airdate is the network's day, which can be this far behind the day of adding.
const DAYS_OF_DOUBT = 2;

const codeOf = ({ season, number }: Episode) => `S${season}E${number}`;

/** TVmaze's licence asks for a link. */
export const credit = ({ tvmaze_id }: ShowEntry) => `https://www.tvmaze.com/shows/${tvmaze_id}`;

export function newShow(
  wanted: Pick<ShowEntry, 'season' | 'platform' | 'episodes' | 'expected'>,
  listing: Listing,
  moment: Moment,
): ShowEntry {
  const blank: ShowEntry = {
    id: wanted.season === null ? `${listing.id}` : `${listing.id}s${wanted.season}`,
    title: listing.name,
    added_at: iso(moment.now),
    checked_at: iso(moment.now),
    tvmaze_id: listing.id,
    ...wanted,
    verdict: 'unreleased',
    premiere: null,
    ended: false,
    unknown_checks: 0,
    seen: [],
  };
  return checkShow(blank, listing, moment).entry;
}

function episodeNews(show: ShowEntry, fresh: readonly Episode[]): PendingItem[] {
  // It is filed under the show's own id, since a season and the whole show may both be followed.
  const line = (episode: Episode, text: string) =>
    newsItem({ ...show, id: `${show.tvmaze_id}` }, codeOf(episode), `${show.title}${text} ${credit(show)}`);
  const last = fresh.at(-1);
  if (last && fresh.length > MOST_LINES)
    return [line(last, `: ${count(fresh.length, 'new episode')}, up to ${codeOf(last)}.`)];
  return fresh.map((one) => line(one, ` ${codeOf(one)}${one.name ? ` "${one.name}"` : ''} is out.`));
}

function releaseNews(show: ShowEntry, { channels }: Release): PendingItem {
  const where = channels.find((name) => isListedOn(show.platform, [name]));
  return newsItem(show, 'out', `${nameOf(show)} is out${where ? ` on ${where}` : ''}. ${credit(show)}`);
}

function unknownNews(show: ShowEntry, { channels, premiere }: Release): PendingItem {
  const began = `began${channels[0] ? ` on ${channels[0]}` : ''}${premiere ? ` in ${formatDate(premiere, 'LLLL y')}` : ''}`;
  const text = `${nameOf(show)} ${began}, but TVmaze cannot tell if it has reached ${show.platform}.`;
  return newsItem(show, 'unknown', `${text} ${credit(show)}`);
}

export function checkShow(show: ShowEntry, listing: Listing, moment: Moment): Check<ShowEntry> {
  const release = releaseOf(show, listing, moment);
  const wasOut = show.verdict === 'released';
  // Old episodes that someone enters late are still the past.
  const since = addDays(show.added_at.slice(0, 10), -DAYS_OF_DOUBT);
  const aired = release.aired.filter(({ airdate }) => airdate === null || airdate >= since);
  const entry: ShowEntry = {
    ...show,
    checked_at: iso(moment.now),
    // Once told, a release stays told, however the listing is edited.
    verdict: wasOut ? 'released' : release.verdict,
    premiere: wasOut ? show.premiere : release.premiere,
    ended: listing.status === 'Ended' && !listing.next,
    unknown_checks: show.unknown_checks + Number(!wasOut && release.verdict === 'unknown'),
    seen: remember(show.seen, aired.map(codeOf)),
  };

  const seen = new Set(show.seen);
  const fresh = aired.filter((episode) => !seen.has(codeOf(episode)));
  const news = wasOut ? episodeNews(show, fresh) : [];
  if (!wasOut && entry.verdict === 'released') news.push(releaseNews(show, release));
  if (entry.verdict === 'unknown' && entry.unknown_checks === UNKNOWN_CHECKS_BEFORE_TELLING)
    news.push(unknownNews(show, release));
  return { entry, news, skipped: listing.skipped };
}
