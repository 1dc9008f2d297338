import t from 'tap';
import { openCaldav } from '../../../skills/_kit/caldav/account.ts';
import { refusalOf } from '../../../skills/_kit/caldav/hosts.ts';
import { daysFrom } from '../../../skills/_kit/calendar/event.ts';
import { ServiceError } from '../../../skills/_kit/service-error.ts';
import { Secrets } from '../../../state/secrets.ts';
import { answerWith, calendar, event, hangUp, serve } from '../../support/calendars.ts';
import { makeFolder } from '../../support/home.ts';
import { needs, startRadicale } from '../../support/radicale.ts';

const PASSWORD = 'correct-horse';
const MONDAY = { day: daysFrom('2027-01-04', 'Europe/Berlin'), owner: [] };

function open(t, url, { password = PASSWORD, ...options } = {}) {
  const home = makeFolder(t, { 'secrets.env': `DAYBELL_WORK_PASSWORD='${password}'\n` });
  const account = { url, username: 'ada@example.com', secret: 'DAYBELL_WORK_PASSWORD', ...options };
  return openCaldav(account, new Secrets(home.path));
}

const titles = (calendars) =>
  Object.fromEntries(calendars.map(({ name, items }) => [name, items.map(({ title }) => title)]));
const meeting = (title, ...lines) => calendar(event(title, 'DTSTART:20270104T090000Z', ...lines));
const todo = (title, ...lines) =>
  calendar('BEGIN:VTODO', `UID:${title}`, `SUMMARY:${title}`, ...lines, 'END:VTODO');

async function fails(t, promise, fault, message) {
  const error = await promise.catch((error) => error);
  t.ok(error instanceof ServiceError, `${message} is a ServiceError`);
  t.equal(error.fault, fault);
  t.match(error.message, message);
  t.notMatch(error.message, new RegExp(`\\.$|://\\w|${PASSWORD}`), 'no full stop, URL or password');
  return error;
}

