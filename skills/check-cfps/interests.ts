// Which calls the owner's options ask for, and which options look mistyped.
import { quote } from '../../rules/wording.ts';
import { countriesOf } from './countries.ts';
import type { Reading } from './feeds.ts';
import type { CfpOptions } from './manifest.ts';
import { inRegion, placeOf } from './regions.ts';
import type { Listing } from './state.ts';
import { onAnyTopic, sourceOfTopic } from './topics.ts';

export function wantedBy(options: CfpOptions): (listings: readonly Listing[]) => boolean {
  const isOnTopic = onAnyTopic(options.topics);
  const included = options.regions.map(inRegion);
  const excluded = options.exclude_regions.map(inRegion);
  return (listings) => {
    if (options.topics.length > 0 && !listings.some(isOnTopic)) return false;
    const places = listings.filter(({ city, country }) => city || country).map(placeOf);
    if (places.length === 0) return options.online && listings.some(({ online }) => online);
    const isIn = (regions: typeof included) => regions.some((region) => places.some(region));
    return (included.length === 0 || isIn(included)) && !isIn(excluded);
  };
}

/** Past calls count as evidence too, so a topic or city that is merely quiet raises no doubt. */
export function doubtsAbout(options: CfpOptions, readings: readonly Reading[]): string[] {
  const listings = readings.flatMap((reading) => reading.listings);
  const hasFile = (topic: string) =>
    readings.some(({ source, isAbsent }) => source === sourceOfTopic(topic) && !isAbsent);
  const topics = options.topics.filter((topic) => !hasFile(topic) && !listings.some(onAnyTopic([topic])));

  const cities = [...options.regions, ...options.exclude_regions].filter((region) => !countriesOf(region));
  const venues = new Map(listings.map((listing) => [listing.city + listing.country, listing]));
  const places = cities.length > 0 ? [...venues.values()].map(placeOf) : [];
  const regions = cities.filter((city) => !places.some(inRegion(city)));
  return [
    ...topics.map(
      (topic) =>
        `The topic ${quote(topic)} has no confs.tech file and is in no conference’s name. Check its spelling.`,
    ),
    ...regions.map(
      (region) =>
        `The region ${quote(region)} is no country or continent, and no conference is there. Check its English spelling.`,
    ),
  ];
}
