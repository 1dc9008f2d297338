// A season that premieres on the demo's first day, and a project that publishes a release.
import { wallOf } from '../../../rules/time.ts';
import { newShow } from '../../../skills/check-watchlist/shows.ts';
import { watchlist } from '../../../state/files/watchlist.ts';
import { Store } from '../../../state/store.ts';
import { type Fixture, serveOnLoopback } from '../../stand-ins/fixture.ts';

const RELEASES = `<rss version="2.0"><channel><title>Tidewater releases</title>
<item><guid>v4.2.0</guid><title>v4.2.0, with offline sync</title></item></channel></rss>`;

export async function sample(home: string, date: (day: number) => string): Promise<Fixture> {
  const show = { id: 0, name: 'The Night Ferry', premiered: date(-400), webChannel: { name: 'Netflix' } };
  const seasons = [
    { number: 1, premiereDate: date(-400) },
    { number: 2, premiereDate: date(0) },
  ];
  const { url, close } = await serveOnLoopback(({ url }, response) =>
    response.end(url === '/releases.xml' ? RELEASES : JSON.stringify({ ...show, _embedded: { seasons } })),
  );

  const awaited = newShow(
    { season: 2, platform: 'Netflix', episodes: false, expected: null },
    { ...show, seasons, episodes: [], skipped: 0 },
    { now: wallOf(date(-20)), today: date(-20) },
  );
  const { added_at, checked_at } = awaited;
  const feed = {
    id: 'f5a1c09e2',
    title: 'Tidewater releases',
    added_at,
    checked_at,
    source: { url: `${url}/releases.xml` },
    keyword: null,
    validators: {},
    seen: [],
  };
  await new Store(home).update(watchlist, () => ({ entries: [awaited, feed] }));
  return { config: `check-watchlist: { base_url: "${url}" }\n`, close };
}
