import t from 'tap';
import { UsageError } from '../../rules/errors.ts';
import { watchlist } from '../../skills/check-watchlist/state.ts';
import { Store } from '../../state/store.ts';
import { cliFor } from '../support/processes.ts';
import { makeWatcher, rss, season, show } from '../support/watchlist.ts';

const SHOWS = [
  show(1, 'The Office', [season(1, '2005-03-24', 'NBC')], { network: { name: 'NBC' } }),
  show(2, 'The Office', [season(1, '2001-07-09')], { network: { name: 'BBC Two' } }),
  show(3, 'Babylon 5'),
  show(4, 'Babylon'),
  show(5, 'Ferry'),
];

t.test('colliding titles list the choices and exit with 2, and --id settles it', async (t) => {
  const cli = cliFor(await makeWatcher(t, SHOWS));
  t.match(await cli.run('watchlist', 'add', 'the', 'office'), {
    code: 2,
    stderr: /2005 +NBC +--id 1\n.*2001 +BBC Two +--id 2/,
  });
  t.match(await cli.json('watchlist', 'add', 'the', 'office', '3', '--id', '2'), { id: '2s3', season: 3 });
  t.match(await cli.run('watchlist'), { code: 0, stdout: /2s3 +The Office season 3.*TVmaze/s });
  t.match(await cli.run('watchlist', 'remove', 'office'), { code: 0, stdout: /Removed The Office season 3/ });
  t.same(await cli.json('watchlist'), []);
});

t.test('a number at the end is a season, unless it is part of the name', async (t) => {
  const w = await makeWatcher(t, SHOWS);
  const ids = {
    'Babylon 5': '3',
    'babylon 5 2': '3s2',
    'Babylon season 5': '4s5',
    'Ferry 2': '5s2',
    'Ferry S03': '5s3',
    'Ferry: Season 4': '5s4',
    ' FERRY  (season 6)': '5s6',
  };
  for (const [title, id] of Object.entries(ids)) t.equal((await w.add(title)).json.id, id, title);
  await t.rejects(w.remove('ferry'), /Give the id of one/);
  t.equal((await w.remove('babylon 5')).json.id, '3');
});

t.test('what cannot be meant is refused, and nothing is stored', async (t) => {
  const w = await makeWatcher(t, SHOWS);
  w.pages['/page'] = 'nonsense';
  const refusals = [
    ['', {}, /Give a show/],
    ['Ferr', {}, /no show called "Ferr".*--id 5/s],
    ['Zebra', {}, /Check the spelling/],
    ['', { id: '77' }, /no show 77/],
    ['Ferry 2', { season: '3' }, /Give one/],
    ['Ferry', { season: 'two' }, /not a whole number/],
    ['Ferry', { keyword: 'x' }, /not for a show/],
    ['Ferry', { expected: '01/02/2027' }, /could be/],
    [`${w.site.url}/page`, { episodes: true }, /not for a feed/],
    [`${w.site.url}/page?token=abcd`, {}, /not a readable RSS/],
    [`${w.site.url}/page`, { secret: 'pod' }, /one or the other/],
    ['example.com/feed?token=abcd', {}, /must start with https/],
  ];
  for (const [title, options, message] of refusals) {
    const error = await w.add(title, options).catch((error) => error);
    t.type(error, UsageError);
    t.match(error.message, message);
  }
  await t.rejects(w.remove('Ferry'), /No entry of the watchlist/);
  t.same(await w.list(), []);
  t.notOk(w.snapshot()['secrets.env']);
});

t.test('adding again loses no news, and other options replace the entry', async (t) => {
  const w = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2027-01-06')])]);
  await w.add('Ferry');
  t.match((await w.add('Ferry', {}, '2027-01-06T12:00Z')).text(), /^Already following/);
  t.match(await w.night('2027-01-06'), [/is out/]);
  t.match(
    (await w.add('Ferry', { episodes: true }, '2027-01-07T12:00Z')).text(),
    /^Changed.*out since 6 Jan 2027/,
  );
  t.match(await w.list(), { length: 1, 0: { episodes: true } });
});

t.test('a full watchlist refuses before any request', async (t) => {
  const w = await makeWatcher(t, SHOWS);
  await w.follow('/feed', rss());
  await new Store(w.path).update(watchlist, ({ entries: [feed] }) => ({
    entries: Array.from({ length: 1000 }, (_, index) => ({ ...feed, id: `f${index}` })),
  }));
  await t.rejects(w.add('Ferry'), /holds 1000 entries/);
  t.equal(w.site.requests.length, 1);
});
