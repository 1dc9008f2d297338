import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { joinDays, readSources } from '../../../skills/_kit/calendar/agenda.ts';
import { daysFrom } from '../../../skills/_kit/calendar/event.ts';
import { request } from '../../../skills/_kit/http.ts';
import { Secrets } from '../../../state/secrets.ts';
import { answerWith, calendar, event, hangUp, serve } from '../../support/calendars.ts';
import { makeFolder } from '../../support/home.ts';

const NOW = Date.parse('2027-01-04T08:00Z');
const at = (title, hour, ...more) => event(title, `DTSTART:20270104T${hour}0000Z`, ...more);

async function read(home, sources, now = NOW) {
  const found = joinDays(
    await readSources(sources, {
      secrets: new Secrets(home.path),
      home: home.path,
      day: daysFrom('2027-01-04', 'UTC'),
      now,
      owner: [],
    }),
  );
  return { ...found, titles: found.events.map(({ title }) => title) };
}

t.test('a folder is read whole, and an event in two calendars is shown once', async (t) => {
  const home = makeFolder(t, {
    'calendars/home.ICS': calendar(
      at('Dentist', '09'),
      at('Review', '11', 'UID:shared-review@example.com'),
      at('Twin', '13'),
      at('Twin', '13'),
      at('A', '14', 'UID:1'),
    ),
    'calendars/work/team.ics': calendar(
      at('dentist', '09', 'LOCATION:Elm Street'),
      at('Review (team)', '11', 'UID:shared-review@example.com'),
      at('B', '14', 'UID:1'),
    ),
    'calendars/._home.ics': 'resource fork',
    'calendars/notes.txt': 'not a calendar',
  });
  const { titles, events, problems } = await read(home);
  t.same(titles, ['Dentist', 'Review', 'Twin', 'Twin', 'A', 'B']);
  t.equal(events[0].place, 'Elm Street');
  t.same(problems, []);
});

t.test('each file that cannot be read is named, and the others are read', async (t) => {
  const home = makeFolder(t, {
    'calendars/a.ics': calendar(at('A', '09')),
    'calendars/big.ics': '',
    'calendars/export.zip': 'PK',
  });
  truncateSync(home.file('calendars/big.ics'), 65 * 2 ** 20);
  const { titles, problems } = await read(home, [{ file: 'calendars' }, { file: 'gone.ics' }]);
  t.same(titles, ['A']);
  t.match(
    problems.map(({ text }) => text),
    [
      /^calendars\/big\.ics: .*limit of 64 MiB/,
      /^calendars\/export\.zip: .*Unzip/,
      /^gone\.ics: there is no such file/,
    ],
  );
});

t.test('a URL is fetched conditionally', async (t) => {
  const validators = { etag: '"v1"', 'last-modified': 'Sun, 03 Jan 2027 10:00:00 GMT' };
  const site = await serve(
    t,
    answerWith(200, gzipSync(calendar(at('A', '09'))), { ...validators, 'content-encoding': 'gzip' }),
  );
  const home = makeFolder(t);
  const sources = [{ url: `${site.url.replace('http', 'webcal')}/a.ics` }];
  t.same((await read(home, sources)).titles, ['A']);
  site.answer = answerWith(304);
  t.match(await read(home, sources), { titles: ['A'], problems: { length: 0 } });
  t.match(site.requests[1].headers, {
    'if-none-match': '"v1"',
    'if-modified-since': validators['last-modified'],
  });
});

t.test('a failing URL gives its last good copy and its age, and never its secret', async (t) => {
  const good = calendar(at('A', '09'));
  const site = await serve(t, answerWith(200, good));
  const home = makeFolder(t);
  const sources = [{ url: `${site.url}/private-SECRET/basic.ics?key=SECRET` }];
  await read(home, sources);
  for (const [answer, cause, passing] of [
    [answerWith(503), /answered 503/, true],
    [answerWith(429), /answered 429/, true],
    [hangUp, /connection failed/, true],
    [answerWith(200, good.slice(0, 60)), /stopped early/, true],
    [answerWith(404), /answered 404\. Check its URL/, false],
    [answerWith(200, '<html>Sign in</html>'), /is a web page/, true],
  ]) {
    site.answer = answer;
    const { titles, problems } = await read(home, sources, NOW + 26 * 3_600_000);
    t.same(titles, ['A']);
    t.match(problems, [
      {
        source: 'calendar 1 (127.0.0.1)',
        text: cause,
        extent: 'stale',
        service: { fault: passing ? 'passing' : 'refused' },
      },
    ]);
    t.match(problems[0].text, 'last good copy, from 26 hours ago');
    t.notMatch(JSON.stringify([problems, home.snapshot()]), 'SECRET');
  }
});

t.test('a password in the URL is sent, but not to another origin', async (t) => {
  const other = await serve(t, answerWith(200, calendar(at('A', '09'))));
  const site = await serve(t, answerWith(302, '', { location: `${other.url}/moved.ics` }));
  t.same((await read(makeFolder(t), [{ url: site.url.replace('//', '//me:p%40ss@') }])).titles, ['A']);
  t.equal(site.requests[0].headers.authorization, `Basic ${btoa('me:p@ss')}`);
  t.equal(other.requests[0].headers.authorization, undefined);
});

t.test('a download has a time limit and a size cap', async (t) => {
  const site = await serve(t, (_, response) => response.write('a start, and then nothing'));
  await t.rejects(request(site.url, { timeLimit: 200, sizeLimit: 1000 }), {
    message: /no answer within/,
    fault: 'passing',
  });
  site.answer = answerWith(200, gzipSync(Buffer.alloc(2 ** 22)), { 'content-encoding': 'gzip' });
  await t.rejects(request(site.url, { timeLimit: 20_000, sizeLimit: 2 ** 20 }), {
    message: /limit of 1 MiB/,
    fault: 'refused',
  });
});

t.test('a URL is read in the encoding that it declares, and so is its copy', async (t) => {
  const declaring = (charset, body) =>
    answerWith(200, body, { 'content-type': `text/calendar; charset=${charset}`, etag: '"v1"' });
  const site = await serve(t, declaring('ISO-8859-1', Buffer.from(calendar(at('München', '09')), 'latin1')));
  const home = makeFolder(t);
  const titles = async () => (await read(home, [{ url: site.url }])).titles;
  t.same(await titles(), ['München']);
  for (const status of [304, 503]) {
    site.answer = answerWith(status);
    t.same(await titles(), ['München'], `after a ${status}`);
  }

  const [details] = Object.keys(home.snapshot()).filter((name) => name.endsWith('.json'));
  home.write(details, JSON.stringify({ checked_at: NOW, validators: { 'if-none-match': '"v1"' } }));
  site.answer = declaring('utf-8', Buffer.from(calendar(at('K\xc3\r\n \xb6ln', '09')), 'latin1'));
  t.same(await titles(), ['Köln'], 'a fold inside a letter');
  t.notOk(site.requests.at(-1).headers['if-none-match'], 'a copy that was never decoded is fetched in full');
});

t.test('a fault in a calendar at a URL never asks the owner to mend a file', async (t) => {
  const site = await serve(t, answerWith(200, calendar(at('Caf\ufffd', '09'))));
  const faults = async () =>
    (await read(makeFolder(t, {}), [{ url: site.url }])).problems.map(({ text }) => text);
  t.match(await faults(), [/Retype them where the calendar is kept\.$/]);
  site.answer = answerWith(200, 'Hello');
  t.match(await faults(), [/it is not a calendar.* Check its URL\.$/]);
});
