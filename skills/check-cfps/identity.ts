// Tells when two listings are the same call. Neither the deadline nor today's date plays a part.
import { DAY, wallOf } from '../../rules/time.ts';
import type { Call, Listing } from './state.ts';
import { squashed, withoutYear } from './words.ts';

export type Listed = Pick<Call, 'listings'>;
type Traits = Record<'name' | 'city' | 'url' | 'site', string> & { day: number };
type Trait = Exclude<keyof Traits, 'day'>;

/** Surest first: two traits that agree, and how many days apart the conference's starts may be. */
const LIKENESSES: [Trait, Trait, number][] = [
  ['name', 'city', 0],
  // One feed counts the workshop day, and the other does not.
  ['name', 'city', 3],
  ['name', 'url', 3],
  ['url', 'city', 3],
  ['name', 'site', 3],
  ['site', 'city', 3],
  // It was moved. Much further, and it is the next edition.
  ['name', 'city', 90],
];

const bareUrl = (url: string) =>
  url
    .toLowerCase()
    .replace(/^https?:\/\/(www\.)?/, '')
    .replace(/\/$/, '');

const known = new WeakMap<Listing, Traits>();

function traitsOf(listing: Listing): Traits {
  return known.getOrInsertComputed(listing, () => ({
    name: squashed(withoutYear(listing.name)) || listing.name,
    city: squashed(listing.city.split(',')[0] || listing.country) || 'online',
    url: bareUrl(listing.url),
    site: bareUrl(listing.site),
    day: wallOf(listing.starts) / DAY,
  }));
}

/** Equal for two listings of one name, city and start. */
export function fingerprint(listing: Listing): string {
  const { name, city, day } = traitsOf(listing);
  return `${name} ${city} ${day}`;
}

function marksOf({ listings }: Listed, one: Trait, other: Trait) {
  return listings
    .map(traitsOf)
    .filter((traits) => traits[one] && traits[other])
    .map((traits) => ({ mark: `${traits[one]} ${traits[other]}`, day: traits.day }));
}

/** Gives each newcomer its likest candidate, if any, and no candidate twice. A tie goes to the earlier one. */
export function pair<Candidate extends Listed>(
  newcomers: readonly Listed[],
  candidates: readonly Candidate[],
): Map<Listed, Candidate> {
  const pairs = new Map<Listed, Candidate>();
  const free = new Map(candidates.map((candidate, rank) => [candidate, rank]));
  const isFree = (candidate?: Candidate) => candidate && free.has(candidate);
  for (const [one, other, reach] of LIKENESSES) {
    const index = new Map<string, Map<number, Candidate>>();
    for (const candidate of [...free.keys()].reverse())
      for (const { mark, day } of marksOf(candidate, one, other))
        index.getOrInsert(mark, new Map()).set(day, candidate);

    // Nearest first: 0, 1, -1, 2, -2…
    const shifts = Array.from({ length: 2 * reach + 1 }, (_, n) => (n % 2 ? (n + 1) / 2 : -n / 2));
    for (const newcomer of newcomers.filter((listed) => !pairs.has(listed))) {
      const [match] = marksOf(newcomer, one, other)
        .filter(({ mark }) => index.has(mark))
        .flatMap(({ mark, day }) => shifts.map((by) => index.get(mark)?.get(day + by)).find(isFree) ?? [])
        .sort((a, b) => (free.get(a) ?? 0) - (free.get(b) ?? 0));
      if (!match) continue;
      pairs.set(newcomer, match);
      free.delete(match);
    }
  }
  return pairs;
}

/** Joins the sources' listings of each call. Within one source, different names are different calls. */
export function joinListings(listings: readonly Listing[]): Listed[] {
  const joined: Listed[] = [];
  for (const ofSource of Map.groupBy(listings, ({ source }) => source).values()) {
    const distinct = [...Map.groupBy(ofSource, fingerprint).values()].map(
      (same) => ({ listings: same }) as Listed,
    );
    const pairs = pair(distinct, joined);
    for (const listed of distinct) {
      const match = pairs.get(listed);
      if (match) match.listings = [...match.listings, ...listed.listings];
      else joined.push(listed);
    }
  }
  return joined;
}