t.test('with Radicale', needs('radicale'), async (t) => {
  const radicale = await startRadicale(t, { password: PASSWORD });
  await fails(t, open(t, radicale.url).calendars(MONDAY), 'refused', /has no calendars/);

  const work = await radicale.addCalendar('Work & Café', ['VEVENT']);
  const year = await radicale.addCalendar('2027', ['VEVENT']);
  const chores = await radicale.addCalendar('Chores', ['VTODO']);
  await work.put('review', meeting('Review <Q1> & café', 'DESCRIPTION:Distance: 40 km'));
  await work.put('later', calendar(event('Later', 'DTSTART:20270105T090000Z')));
  const all = { 2027: [], 'Work & Café': ['Review <Q1> & café'] };

  await t.test('the root, the principal and one calendar each lead to the events', async (t) => {
    for (const url of [radicale.url, radicale.principalUrl, `${radicale.url}.well-known/caldav`])
      t.strictSame(titles(await open(t, url).calendars(MONDAY)), all);
    for (const url of [work.url, work.url.slice(0, -1)])
      t.strictSame(titles(await open(t, url).calendars(MONDAY)), { 'Work & Café': all['Work & Café'] });
  });

  await t.test('a description is handed over when wanted', async (t) => {
    const [{ items: events }] = await open(t, work.url).calendars({ ...MONDAY, withTravel: true });
    t.equal(events[0].travel.description, 'Distance: 40 km');
  });

  await t.test('calendars are chosen by name in any case, and a wrong name lists the choices', async (t) => {
    const account = open(t, radicale.url, { calendars: ['WORK & CAFÉ', 'chores', 'Hoem'] });
    const found = await account.calendars(MONDAY);
    t.strictSame(titles(found), { 'Work & Café': all['Work & Café'], Hoem: [] });
    t.equal(found[0].error, undefined);
    t.match(found[1].error.message, /the account has "2027", "Chores", "Work & Café"$/);
    t.match(await account.taskLists('UTC'), [
      { name: 'Chores' },
      { name: 'Hoem', error: { fault: 'refused' } },
    ]);
  });

  await t.test('a moved occurrence, a declined invitation and a deletion are all seen', async (t) => {
    const berlin = (name, stamp) => `${name};TZID=Europe/Berlin:${stamp}`;
    await year.put(
      'weekly',
      calendar(
        event('Weekly', 'UID:w', berlin('DTSTART', '20260706T090000'), 'RRULE:FREQ=WEEKLY'),
        event(
          'Moved',
          'UID:w',
          berlin('RECURRENCE-ID', '20270104T090000'),
          berlin('DTSTART', '20270104T140000'),
        ),
      ),
    );
    await year.put('party', meeting('Party', 'ATTENDEE;PARTSTAT=DECLINED:mailto:Ada@example.com'));
    const account = open(t, year.url);
    t.match((await account.calendars(MONDAY))[0].items, [
      { title: 'Party', declined: true },
      { title: 'Moved', start: Date.parse('2027-01-04T13:00Z') },
    ]);
    await year.delete('party');
    t.strictSame(titles(await account.calendars(MONDAY)), { 2027: ['Moved'] });
    await year.delete('weekly');
  });

  await t.test('times in no zone are found at both ends of the day, far from UTC', async (t) => {
    await year.put('early', calendar(event('Early', 'DTSTART:20270104T001500')));
    await year.put('late', calendar(event('Late', 'DTSTART:20270104T234500')));
    await year.put('holiday', calendar(event('Holiday', 'DTSTART;VALUE=DATE:20270104')));
    for (const zone of ['Pacific/Kiritimati', 'Pacific/Pago_Pago']) {
      const found = await open(t, year.url).calendars({ day: daysFrom('2027-01-04', zone), owner: [] });
      t.strictSame(titles(found), { 2027: ['Holiday', 'Early', 'Late'] });
    }
  });

  await t.test('to-dos have their dates where the owner is, their priority and their state', async (t) => {
    const cases = {
      date: [['DUE;VALUE=DATE:20270105', 'PRIORITY:4'], { due: '2027-01-05', priority: 'A' }],
      instant: [['DUE:20270105T030000Z', 'PRIORITY:5'], { due: '2027-01-04', priority: 'B' }],
      zoned: [['DUE;TZID=Asia/Tokyo:20270105T090000', 'PRIORITY:6'], { due: '2027-01-04', priority: 'C' }],
      floating: [['DUE:20270105T003000', 'PRIORITY:0'], { due: '2027-01-05' }],
      alarmed: [['BEGIN:VALARM', 'ACTION:EMAIL', 'SUMMARY:Alarm', 'TRIGGER:-PT5M', 'END:VALARM'], {}],
      completed: [['STATUS:COMPLETED', 'COMPLETED:20270104T020000Z'], { done: true, doneOn: '2027-01-03' }],
      stamped: [['COMPLETED:20270104T200000Z'], { done: true, doneOn: '2027-01-04' }],
      cancelled: [
        ['STATUS:CANCELLED', 'LAST-MODIFIED:20270102T200000Z'],
        { done: true, doneOn: '2027-01-02' },
      ],
      reopened: [['STATUS:NEEDS-ACTION', 'COMPLETED:20270104T020000Z'], {}],
    };
    for (const [title, [lines]] of Object.entries(cases)) await chores.put(title, todo(title, ...lines));
    const lists = await open(t, radicale.url).taskLists('America/Los_Angeles');
    t.strictSame(
      lists.map(({ name, items }) => [name, items.length]),
      [['Chores', 9]],
    );
    for (const task of JSON.parse(JSON.stringify(lists[0].items)))
      t.strictSame(task, { title: task.title, done: false, ...cases[task.title][1] });
  });

  await t.test('iCloud’s placeholders are left out, and to-dos that resemble them stay', async (t) => {
    const link = 'DESCRIPTION:https://support.apple.com/HT210220';
    const lists = {
      English: [
        ['Where are my reminders?'],
        ['The creator of this list has upgraded these reminders.'],
        ['Where are my reminders for the vet?'],
      ],
      'Rappels ⚠️': [['Où sont mes rappels ?', link]],
      Familia: [['¿Dónde están mis recordatorios?', link], ['Se han actualizado', link], ['Pan']],
      Reading: [
        ['Read about the upgrade', link],
        ['Where are my reminders?', 'DUE;VALUE=DATE:20270105'],
      ],
    };
    const found = [];
    for (const [name, todos] of Object.entries(lists)) {
      const list = await radicale.addCalendar(name, ['VTODO']);
      for (const [index, lines] of todos.entries()) await list.put(`item-${index}`, todo(...lines));
      const [{ items: tasks }] = await open(t, list.url).taskLists('UTC');
      found.push(tasks.map(({ title }) => title).sort());
    }
    t.strictSame(found, [
      ['Where are my reminders for the vet?'],
      [],
      ['Pan'],
      ['Read about the upgrade', 'Where are my reminders?'],
    ]);
  });

  await t.test('a wrong password, a wrong calendar and a stopped server are errors', async (t) => {
    const remedy = /401.*`daybell secret set DAYBELL_WORK_PASSWORD`.*app-specific/;
    await fails(t, open(t, radicale.url, { password: 'wrong' }).calendars(MONDAY), 'access', remedy);
    await fails(t, open(t, work.url, { password: 'wrong' }).taskLists('UTC'), 'access', remedy);
    await fails(t, open(t, radicale.url, { password: '' }).calendars(MONDAY), 'access', /is not set/);
    await fails(t, open(t, `${radicale.principalUrl}typo/`).calendars(MONDAY), 'refused', /404. Check `url`/);
    await radicale.stop();
    await fails(t, open(t, radicale.url).calendars(MONDAY), 'passing', /connection failed/);
  });
});

