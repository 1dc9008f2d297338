import t from 'tap';
import { daysFrom } from '../../../skills/_kit/calendar/event.ts';
import { openGoogle } from '../../../skills/_kit/google/account.ts';
import { endpoint } from '../../../skills/_kit/google/endpoints.ts';
import { Secrets } from '../../../state/secrets.ts';
import { answerWith, serve } from '../../support/calendars.ts';
import {
  CALENDAR_SCOPE,
  googleEvent,
  googleTask,
  OWNER,
  refusal,
  serveGoogle,
} from '../../support/google.ts';
import { makeFolder } from '../../support/home.ts';

const TUESDAY = { day: daysFrom('2027-01-05', 'America/Chicago'), owner: [] };
const at = (title, hour, more) =>
  googleEvent(title, `2027-01-05T${hour}:00:00-06:00`, `2027-01-05T${hour}:30:00-06:00`, more);
const primary = (...events) => ({ id: OWNER, summary: 'Me', primary: true, events });
const shown = (summary, ...events) => ({ id: `#${summary}@group.example`, summary, selected: true, events });
const titles = (items) => items.map(({ title }) => title);
const names = (items) => items.map(({ name }) => name);
const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

async function setUp(t, content) {
  const google = await serveGoogle(t, content);
  const home = makeFolder(t, { 'secrets.env': google.secretsFile() });
  const open = (options) => openGoogle({ ...google.options, ...options }, new Secrets(home.path));
  const refreshes = () => google.requests.filter(({ path }) => path === '/token').length;
  return { google, home, open, refreshes };
}

t.test('an event keeps its times, place, series slot and zones', async (t) => {
  const flight = at('Flight', '09', {
    iCalUID: 'flight@example.com',
    location: 'ORD',
    status: 'tentative',
    transparency: 'transparent',
    start: { dateTime: '2027-01-05T09:00:00-06:00', timeZone: 'America/Chicago' },
    end: { dateTime: '2027-01-06T02:00:00+01:00', timeZone: 'Europe/Berlin' },
    originalStartTime: { dateTime: '2027-01-05T08:00:00-06:00' },
  });
  const bins = googleEvent(undefined, '2027-01-05', '2027-01-06', {
    originalStartTime: { date: '2027-01-04' },
  });
  const { open } = await setUp(t, { calendars: [primary(flight, bins)] });
  const [{ items: events }] = await open().calendars(TUESDAY);
  t.has(events[0], { title: '', allDay: true, busy: true, slot: Date.parse('2027-01-04T00:00Z') });
  t.strictSame(events[1], {
    uid: 'flight@example.com',
    title: 'Flight',
    place: 'ORD',
    allDay: false,
    start: Date.parse('2027-01-05T15:00Z'),
    end: Date.parse('2027-01-06T01:00Z'),
    busy: false,
    tentative: true,
    declined: false,
    slot: Date.parse('2027-01-05T14:00Z'),
    travel: { startZone: 'America/Chicago', endZone: 'Europe/Berlin', description: '' },
  });
});

t.test('a description is fetched only when wanted, and comes as plain text', async (t) => {
  const description = '<p>Vehicle: <b>Blue</b><br>Distance:&nbsp;40 km</p>';
  const { open } = await setUp(t, { calendars: [primary(at('Quarry', '09', { description }))] });
  const read = async (more) =>
    (await open().calendars({ ...TUESDAY, ...more }))[0].items[0].travel.description;
  t.equal(await read(), '');
  t.equal(await read({ withTravel: true }), '\nVehicle: Blue\nDistance: 40 km\n');
});

