import t from 'tap';
import { addDays } from '../../../rules/time.ts';
import { parseExpected } from '../../../skills/check-watchlist/expected.ts';
import { isListedOn } from '../../../skills/check-watchlist/release.ts';
import { makeWatcher, season, show } from '../../support/watchlist.ts';

const LINK = 'https://www.tvmaze.com/shows/1';
const episode = (number, airdate, more = {}) => ({
  season: 1,
  number,
  name: '',
  airdate,
  airtime: '',
  airstamp: `${airdate}T12:00:00+00:00`,
  ...more,
});

t.test('a season is told once, on its day, and then costs no request', async (t) => {
  const w = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2025-01-01'), season(2, '2027-01-10')])]);
  await w.add('ferry season 2', { platform: 'netflix' });
  t.same(await w.night('2027-01-09'), []);
  t.same(await w.night('2027-01-10T08:00Z'), [`Ferry season 2 is out on Netflix. ${LINK}`]);
  w.site.requests.length = 0;
  t.same(await w.night('2027-03-11'), []);
  t.same(w.site.requests, []);
});

t.test('removing a season takes its waiting news out of the brief, and leaves the show’s', async (t) => {
  const w = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2027-01-10')])]);
  await w.add('Ferry');
  await w.add('Ferry season 1');
  await w.run('2027-01-10');
  await w.remove('1s1');
  t.same(await w.told(), [`Ferry is out on Netflix. ${LINK}`]);
});

t.test('a foreign premiere is no release, and is reported once as unknown', async (t) => {
  const ferry = show(1, 'Ferry', [season(1, '2027-01-05', 'BBC iPlayer')]);
  const w = await makeWatcher(t, [ferry]);
  t.match((await w.add('Ferry', { platform: 'Netflix', expected: '2027-01-05' })).warnings, [/BBC iPlayer/]);
  const nights = [];
  for (const day of [5, 6, 7, 8]) nights.push(await w.night(`2027-01-0${day}`));
  const unknown = `Ferry began on BBC iPlayer in January 2027, but TVmaze cannot tell if it has reached Netflix. ${LINK}`;
  t.same(nights, [[], [], [unknown], []]);
  ferry.seasons.push(season(2, '2027-01-09', 'Netflix'));
  t.same(await w.night('2027-01-09'), [`Ferry is out on Netflix. ${LINK}`]);
});

t.test('a premiere waits for its airtime, though the date has come where the owner is', async (t) => {
  const nextepisode = episode(1, '2027-01-10', { airtime: '21:00', airstamp: '2027-01-11T02:00:00+00:00' });
  const w = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2027-01-10')], { nextepisode })]);
  await w.add('Ferry');
  t.same(await w.night('2027-01-11T01:00Z'), []);
  t.match(await w.night('2027-01-11T03:00Z'), [/is out/]);
});

t.test('a cancellation is silent', async (t) => {
  const ferry = show(1, 'Ferry', [season(1, '2025-01-01')]);
  const w = await makeWatcher(t, [ferry]);
  await w.add('Ferry 2');
  ferry.status = 'Ended';
  t.same(await w.night('2027-02-04'), []);
  t.match(await w.list(), [{ verdict: 'cancelled' }]);
});

t.test('the vaguer the date, the rarer the check; a year alone is not checked nightly', async (t) => {
  const expected = ['2027-02-01', 'Feb 2027', '2027-Q1', '2027', 'some day', '2028'];
  const w = await makeWatcher(
    t,
    expected.map((_, index) => show(index + 1, `Show${index}`)),
  );
  for (const [index, when] of expected.entries()) await w.add('', { id: `${index + 1}`, expected: when });
  const days = expected.map(() => []);
  for (let day = 1; day <= 31; day++) {
    w.site.requests.length = 0;
    await w.run(addDays('2027-01-04', day));
    for (const { url } of w.site.requests) days[/\d/.exec(url)[0] - 1].push(day);
  }
  t.same(days, [[21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31], [21, 28], [14, 28], [30], [30], []]);
});

t.test('a clock that jumped ahead puts off no check', async (t) => {
  const ferry = show(1, 'Ferry');
  const w = await makeWatcher(t, [ferry]);
  await w.add('Ferry');
  await w.run('2028-01-05');
  ferry.seasons = [season(1, '2027-01-05')];
  t.match(await w.night('2027-01-06'), [/is out/]);
});

t.test('episodes are told once each, without the past, and many make one line', async (t) => {
  const episodes = [episode(2, '2027-01-03'), episode(3, '2027-01-06', { name: 'Fog\nbank' })];
  const w = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2026-06-01')], { episodes })], {
    zone: 'America/Chicago',
  });
  await w.add('Ferry', { episodes: true });
  episodes.unshift(episode(1, '2026-06-01'), { season: 'one' }, episode(null, '2027-01-05'), episode(99, ''));
  const quiet = await w.run('2027-01-05');
  t.match(quiet, { json: { data: { skipped: 2 } }, warnings: ['Ferry: skipped 2 malformed items.'] });
  t.same(await w.told(), []);
  t.same(
    await w.night('2027-01-06T07:00Z'),
    [`Ferry S1E3 "Fog bank" is out. ${LINK}`],
    'before the placeholder',
  );
  const dropped = episodes.pop();
  await w.run('2027-01-07');
  episodes.push(dropped, ...[4, 5, 6, 7].map((number) => episode(number, '2027-01-08')));
  t.same(await w.night('2027-01-08'), [`Ferry: 4 new episodes, up to S1E7. ${LINK}`]);
});

t.test('an episode is told once when both its season and its show are followed', async (t) => {
  const episodes = [episode(2, '2027-01-06')];
  const w = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2026-06-01')], { episodes })]);
  for (const title of ['Ferry', 'Ferry season 1']) await w.add(title, { episodes: true });
  t.same(await w.night('2027-01-07'), [`Ferry S1E2 is out. ${LINK}`]);
});

t.test('a season that comes out whole is one line', async (t) => {
  const episodes = [1, 2].map((number) => episode(number, '2027-01-06'));
  const w = await makeWatcher(t, [show(1, 'Ferry', [season(1, '2027-01-06')], { episodes })]);
  await w.add('Ferry', { episodes: true });
  t.same(await w.night('2027-01-06'), [`Ferry is out on Netflix. ${LINK}`]);
  t.same(await w.night('2027-01-07'), []);
});

t.test('expected dates and platforms, as people type them', async (t) => {
  const read = (typed) => Object.values(parseExpected(typed, '2027-01-04')).slice(1);
  for (const typed of ['2027-03', '2027/3', '03/2027', 'March 2027', 'mar. 2027', '2027 March'])
    t.same(read(typed), ['2027-03-01', 'month'], typed);
  for (const typed of ['2027-Q3', 'q3 2027', '2027Q3']) t.same(read(typed), ['2027-07-01', 'quarter'], typed);
  t.same(read('5 March 2027'), ['2027-03-05', 'day']);
  t.same(read('late 2027'), [null, 'year']);
  for (const typed of ['01/02/2027', '2027-02-30', '2027-13', 'Q5 2027']) t.throws(() => read(typed), typed);
  t.ok(isListedOn('apple tv+', ['Apple TV']) && isListedOn('Disney Plus', ['Disney+']));
  t.notOk(isListedOn('AMC+', ['AMC']));
});
