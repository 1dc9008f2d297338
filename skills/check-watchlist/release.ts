// Whether a show is out where the owner would watch it, and which of its episodes have aired.
import type { ShowEntry } from './state.ts';
import { channelsOf, type Episode, type Listing, type Season } from './tvmaze-replies.ts';

export interface Moment {
  now: number;
  today: string;
}

export interface Release extends Pick<ShowEntry, 'verdict' | 'premiere'> {
  /** Where TVmaze lists it. */
  channels: string[];
  aired: Episode[];
}

const OTHER_NAMES = new Map([
  ['appletvplus', 'appletv'],
  ['amazon', 'primevideo'],
  ['amazonprime', 'primevideo'],
  ['amazonprimevideo', 'primevideo'],
  ['prime', 'primevideo'],
  ['max', 'hbomax'],
]);

/** Whole names are compared, because AMC is not AMC+. */
function platformKey(name: string): string {
  const key = name
    .toLowerCase()
    .replaceAll('+', 'plus')
    .replace(/[^\p{L}\p{N}]/gu, '');
  return OTHER_NAMES.get(key) ?? key;
}

export function isListedOn(platform: string | null, channels: readonly string[]): boolean {
  return !platform || channels.some((name) => platformKey(name) === platformKey(platform));
}

/** Without an airtime, the stamp is a placeholder and only the date means anything. */
function hasAired({ airdate, airtime, airstamp }: Episode, { now, today }: Moment): boolean {
  return airtime && airstamp ? Date.parse(airstamp) <= now : airdate !== null && airdate <= today;
}

export function releaseOf(
  wanted: Pick<ShowEntry, 'season' | 'platform'>,
  listing: Listing,
  moment: Moment,
): Release {
  const { next } = listing;
  const whereIs = (season: Season) => channelsOf(channelsOf(season).length > 0 ? season : listing);
  const hasPremiered = ({ number, premiereDate }: Season) =>
    premiereDate !== null &&
    premiereDate <= moment.today &&
    !(next?.season === number && next.number === 1 && !hasAired(next, moment));

  const listed =
    listing.seasons.length > 0 ? listing.seasons : [{ number: 1, premiereDate: listing.premiered }];
  const seasons = listed.filter(({ number }) => wanted.season === null || number === wanted.season);
  const tracked = seasons.filter((season) => isListedOn(wanted.platform, whereIs(season)));
  const numbers = new Set(tracked.map(({ number }) => number));
  const aired = listing.episodes.filter(
    (episode) => episode.number !== null && numbers.has(episode.season) && hasAired(episode, moment),
  );
  const as = (verdict: Release['verdict'], season?: Season): Release => ({
    verdict,
    premiere: season?.premiereDate ?? null,
    channels: season ? whereIs(season) : channelsOf(listing),
    aired: verdict === 'released' ? aired : [],
  });

  const out = tracked.find(hasPremiered);
  if (out) return as('released', out);
  const announced = tracked.find(({ premiereDate }) => premiereDate);
  if (announced) return as('unreleased', announced);
  const elsewhere = seasons.find(hasPremiered);
  if (elsewhere) return as('unknown', elsewhere);
  const coming = seasons.find(({ premiereDate }) => premiereDate);
  return as(listing.status === 'Ended' && !coming ? 'cancelled' : 'unreleased', coming ?? seasons[0]);
}