t.test('only the owner’s own answer declines an event, on any calendar', async (t) => {
  const guest = (email, responseStatus, self) => ({ attendees: [{ email, responseStatus, self }] });
  const { open } = await setUp(t, {
    calendars: [
      primary(
        at('I declined', '09', guest('alias@example.com', 'declined', true)),
        at('Sam declined', '10', guest('sam@example.com', 'declined')),
        at('Maybe', '11', guest(OWNER, 'tentative', true)),
      ),
      shown(
        'Sam',
        at('Sam declined', '10', guest('sam@example.com', 'declined', true)),
        at('I declined there', '12', guest(OWNER, 'declined')),
        at('Declined at work', '13', guest('Me@Work.example', 'declined')),
      ),
    ],
  });
  const events = (await open().calendars({ ...TUESDAY, owner: ['me@work.example'] })).flatMap(
    (one) => one.items,
  );
  t.same(titles(events.filter(({ declined }) => declined)), [
    'I declined',
    'I declined there',
    'Declined at work',
  ]);
  t.same(titles(events.filter(({ tentative }) => tentative)), ['Maybe']);
});

t.test('all-day events go by their dates, however far the owner is from the calendar’s zone', async (t) => {
  const days = [4, 5, 6].map((day) => googleEvent(`Day ${day}`, `2027-01-0${day}`, `2027-01-0${day + 1}`));
  const { google, open } = await setUp(t);
  const apart = ['Pacific/Kiritimati', 'Pacific/Pago_Pago'];
  for (const [timeZone, zone] of [apart, apart.toReversed()]) {
    google.calendars = [{ ...primary(...days), timeZone }];
    const [{ items: events }] = await open().calendars({ day: daysFrom('2027-01-05', zone), owner: [] });
    t.same(titles(events), ['Day 5'], zone);
  }
});

t.test('a malformed event costs no other, and cancellations and working places are dropped', async (t) => {
  const { google, open } = await setUp(t);
  const items = [
    at('Broken', '08', { iCalUID: 'broken', start: { dateTime: '2027-02-30T08:00:00Z' } }),
    null,
    { id: 'gone', status: 'cancelled' },
    at('Office', '09', { eventType: 'workingLocation' }),
    at('Dentist', '10', { eventType: 'notYetInvented' }),
  ];
  google.inject({ status: 200, body: { kind: 'calendar#events', items } }, { path: '/events' });
  const [{ items: events, faults }] = await open().calendars(TUESDAY);
  t.same(titles(events), ['Dentist']);
  t.same(faults, [
    { text: 'the event "Broken" was skipped: its start could not be read. Fix or delete it.', uid: 'broken' },
    { text: 'an event was skipped: its entry could not be read. Fix or delete it.', uid: undefined },
  ]);
});

t.test('every page is followed, empty ones too, with one refresh and only GETs', async (t) => {
  const { google, home, open, refreshes } = await setUp(t, {
    pageSize: 1,
    emptyPages: true,
    calendars: [primary(at('A', '09'), at('B', '10')), shown('Club', at('C', '11'))],
    taskLists: ['Home', 'Work'].map((id) => ({ id, title: id, tasks: [googleTask('D'), googleTask('E')] })),
  });
  const before = home.snapshot();
  const account = open();
  const [calendars, lists] = await Promise.all([account.calendars(TUESDAY), account.taskLists('UTC')]);
  t.same(titles(calendars.flatMap(({ items }) => items)), ['A', 'B', 'C']);
  t.same(titles(lists.flatMap(({ items }) => items)), ['D', 'E', 'D', 'E']);
  t.equal(refreshes(), 1);
  const methods = google.requests.filter(({ path }) => path !== '/token').map(({ method }) => method);
  t.same([...new Set(methods)], ['GET']);
  t.same(home.snapshot(), before, 'the access token is not stored');
});

t.test('a calendar that never ends is an error, not a part of one', async (t) => {
  const { google, open } = await setUp(t);
  const body = { kind: 'calendar#events', items: [at('Again', '09')], nextPageToken: 'more' };
  google.inject({ status: 200, body }, { path: '/events', times: 101 });
  const [{ items: events, error }] = await open().calendars(TUESDAY);
  t.same(events, []);
  t.equal(error.message, 'it is longer than the limit of 100 pages');
});

