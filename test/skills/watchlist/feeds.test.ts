import { hash } from 'node:crypto';
import t from 'tap';
import { remember } from '../../../skills/check-watchlist/check.ts';
import { isPrivateUrl } from '../../../skills/check-watchlist/private-url.ts';
import { recognise } from '../../../skills/check-watchlist/recognise.ts';
import { watchlist } from '../../../skills/check-watchlist/state.ts';
import { Store } from '../../../state/store.ts';
import { answerWith } from '../../support/calendars.ts';
import { item, makeWatcher, rss } from '../../support/watchlist.ts';
import { seededRandom } from '../../tools/bench/random.ts';

t.test('however a feed reorders, drops and restores, each new item is told once', async (t) => {
  const random = seededRandom(4);
  const w = await makeWatcher(t);
  await w.follow('/feed', rss(item(0), item(1)));
  const told = [];
  for (let newest = 2; newest < 20; newest++) {
    const ids = [newest, ...Array.from({ length: 5 }, () => random(newest + 1))];
    ids.push(...ids.splice(0, random(6)));
    w.pages['/feed'] = rss(...ids.map((id) => item(id)));
    told.push(...(await w.night('2027-01-05')));
  }
  t.same(
    told,
    Array.from({ length: 18 }, (_, index) => `Blog: Post ${index + 2}`),
  );
});

t.test('an archive is not news, and a flood is one line', async (t) => {
  const w = await makeWatcher(t);
  await w.follow('/feed', rss());
  const dated = (id, date) =>
    item(id, `<pubDate>${new Date(date).toUTCString()}</pubDate><link>/p/${id}</link>`);
  w.pages['/feed'] = rss(
    dated('old', '2020-01-01'),
    ...[5, 6, 9, 7, 8].map((day) => dated(day, `2027-01-0${day}`)),
  );
  t.same(await w.night('2027-01-09'), [`Blog: Post 9, and 4 more ${w.site.url}/p/9`]);
});

t.test('Atom, with a keyword, markup and a malformed entry', async (t) => {
  const atom = (...entries) =>
    `<feed xmlns="http://www.w3.org/2005/Atom"><title>Node</title>${entries.map((entry) => `<entry>${entry}</entry>`).join('')}</feed>`;
  const w = await makeWatcher(t);
  await w.follow('/atom', atom(), { keyword: 'lts' });
  w.pages['/atom'] = atom(
    '<id>1</id><title type="html">&lt;b>v24&lt;/b>\n&amp;amp; LTS</title><link href="https://example.com/24"/>',
    '<id>2</id><title>v25</title><summary type="html">&lt;a href="/lts">Current&lt;/a></summary>',
    '<id>3</id><title>v22&amp;#8217;s</title><summary>Still LTS</summary>',
    '<id>5</id><title>Faster results</title>',
    '<id>4</id>',
  );
  t.match(await w.run('2027-01-05'), {
    json: { wake_agent: true, data: { skipped: 1 } },
    warnings: [/1 malformed/],
  });
  t.same(await w.told(), ['Node: v24 & LTS https://example.com/24', 'Node: v22’s']);
});

t.test('RDF, JSON, and items without ids that share a link', async (t) => {
  const formats = {
    '/rdf': (titles) =>
      `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel><title>R</title></channel>${titles.map((title) => `<item rdf:about="${title}"><title>${title}</title></item>`).join('')}</rdf:RDF>`,
    '/json': (titles) =>
      JSON.stringify({
        version: 'https://jsonfeed.org/version/1.1',
        title: 'J',
        items: titles.map((title) => ({ id: title, title })),
      }),
    '/rss': (titles) =>
      rss(...titles.map((title) => `<item><title>${title}</title><link>https://example.com/</link></item>`)),
  };
  const w = await makeWatcher(t);
  for (const [path, make] of Object.entries(formats)) {
    await w.follow(path, make(['a']));
    w.pages[path] = make(['b', 'a']);
  }
  t.same(await w.night('2027-01-05'), ['R: b', 'J: b', 'Blog: b https://example.com/']);
});

t.test('requests are conditional', async (t) => {
  const w = await makeWatcher(t);
  const modified = 'Mon, 04 Jan 2027 10:00:00 GMT';
  await w.follow('/feed', answerWith(200, rss(item(1)), { etag: '"v1"', 'last-modified': modified }));
  w.pages['/feed'] = answerWith(304);
  t.same(await w.night('2027-01-05'), []);
  t.same(await w.night('2027-01-06'), []);
  t.match(w.site.requests.at(-1).headers, { 'if-none-match': '"v1"', 'if-modified-since': modified });
});

