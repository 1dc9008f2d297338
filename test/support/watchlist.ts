// A home whose TVmaze and feeds are one loopback server.

import { briefPending } from '../../state/files/brief-pending.ts';
import { Store } from '../../state/store.ts';
import { serve } from './calendars.ts';
import { addToWatchlist, listWatchlist, removeFromWatchlist, run } from './commands.ts';
import { makeWorld } from './world.ts';

export const ADDED = '2027-01-04T12:00Z';

export const season = (number, premiereDate, channel) => ({
  number,
  premiereDate,
  network: null,
  webChannel: channel ? { name: channel } : null,
});

export const show = (id, name, seasons = [season(1, null)], more = {}) => ({
  id,
  name,
  status: 'Running',
  premiered: seasons[0]?.premiereDate ?? null,
  network: null,
  webChannel: { name: 'Netflix' },
  seasons,
  episodes: [],
  ...more,
});

export const item = (id, more = '') => `<item><guid>${id}</guid><title>Post ${id}</title>${more}</item>`;
export const rss = (...items) =>
  `<rss version="2.0"><channel><title>Blog</title>${items.join('')}</channel></rss>`;

export async function makeWatcher(t, shows = [], options = {}) {
  /** By path: a body, or a handler that takes over. */
  const pages = {};
  const site = await serve(t, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    const page = pages[pathname];
    if (page !== undefined) return typeof page === 'function' ? page(request, response) : response.end(page);
    if (pathname === '/search/shows') {
      const word = searchParams.get('q').toLowerCase().split(' ')[0];
      const found = shows.filter(({ name }) => name.toLowerCase().includes(word));
      return response.end(JSON.stringify(found.map((show) => ({ score: 1, show }))));
    }
    const found = shows.find(({ id }) => pathname === `/shows/${id}`);
    if (!found) return response.writeHead(404).end();
    const embedded = searchParams.getAll('embed[]').map((name) => [name, found[name]]);
    response.end(JSON.stringify({ ...found, _embedded: Object.fromEntries(embedded) }));
  });
  const world = makeWorld(t, { config: `check-watchlist: { base_url: "${site.url}" }`, ...options });
  const watcher = {
    ...world,
    site,
    pages,
    add: (title, more = {}, at = ADDED) => world.do(addToWatchlist, { title, ...more }, at),
    follow(path, body, more) {
      pages[path.replace(/\?.*/, '')] = body;
      return watcher.add(site.url + path, more);
    },
    remove: (entry) => world.do(removeFromWatchlist, { entry }),
    list: async () => (await world.ask(listWatchlist, {})).json,
    run: (at) => world.do(run, { skill: 'check-watchlist' }, at.includes('T') ? at : `${at}T23:00Z`),
    /** Empties the brief's queue, as the brief does. */
    async told() {
      const { before } = await new Store(world.path).update(briefPending, (pending) => ({
        ...pending,
        items: [],
      }));
      return before.items.map(({ text }) => text);
    },
    async night(at) {
      await watcher.run(at);
      return watcher.told();
    },
  };
  return watcher;
}