t.test('calendars are those shown in Google, or those named', async (t) => {
  const { open } = await setUp(t, {
    calendars: [
      primary(),
      { ...shown('Club'), summaryOverride: 'Chess' },
      { ...shown('Holidays'), selected: undefined },
      { ...shown('Old'), hidden: true },
      { ...shown('https://feeds.example/private/marked.ics'), id: 'feed' },
    ],
  });
  const read = (calendars) => open({ calendars }).calendars(TUESDAY);
  t.same(names(await read()), ['Me', 'Chess', 'feeds.example']);
  t.same(names(await read(['PRIMARY', 'me', 'club', '#holidays@GROUP.example', 'old'])), [
    'Me',
    'Chess',
    'Holidays',
    'Old',
  ]);
  const [typo, ...others] = await read(['Chest']);
  t.same(others, []);
  t.equal(typo.name, 'Chest');
  t.equal(
    typo.error.message,
    'nothing has that name. Correct google.calendars: the account has "Me", "Chess", "Holidays", "Old", "feeds.example"',
  );
});

t.test('a malformed entry in the list of calendars costs no other', async (t) => {
  const { open } = await setUp(t, { calendars: [{ id: 7 }, primary(at('Dentist', '09'))] });
  t.match(await open().calendars(TUESDAY), [
    { items: [{ title: 'Dentist' }] },
    { error: { message: /malformed/ } },
  ]);
});

t.test('events are looked up by UID over 400 days', async (t) => {
  const later = (uid) => googleEvent(uid, '2027-12-01T09:00:00Z', '2027-12-01T10:00:00Z', { iCalUID: uid });
  const uids = ['a+1@x', 'b', 'c', 'd', 'e'];
  const { open } = await setUp(t, { calendars: [primary(...uids.map(later), later('other'))] });
  const query = { day: daysFrom('2027-01-05', 'UTC', 400), owner: [], uids: [...uids, 'b', 'gone'] };
  t.same(titles((await open().calendars(query))[0].items), uids);
});

t.test('a task due at midnight UTC on the 5th is due on the 5th in Chicago', async (t) => {
  const tasks = [
    googleTask('Pay rent', { due: '2027-01-05T00:00:00.000Z' }),
    googleTask('Review\nthe draft', { assignmentInfo: {} }),
    googleTask('Done', { status: 'completed' }),
    googleTask(''),
    googleTask('Odd date', { due: 'soon' }),
    googleTask('Odd entry', { due: 5 }),
  ];
  const { open } = await setUp(t, { taskLists: [{ id: 'a', title: 'Home', tasks }] });
  t.strictSame((await open().taskLists('America/Chicago'))[0].items, [
    { title: 'Pay rent', done: false, due: '2027-01-05' },
    { title: 'Review the draft', done: false },
    { title: 'Odd date', done: false, fault: '"soon" is not a date.' },
    { title: 'Odd entry', done: false, fault: 'Its entry in Google Tasks could not be read.' },
  ]);
});

t.test('task lists are chosen by name or id, and an empty choice asks nothing of Google', async (t) => {
  const taskLists = ['Home', 'Work', 'Shop'].map((title, index) => ({ id: `id${index}`, title }));
  const { google, open } = await setUp(t, { taskLists });
  t.same(await open({ task_lists: [] }).taskLists('UTC'), []);
  t.same(await open({ calendars: [] }).calendars(TUESDAY), []);
  t.same(google.requests, []);
  const lists = await open({ task_lists: ['WORK', 'id2', 'Garden'] }).taskLists('UTC');
  t.same(names(lists), ['Work', 'Shop', 'Garden']);
  t.match(lists[2].error.message, 'google.task_lists: the account has "Home", "Work", "Shop"');
});

