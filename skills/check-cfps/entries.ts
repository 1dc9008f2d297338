// One entry of each feed, checked and put in the same terms.
import * as z from 'zod/mini';
import { dateOfWall } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import type { Listing } from './state.ts';

type Entry = Omit<Listing, 'source' | 'confirmed_on'>;
/** Gives null for a conference that names no deadline. */
export type EntrySchema = z.ZodMiniType<Entry | null>;

const line = z.string().check(z.maxLength(300), z.overwrite(oneLine));
const name = line.check(z.minLength(1));
const link = z.pipe(
  z.nullish(z.string()),
  z.transform((url) => /^https?:\/\/\S{1,1000}$/i.exec(oneLine(url ?? ''))?.[0] ?? ''),
);
// The lower bound also refuses a time in seconds.
const utcMidnight = z.pipe(
  z.number().check(z.gte(Date.UTC(1990, 0)), z.lt(Date.UTC(2200, 0))),
  z.transform(dateOfWall),
);

/** From "Denver, CO (USA)", "Vancouver (Canada) & Online" or "Online". */
function placeIn(location: string): Pick<Entry, 'city' | 'country' | 'online'> {
  const venue = location.replace(/[\s&+/,-]*\(?\b(online|virtual|remote)\b\)?[\s&+/,-]*/gi, ' ').trim();
  const [, city = venue, country = ''] = /^(.*)\(([^()]*)\)/.exec(venue) ?? [];
  return { city: city.trim(), country: country.trim(), online: venue === '' && location !== '' };
}

export const developersEventsEntry: EntrySchema = z.pipe(
  z.object({
    link,
    untilDate: utcMidnight,
    conf: z.object({
      name,
      date: z.tuple([utcMidnight], utcMidnight),
      hyperlink: link,
      status: z.nullish(line),
      location: z.nullish(line),
    }),
  }),
  z.transform(({ link, untilDate, conf }) => ({
    name: conf.name,
    ...placeIn(conf.location ?? ''),
    starts: conf.date[0],
    ends: conf.date[1] ?? conf.date[0],
    deadline: untilDate,
    url: link,
    site: conf.hyperlink,
    cancelled: /cancel/i.test(conf.status ?? ''),
  })),
);

export const confsTechEntry: EntrySchema = z.pipe(
  z.object({
    name,
    url: link,
    startDate: z.iso.date(),
    endDate: z.nullish(z.iso.date()),
    city: z.nullish(line),
    country: z.nullish(line),
    online: z.nullish(z.boolean()),
    cfpUrl: link,
    cfpEndDate: z.nullish(z.union([z.iso.date(), z.literal('')])),
  }),
  z.transform((entry) => {
    if (!entry.cfpEndDate) return null;
    const [city, country] = [entry.city ?? '', entry.country ?? ''];
    return {
      name: entry.name,
      city,
      country,
      // The feed's own flag is also set for an event that has a venue and a stream.
      online: entry.online === true && !city && !country,
      starts: entry.startDate,
      ends: entry.endDate ?? entry.startDate,
      deadline: entry.cfpEndDate,
      url: entry.cfpUrl,
      site: entry.url,
      cancelled: false,
    };
  }),
);
