// The worst night: every show is due with all its episodes, and every feed has changed.
import { DAY, dateOfWall, iso } from '../../../../rules/time.ts';
import { readFeed } from '../../../../skills/check-watchlist/parse-feed.ts';
import { recognise } from '../../../../skills/check-watchlist/recognise.ts';
import { newShow } from '../../../../skills/check-watchlist/shows.ts';
import { type Entry, watchlist } from '../../../../skills/check-watchlist/state.ts';
import { Store } from '../../../../state/store.ts';
import { type Fixture, serveOnLoopback } from '../../stand-ins/fixture.ts';
import { MORNING } from '../homes.ts';
import { seededRandom } from '../random.ts';

const ADDED = MORNING - 3 * DAY;

function listingOf(id: number, daysSinceLast: number) {
  const episodes = Array.from({ length: 40 }, (_, index) => {
    const at = MORNING - (daysSinceLast + (39 - index) * 7) * DAY;
    const place = { season: Math.floor(index / 10) + 1, number: (index % 10) + 1 };
    return { ...place, name: `Part ${index}`, airdate: dateOfWall(at), airtime: '16:00', airstamp: iso(at) };
  });
  const seasons = episodes
    .filter(({ number }) => number === 1)
    .map(({ season, airdate }) => ({ number: season, premiereDate: airdate }));
  return { id, name: `Show ${id}`, premiered: null, network: { name: 'HBO' }, seasons, episodes, skipped: 0 };
}

function feedOf(id: number, newest: number): string {
  const items = Array.from({ length: 50 }, (_, age) => {
    const n = newest - age;
    const about = `<title>Post ${n}</title><description>${'Some words. '.repeat(40)}</description>`;
    return `<item><guid>${id}-${n}</guid><link>https://example.com/${id}/${n}</link>${about}</item>`;
  });
  return `<rss version="2.0"><channel><title>Feed ${id}</title>${items.join('')}</channel></rss>`;
}

export async function workload(home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  const random = seededRandom(scale);
  const bodies = new Map<string, string>();
  const { url, close } = await serveOnLoopback(({ url = '' }, response) =>
    response.end(bodies.get(url.replace(/\?.*/, ''))),
  );

  const [shows, feeds] = [20 * scale, 10 * scale];
  const entries: Entry[] = [];
  for (let id = 1; id <= shows; id++) {
    const listing = listingOf(id, random(7));
    const { seasons, episodes, ...show } = listing;
    bodies.set(`/shows/${id}`, JSON.stringify({ ...show, _embedded: { seasons, episodes } }));
    const wanted = { season: null, platform: 'HBO', episodes: true, expected: null };
    entries.push(newShow(wanted, listing, { now: ADDED, today: dateOfWall(ADDED) }));
  }
  for (let id = 1; id <= feeds; id++) {
    bodies.set(`/feeds/${id}`, feedOf(id, 101 + random(4)));
    entries.push({
      id: `f${id}`,
      title: `Feed ${id}`,
      added_at: iso(ADDED),
      checked_at: iso(ADDED),
      source: { url: `${url}/feeds/${id}` },
      keyword: null,
      validators: {},
      seen: recognise(readFeed(feedOf(id, 100)).items, [], ADDED).seen,
    });
  }
  await new Store(home).update(watchlist, () => ({ entries }));
  return {
    config: `check-watchlist: { base_url: "${url}" }\n`,
    size: `${shows} shows and ${feeds} feeds`,
    close,
  };
}