const XML = { 'content-type': 'application/xml' };
const multistatus = (...responses) =>
  `<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">${responses.join('')}</multistatus>`;
const listing = (...responses) => answerWith(207, multistatus(...responses), XML);
const found = (href, props) =>
  `<response><href>${href}</href><propstat><prop>${props}</prop><status>HTTP/1.1 200 OK</status></propstat></response>`;
const failed = (href, status) =>
  `<response><href>${href}</href><status>HTTP/1.1 ${status} No</status></response>`;
const collection = (href) => found(href, '<resourcetype><collection/><c:calendar/></resourcetype>');
const object = (href, ics) => found(href, `<c:calendar-data><![CDATA[${ics}]]></c:calendar-data>`);
const principal = (home) =>
  listing(found('/me/', `<c:calendar-home-set><href>${home}</href></c:calendar-home-set>`));
const redirect = (location) => answerWith(301, '', { location });

/** An account with the calendars "a" and "b", whose root is not CalDAV. `changes` replace its answers. */
function standIn(t, changes = {}) {
  const routes = {
    '/.well-known/caldav': redirect('/dav/'),
    '/dav/': listing(found('/dav/', '<current-user-principal><href>/me/</href></current-user-principal>')),
    '/me/': principal('/home/'),
    '/home/': listing(found('/home/', ''), collection('/home/a/'), collection('/home/b/')),
    '/home/a/': listing(found('/home/a/', ''), object('/home/a/1.ics', meeting('One'))),
    '/home/b/': listing(),
    ...changes,
  };
  return serve(t, (request, response) => (routes[request.url] ?? answerWith(405))(request, response));
}

t.test('a root that is a web page leads on through .well-known, and nothing is written', async (t) => {
  const site = await standIn(t, { '/': answerWith(200, '<html>Sign in</html>') });
  const { answer } = site;
  const methods = new Set();
  site.answer = (request, response) => {
    methods.add(request.method);
    answer(request, response);
  };
  t.strictSame(titles(await open(t, site.url).calendars(MONDAY)), { a: ['One'], b: [] });
  t.strictSame([...methods], ['PROPFIND', 'REPORT']);
});

t.test('a failure at any step is an error, and never an empty calendar', async (t) => {
  const failures = [
    [answerWith(401), 'access', /secret set DAYBELL_WORK_PASSWORD/],
    [answerWith(403), 'access', /app-specific password/],
    [answerWith(503, PASSWORD), 'passing', /503/],
    [answerWith(429), 'passing', /429/],
    [hangUp, 'passing', /connection failed/],
    [answerWith(200, '<html>Sign in</html>'), 'passing', /is a web page/],
    [answerWith(204), 'refused', /not answer as a CalDAV server/],
    [answerWith(207, '', XML), 'passing', /stops early/],
    [answerWith(207, '<multistatus xmlns="DAV:">', XML), 'passing', /stops early/],
    [answerWith(207, multistatus('<a></b>&'), XML), 'passing', /not valid WebDAV/],
    [listing('<response/>'), 'passing', /not valid WebDAV/],
    [(request, response) => listing(failed(request.url, 507))(request, response), 'passing', /507/],
    [(request, response) => redirect(request.url)(request, response), 'refused', /redirects more than/],
  ];
  for (const [answer, fault, message] of failures) {
    for (const paths of [['/dav/'], ['/me/'], ['/home/'], ['/home/a/', '/home/b/']]) {
      const site = await standIn(t, Object.fromEntries(paths.map((path) => [path, answer])));
      await fails(t, open(t, `${site.url}/dav/`).calendars(MONDAY), fault, message);
    }
  }
});

