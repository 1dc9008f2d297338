import type { Fixture } from '../../stand-ins/fixture.ts';
import { onConfsTech, onDevelopersEvents, serveFeeds, topicPath } from './cfp-feeds.ts';

/** One call is in both feeds. The others close later or are outside the owner's regions. */
export async function sample(_home: string, date: (day: number) => string): Promise<Fixture> {
  const conference = (name: string, city: string, country: string, closes: number) => ({
    name,
    city,
    country,
    starts: date(closes + 90),
    deadline: date(closes),
  });
  const inBoth = conference('Harbour TypeScript', 'Lisbon', 'Portugal', 2);
  const { url, close } = await serveFeeds({
    '/all-cfps.json': [
      inBoth,
      conference('Lakeside DevOps Days', 'Toronto', 'Canada', 40),
      conference('Southern TypeScript', 'Perth', 'Australia', 3),
    ].map(onDevelopersEvents),
    [topicPath(inBoth.starts.slice(0, 4), 'typescript')]: [onConfsTech(inBoth)],
  });
  return {
    config: `check-cfps: { topics: [typescript, devops], regions: [Europe, Canada], base_url: "${url}" }\n`,
    close,
  };
}