t.test('a feed that fails stays as it was, and the others are saved', async (t) => {
  const w = await makeWatcher(t);
  await w.follow('/bad', rss(item(1)));
  await w.follow('/good', rss());
  const stored = () => w.json('state/watchlist.json').entries[0];
  const before = stored();
  const faults = [
    [answerWith(500), /answered 500/],
    ['<html>Sign in</html>', /is a web page/],
    ['nonsense', /not a readable RSS or Atom feed/],
    [rss(item(2)).replace('</channel></rss>', ''), /stopped early/],
    [rss(...Array.from({ length: 10_001 }, (_, id) => item(id))), /more than 10000/],
  ];
  for (const [index, [page, cause]] of faults.entries()) {
    Object.assign(w.pages, { '/bad': page, '/good': rss(item(index)) });
    await t.rejects(w.run('2027-01-05'), cause);
    t.same(await w.told(), [`Blog: Post ${index}`]);
    t.same(stored(), before);
  }
});

t.test('a private URL stays in secrets.env, and leaves with its last entry', async (t) => {
  const w = await makeWatcher(t);
  const url = `${w.site.url}/feed?token=hunter22`;
  await w.follow('/feed?token=hunter22', rss().replace('Blog', `Blog ${url}`));
  const second = await w.add(url, { keyword: 'nothing' });
  w.pages['/feed'] = rss(item('https://example.com/hunter22', '<link>https://example.com/hunter22</link>'));
  await w.run('2027-01-05');
  t.equal(w.site.requests.at(-1).url, '/feed?token=hunter22');
  t.match(w.read('state/morning-brief-pending.json'), /Post/);
  w.pages['/feed'] = answerWith(403);
  await t.rejects(w.run('2027-01-06'), /403/);
  const holders = () =>
    Object.entries(w.snapshot()).flatMap(([name, bytes]) => (bytes.includes('hunter22') ? name : []));
  t.same(holders(), ['secrets.env']);
  await w.remove(second.json.id);
  t.same(holders(), ['secrets.env']);
  await w.remove('blog');
  t.same(holders(), []);
});

t.test('a feed named by the owner’s own secret', async (t) => {
  const w = await makeWatcher(t);
  await t.rejects(w.add('', { secret: 'pod' }), /daybell secret set DAYBELL_POD/);
  w.write('secrets.env', `DAYBELL_POD=${w.site.url.replace('//', '//me:pw@')}/feed\n`);
  w.pages['/feed'] = rss();
  await w.add('', { secret: 'pod' });
  w.pages['/feed'] = rss(item(1));
  t.same(await w.night('2027-01-05'), ['Blog: Post 1']);
  t.equal(w.site.requests.at(-1).headers.authorization, `Basic ${btoa('me:pw')}`);
  await w.remove('Blog');
  t.match(w.read('secrets.env'), /DAYBELL_POD/);
});

t.test('which URLs look private', async (t) => {
  const isPrivate = (rest) => isPrivateUrl(new URL(rest, 'https://example.com'));
  const secret = [
    '//me:pw@example.com/',
    '/rss?auth=x',
    '/rss?api_key=1',
    '/rss?x=Zm9vYmFyYmF6cXV4MTIz',
    '/rss?9f86d081884c7d659a2f',
    '/private/123e4567-e89b-12d3-a456-426614174000.rss',
  ];
  const open = [
    '/nodejs/node/releases.atom',
    '/?feed=rss2',
    '/internationalization/2027-in-review.xml',
    '/videos.xml?channel_id=UC0123456789abcdefghijkl',
  ];
  t.same([...secret, ...open].filter(isPrivate), secret);
});

t.test('what a source has dropped is remembered up to a count, newest first', async (t) => {
  const old = Array.from({ length: 2500 }, (_, index) => `${index}`);
  t.same(remember(old, ['new', '2499']), ['new', '2499', ...old.slice(0, 2000)]);
});