t.test('a 401 brings one more refresh, shared by every request, and no third', async (t) => {
  const { google, open, refreshes } = await setUp(t);
  const account = open();
  await account.calendars(TUESDAY);
  google.expireAccessTokens();
  await Promise.all([account.calendars(TUESDAY), account.taskLists('UTC')]);
  t.equal(refreshes(), 2);
  google.expireAccessTokens();
  await t.rejects(account.calendars(TUESDAY), { fault: 'access', message: /daybell connect google/ });
  t.equal(refreshes(), 2);
});

t.test('a lost grant names the command that mends it', async (t) => {
  const troubles = {
    'revoked or has expired': ({ google }) => google.revoke(),
    'not been granted': ({ home }) => home.write('secrets.env', ''),
    'Tasks was not allowed': ({ google }) => Object.assign(google, { scopes: [CALENDAR_SCOPE] }),
    'client secret was not accepted': ({ google }) => Object.assign(google, { clientSecret: 'another' }),
  };
  for (const [words, cause] of Object.entries(troubles)) {
    const world = await setUp(t);
    cause(world);
    const { fault, message } = await failureOf(world.open().taskLists('UTC'));
    t.equal(fault, 'access');
    t.match(message, new RegExp(`${words}.* Run \`daybell connect google\``));
  }
});

t.test('outages and rate limits are passing, and no error holds a secret or a URL', async (t) => {
  const { google, open } = await setUp(t);
  const faults = [
    { status: 503, body: { error: google.refreshToken } },
    refusal(429, 'rateLimitExceeded'),
    { status: 200, body: '<html>Sign in to the hotel network</html>' },
    { status: 200, body: { access_token: 'marked' } },
    'cut',
  ];
  for (const path of ['/token', '/calendarList', '/events'])
    for (const fault of faults) {
      google.inject(fault, { path });
      const error = await failureOf(open().calendars(TUESDAY));
      t.equal(error.fault, 'passing', `${path}: ${error.message}`);
      t.notMatch(error.message, /marked|127\.0|\.$/);
    }
  google.inject(refusal(403, 'userRateLimitExceeded', { 'retry-after': '7' }), { path: '/events' });
  await t.rejects(open().calendars(TUESDAY), { fault: 'passing', retryAfter: 7000 });
});

t.test('one failing calendar costs no other, but a disabled API is one problem', async (t) => {
  const { google, open } = await setUp(t, { calendars: [primary(at('Dentist', '09')), shown('Club')] });
  const cases = [
    [refusal(403, 'forbidden'), 'refused'],
    [refusal(500, 'backendError'), 'passing'],
    ['hang', 'passing'],
  ];
  for (const [reply, fault] of cases) {
    google.inject(reply, { path: 'Club' });
    t.match(await open().calendars(TUESDAY), [
      { items: [{ title: 'Dentist' }] },
      { name: 'Club', error: { fault } },
    ]);
  }
  google.inject(refusal(403, 'accessNotConfigured'), { path: 'Club' });
  await t.rejects(open().calendars(TUESDAY), { fault: 'access', message: /Calendar API is off/ });
});

t.test('credentials do not follow a redirect to another origin', async (t) => {
  const { google, open } = await setUp(t);
  const elsewhere = await serve(t, answerWith(404));
  for (const [path, fault] of Object.entries({ '/token': 'passing', '/calendarList': 'refused' })) {
    google.inject({ status: 307, headers: { location: elsewhere.url } }, { path });
    await t.rejects(open().calendars(TUESDAY), { fault });
  }
  t.same(
    elsewhere.requests.map(({ headers }) => headers.authorization),
    [undefined],
  );
});

t.test('base_url replaces each origin, and plain http is for loopback only', async (t) => {
  t.equal(endpoint({}, 'token'), 'https://oauth2.googleapis.com/token');
  t.equal(endpoint({ base_url: 'https://proxy.example' }, 'Tasks'), 'https://proxy.example/tasks/v1');
  t.throws(() => endpoint({ base_url: 'http://proxy.example' }, 'token'), { message: /unencrypted/ });
});
