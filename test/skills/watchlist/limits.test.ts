import { existsSync } from 'node:fs';
import t from 'tap';
import { openTvmaze } from '../../../skills/check-watchlist/tvmaze.ts';
import { answerWith } from '../../support/calendars.ts';
import { run } from '../../support/commands.ts';
import { DAYBELL, startNode, until } from '../../support/processes.ts';
import { item, makeWatcher, rss, season, show } from '../../support/watchlist.ts';
import { skillsWith } from '../../support/world.ts';

/** Shows that all premiere on 6 January. The last was checked longest ago. */
async function watching(t, amount, options) {
  const shows = Array.from({ length: amount }, (_, index) =>
    show(index + 1, `Show${index + 1}`, [season(1, '2027-01-06')]),
  );
  const w = await makeWatcher(t, shows, options);
  for (const { id } of shows) await w.add('', { id: `${id}` }, `2027-01-04T12:${59 - id}Z`);
  w.site.requests.length = 0;
  return { ...w, asked: () => w.site.requests.splice(0).map(({ url }) => Number(/\d+/.exec(url))) };
}

t.test('with no entry it is idle, and by hand says what to do without a request', async (t) => {
  const w = await makeWatcher(t);
  await w.do(run, { skill: 'nightly-housekeeping' }, '2027-01-04T23:00Z');
  t.same(w.activity('check-watchlist'), []);
  t.match((await w.run('2027-01-05')).text(), /daybell watchlist add/);
  t.same(w.site.requests, []);
});

t.test('with an entry the night runs it, and the brief has its news', async (t) => {
  const w = await watching(t, 1);
  await w.do(run, { skill: 'nightly-housekeeping' }, '2027-01-06T23:00Z');
  t.match(
    (await w.do(run, { skill: 'morning-brief' }, '2027-01-07T08:00Z')).text(),
    /Watchlist\n.*Show1 is out/,
  );
});

t.test('a dry run changes nothing', async (t) => {
  const w = await watching(t, 1);
  const before = w.snapshot();
  t.match((await w.ask(run, { skill: 'check-watchlist' }, '2027-01-06T23:00Z')).text(), /Show1 is out/);
  t.same(w.snapshot(), before);
});

t.test('requests are half a second apart, except on loopback', async (t) => {
  const w = await watching(t, 1);
  t.equal(openTvmaze(w.site.url).spacing, 0);
  const tvmaze = openTvmaze(w.site.url, openTvmaze().spacing);
  const times = [];
  w.pages['/search/shows'] = (_, response) => response.end('[]', () => times.push(performance.now()));
  for (const title of ['a', 'b', 'c']) await tvmaze.search(title);
  t.ok(times[1] - times[0] >= 490 && times[2] - times[1] >= 490);
});

t.test('a 429 is waited out; one that lasts ends the night’s requests', async (t) => {
  const w = await watching(t, 2);
  w.pages['/shows/2'] = answerWith(429, '', { 'retry-after': '3600' });
  await t.rejects(w.run('2027-01-06'), /limiting requests/);
  t.same(w.asked(), [2]);
  w.pages['/shows/2'] = answerWith(429, '', { 'retry-after': '0' });
  await t.rejects(w.run('2027-01-06'), /limiting requests/);
  t.same(w.asked(), [2, 2, 2]);

  w.pages['/shows/2'] = (_, response) => {
    delete w.pages['/shows/2'];
    response.writeHead(429, { 'retry-after': '1' }).end();
  };
  const started = performance.now();
  t.equal((await w.night('2027-01-06')).length, 2);
  t.ok(performance.now() - started >= 990);
});

t.test('a failed lookup leaves no stamp, and a server that is down is left alone', async (t) => {
  const w = await watching(t, 7);
  const before = await w.list();
  const { answer } = w.site;
  w.site.answer = answerWith(503);
  await t.rejects(w.run('2027-01-06'), /Could not check Show7 \(the server answered 503\).* and 2 more/);
  t.same(w.asked(), [7, 1, 2, 3, 4]);
  t.same(await w.list(), before);
  w.site.answer = answer;
  Object.assign(w.pages, { '/shows/7': answerWith(404), '/shows/6': 'nonsense' });
  await t.rejects(w.run('2027-01-06'), /no show 7.*not what TVmaze sends/);
  t.equal((await w.told()).length, 5);
});

t.test('shows that always fail do not keep the others from their turn', async (t) => {
  const w = await watching(t, 7);
  for (const id of [3, 4, 5, 6, 7]) w.pages[`/shows/${id}`] = answerWith(500);
  await t.rejects(w.run('2027-01-06'), /Could not check Show7/);
  t.match(await w.told(), [/Show1 is out/, /Show2 is out/]);
});

t.test('removing an entry takes back its line from the next brief', async (t) => {
  const w = await watching(t, 2);
  await w.run('2027-01-06');
  await w.remove('Show2');
  t.match(await w.told(), { length: 1, 0: /Show1 is out/ });
});

t.test('out of time, it stops, and the next run starts with the rest', async (t) => {
  const slow = (context, run) =>
    run({ ...context, clock: () => context.now + w.site.requests.length * 50_000 });
  const w = await watching(t, 3, { skills: skillsWith('check-watchlist', slow) });
  t.match(await w.run('2027-01-05'), { json: { data: { checked: 2, left: 1 } }, warnings: [/1 entry left/] });
  t.same(w.asked(), [3, 2]);
  await w.run('2027-01-06');
  t.equal(w.asked()[0], 1);
});

t.test('a run that is ended during a stalled fetch keeps what it had found', async (t) => {
  const w = await watching(t, 2);
  w.pages['/shows/1'] = () => {};
  const { child, ended } = startNode(t, [
    DAYBELL,
    'run',
    'check-watchlist',
    '--home',
    w.path,
    '--now',
    '2027-01-06T23:00Z',
  ]);
  await until('the first show is saved', () => w.read('state/watchlist.json').includes('"released"'));
  child.kill('SIGTERM');
  await ended;
  t.match(await w.told(), [/Show2/]);
  delete w.pages['/shows/1'];
  t.same(await w.night('2027-01-07'), ['Show1 is out on Netflix. https://www.tvmaze.com/shows/1']);
});

t.test('what the owner removes or adds during a run stands', async (t) => {
  const w = await watching(t, 1);
  await w.follow('/feed', rss());
  w.pages['/feed'] = async (_, response) => {
    await w.remove('Blog');
    await w.add('Show1', { platform: 'Hulu' });
    response.end(rss(item(1)));
  };
  await w.run('2027-01-05');
  t.match(await w.list(), { length: 1, 0: { platform: 'Hulu' } });
  t.notOk(existsSync(w.file('state/morning-brief-pending.json')));
});