t.test('a feed is read in the encoding that it declares', async (t) => {
  const post = (bytes) => rss(`<item><title>${bytes}</title></item>`);
  const declaration = (name) => `<?xml version="1.0" encoding="${name}"?>`;
  const served = (text, type) => answerWith(200, Buffer.from(text, 'latin1'), { 'content-type': type });
  const w = await makeWatcher(t);
  const cases = [
    ['München', served(declaration('ISO-8859-1') + post('München'), 'application/rss+xml')],
    ['Köln', served(post('Köln'), 'text/xml; charset="iso-8859-1"')],
    ['Мир', served(declaration('windows-1251') + post('\xcc\xe8\xf0'), 'not a type')],
    ['東京', served(declaration('Shift_JIS') + post('\x93\x8c\x8b\x9e'), 'text/xml')],
    ['Genève', Buffer.from(`\ufeff${post('Genève')}`, 'utf16le')],
    [
      'Zürich',
      rss('<item><title>Zürich</title><description><![CDATA[<meta charset="koi8-r">]]></description></item>'),
    ],
  ];
  for (const [index, [keyword, page]] of cases.entries()) {
    await w.follow(`/${index}`, rss(), { keyword });
    w.pages[`/${index}`] = page;
  }
  t.same((await w.night('2027-01-05')).sort(), cases.map(([word]) => `Blog: ${word}`).sort());
});

t.test('each item is told once, whatever a feed does with its ids', async (t) => {
  const post = (n) => ({
    id: `${n}`,
    title: `Post ${n}`,
    link: `/p/${n}`,
    published: n + 1,
    summary: `On ${n}`,
  });
  const quirks = {
    'nothing odd': () => ({}),
    'no ids': () => ({ id: undefined }),
    'new ids on each build': ({ n, build }) => ({ id: `${n}-${build}` }),
    'one id for all': () => ({ id: 'latest' }),
    'ids by position': ({ position }) => ({ id: `${position}` }),
  };
  const habits = {
    'all fields': () => ({}),
    'titles and links alone': () => ({ published: Number.NaN, summary: '' }),
    'titles and dates alone': () => ({ link: undefined, summary: '' }),
    'one link for all': () => ({ link: '/' }),
    'one title for all': () => ({ title: 'Daily digest' }),
    'tracked links': ({ n, build }) => ({ link: `/p/${n}?build=${build}` }),
    'dates of the build': ({ build }) => ({ published: 100 + build }),
    'edited titles': ({ n, build }) => ({ title: `Post ${n}, draft ${build}` }),
  };
  for (const [quirk, ofIds] of Object.entries(quirks))
    for (const [habit, ofRest] of Object.entries(habits))
      for (const length of [1, 4]) {
        let seen = [];
        const told = [];
        // Every second build has a new post.
        for (let build = 0; build < 8; build++) {
          const items = Array.from({ length }, (_, position) => {
            const where = { n: 10 + (build >> 1) - position, build, position };
            return { n: where.n, ...post(where.n), ...ofIds(where), ...ofRest(where) };
          });
          const found = recognise(items, seen, 0);
          seen = found.seen;
          if (build > 0) told.push(...found.fresh.map(({ n }) => n));
        }
        t.same([told, seen.length], [[11, 12, 13], length + 3], `${quirk}, ${habit}, ${length} listed`);
      }
});

t.test('an item that replaces another is told once, and one that is only rebuilt never', async (t) => {
  const fixed = { id: 'latest', title: 'News', link: '/show', summary: 'Our show', published: Number.NaN };
  const topics = ['Cats', 'Volcano erupts', 'Tax law', 'Rain'];
  const rebuilt = (n) => ({ id: `${n}`, published: n + 1 });
  const posts = (n, summary) =>
    ['a', 'b'].map((name) => ({ ...rebuilt(n), id: name + n, title: name, link: `/${name}`, summary }));
  const told = (itemsOf, builds) => {
    let seen = [];
    return builds
      .map((build) => {
        const items = [itemsOf(build)].flat().map((fields) => ({ ...fixed, ...fields }));
        const found = recognise(items, seen, 0);
        seen = found.seen;
        return found.fresh.length;
      })
      .slice(1);
  };

  const editions = {
    'a bulletin': (n) => ({ ...rebuilt(n), enclosure: `/${n}.mp3` }),
    'a bulletin with one id': (n) => ({ published: n + 1, enclosure: `/${n}.mp3` }),
    'a numbered episode': (n) => ({ title: `Episode ${n}`, published: n + 1 }),
    'an undated episode': (n) => ({ title: `Episode ${n}` }),
    'a headline': (n) => ({ title: topics[n], summary: '' }),
    'a forecast': (n) => ({ ...rebuilt(n), summary: `High: ${n}°C` }),
    'a comic': (n) => ({ link: `/${n}`, published: n + 1 }),
  };
  for (const [name, itemsOf] of Object.entries(editions))
    t.same(told(itemsOf, [0, 1, 1, 2, 3, 3]), [1, 0, 1, 1, 0], name);

  const rebuilds = {
    'counted comments': (n) => posts(n, `${n * 7} comments`),
    'changing summaries': (n) => posts(n, topics[n]),
    'one item with counts': (n) => ({ ...rebuilt(n), summary: `Points: ${n}. ${n * 7} comments` }),
    'a count in the title': (n) => ({ title: `News (${n} replies)` }),
    'a signed enclosure': (n) => ({ ...rebuilt(n), enclosure: `/1.mp3?signature=${n}` }),
    'a moved enclosure': (n) => ({ enclosure: `/${n}/1.mp3` }),
  };
  for (const [name, itemsOf] of Object.entries(rebuilds))
    t.same(told(itemsOf, [0, 1, 2, 3]), [0, 0, 0], name);
});

