// A season that premieres on the demo's first day, and a project that publishes a release.

import { wallOf } from '../../rules/time.ts';
import type { DemoStage } from '../_kit/hooks.ts';
import type { Commanding } from './manifest.ts';
import { newShow } from './shows.ts';
import { watchlist } from './state.ts';

const RELEASES = `<rss version="2.0"><channel><title>Tidewater releases</title>
<item><guid>v4.2.0</guid><title>v4.2.0, with offline sync</title></item></channel></rss>`;

export default async function demo({ state }: Commanding, { date, serve }: DemoStage): Promise<string> {
  const show = { id: 0, name: 'The Night Ferry', premiered: date(-400), webChannel: { name: 'Netflix' } };
  const seasons = [
    { number: 1, premiereDate: date(-400) },
    { number: 2, premiereDate: date(0) },
  ];
  const url = await serve({ '/releases.xml': RELEASES, '/shows/0': { ...show, _embedded: { seasons } } });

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
  for (const entry of [awaited, feed])
    await state.update(watchlist, ({ entries }) => ({ entries: [...entries, entry] }));
  return `check-watchlist: { base_url: "${url}" }`;
}