t.test('a calendar that fails costs no other, and keeps the wait that it asked for', async (t) => {
  const site = await standIn(t, {
    '/home/': listing(collection('/home/a/'), failed('/home/b/', 500), found('/home/c/', '')),
    '/home/b/': answerWith(429, '', { 'retry-after': '30' }),
    '/home/c/': answerWith(207, Buffer.alloc(17 * 1024 * 1024), XML),
  });
  const calendars = await open(t, site.url).calendars(MONDAY);
  t.strictSame(titles(calendars), { a: ['One'], b: [], c: [] });
  t.match(calendars[1].error, { fault: 'passing', retryAfter: 30_000 });
  t.match(calendars[2].error.message, /larger than the limit of 16 MiB/);
});

t.test('an object that cannot be read costs no other, and is named', async (t) => {
  const broken = [object('junk.ics', 'junk'), failed('locked.ics', 500), failed('deleted.ics', 404)];
  const site = await standIn(t, {
    '/home/a/': listing(
      ...broken,
      object('bad.ics', calendar(event('Bad', 'DTSTART:soon'))),
      object('good.ics', meeting('Good')),
    ),
    '/home/b/': listing(
      ...broken,
      object('bad.ics', todo('Bad', 'DUE:soon')),
      object('good.ics', todo('Good')),
    ),
  });
  const [{ items: events, faults }] = await open(t, site.url, { calendars: ['a'] }).calendars(MONDAY);
  t.match(events, { length: 1, 0: { title: 'Good' } });
  t.strictSame(
    faults.map(({ text }) => text.split(' was skipped')[0]),
    ['the item "junk.ics"', 'the item "locked.ics"', 'the event "Bad"'],
  );
  const [{ items: tasks }] = await open(t, site.url, { calendars: ['b'] }).taskLists('UTC');
  t.strictSame(
    tasks.map(({ title, fault }) => [title, Boolean(fault)]),
    [
      ['junk.ics', true],
      ['locked.ics', true],
      ['Bad', true],
      ['Good', false],
    ],
  );
});

t.test('neither a redirect nor an href takes the password to another host', async (t) => {
  const other = await standIn(t);
  const named = new RegExp(`another host, ${new URL(other.url).host},.*put it in \`url\``);
  for (const changes of [
    { '/': redirect(`${other.url}/dav/`), '/.well-known/caldav': answerWith(404) },
    { '/.well-known/caldav': redirect(`${other.url}/dav/`) },
    { '/me/': principal(`${other.url}/home/`) },
    { '/home/': listing(collection(`${other.url}/home/a/`)) },
    { '/home/': listing(collection('/home/a/')), '/home/a/': redirect(`${other.url}/home/a/`) },
  ]) {
    const site = await standIn(t, changes);
    await fails(t, open(t, site.url).calendars(MONDAY), 'refused', named);
  }
  t.strictSame(other.requests, []);
});

t.test(
  'the password stays on its host and on https, apart from loopback and iCloud’s partitions',
  async (t) => {
    const refusal = (from, to = from) => refusalOf(new URL(from), new URL(to));
    const icloud = 'https://caldav.icloud.com/';
    t.equal(refusal('https://dav.example/', 'https://DAV.example:443/home/'), undefined);
    t.equal(refusal('http://localhost:5232/'), undefined);
    t.equal(refusal('http://[::1]:5232/'), undefined);
    t.equal(refusal(icloud, 'https://p42-caldav.icloud.com:443/1/calendars/'), undefined);

    t.match(refusal('http://dav.example/'), /over plain http/);
    t.match(refusal('https://dav.example/', 'http://dav.example/'), /not https/);
    t.match(refusal('https://dav.example/', 'https://p42-caldav.icloud.com/'), /another host/);
    for (const target of [
      'http://p42-caldav.icloud.com/',
      'https://p42-caldav.icloud.com:8443/',
      'https://p42-caldav.icloud.com.example/',
      'https://xp42-caldav.icloud.com/',
      'https://www.icloud.com/',
    ])
      t.match(refusal(icloud, target), /another host/, target);
  },
);