t.test('a new enclosure is news in RSS, Atom and JSON', async (t) => {
  const formats = {
    '/rss': (id) =>
      rss(`<item><guid>${id}</guid><title>News</title><link>/</link><enclosure url="/${id}.mp3"/></item>`),
    '/atom': (id) =>
      `<feed xmlns="http://www.w3.org/2005/Atom"><title>A</title><entry><id>${id}</id><title>News</title><link rel="enclosure" href="/${id}.mp3"/></entry></feed>`,
    '/json': (id) =>
      JSON.stringify({
        version: 'https://jsonfeed.org/version/1.1',
        title: 'J',
        items: [{ id, title: 'News', attachments: [{ url: `/${id}.mp3`, mime_type: 'audio/mpeg' }] }],
      }),
  };
  const w = await makeWatcher(t);
  for (const [path, make] of Object.entries(formats)) {
    await w.follow(path, make('a'));
    w.pages[path] = make('b');
  }
  t.same(await w.night('2027-01-05'), [`Blog: News ${w.site.url}/`, 'A: News', 'J: News']);
  t.same(await w.night('2027-01-06'), []);
});

t.test('letters that are not in the declared encoding get a warning', async (t) => {
  const w = await makeWatcher(t);
  const page = Buffer.from(rss(item('München')), 'latin1');
  const warned = { warnings: [/^Blog: some letters cannot be read, so a keyword may be missed/] };
  t.match(await w.follow('/feed', page, { keyword: 'München' }), warned);
  t.match(await w.run('2027-01-05'), warned);
});

t.test('a feed that version 0.1.0 followed tells only what is new', async (t) => {
  const dated = (id, title, day) =>
    `<item><guid>${id}</guid><title>${title}</title><pubDate>${day} Jan 2027 09:00 GMT</pubDate></item>`;
  const unnamed = (title) => `<item><title>${title}</title></item>`;
  const latin1 = (text) => Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${text}`, 'latin1');
  const cases = [
    [['1', '2'], rss(item(3), item(2), item(1)), ['Blog: Post 3']],
    [['a1', 'b1'], rss(dated('c2', 'C', 5), dated('b2', 'B', 4), dated('a2', 'A', 3)), ['Blog: C']],
    [['a1', 'b1'], rss(item('b2'), item('a2')), []],
    [
      ['undefined K\ufffdln', 'undefined Bonn'],
      latin1(rss(...['Fürth', 'Köln', 'Bonn'].map(unnamed))),
      ['Blog: Fürth'],
    ],
  ];
  for (const [identities, page, news] of cases) {
    const w = await makeWatcher(t);
    await w.follow('/feed', rss());
    const seen = identities.map((identity) => hash('sha256', identity, 'base64url').slice(0, 11));
    await new Store(w.path).update(watchlist, ({ entries }) => ({ entries: [{ ...entries[0], seen }] }));
    w.pages['/feed'] = page;
    t.same([await w.night('2027-01-05'), await w.night('2027-01-06')], [news, []]);
  }
});

t.test('a short token, or a private folder, makes a URL a secret', async (t) => {
  const paths = [
    '/rss/k3x9a7bq',
    '/private/ada.xml',
    '/members/8841/feed',
    '/web3in2027/mp3.xml',
    '/private',
  ];
  t.same(
    paths.map((path) => isPrivateUrl(new URL(path, 'https://example.com'))),
    [true, true, true, false, false],
  );
});
