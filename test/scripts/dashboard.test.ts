import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { text as textOf } from 'node:stream/consumers';
import t from 'tap';
import { busyHome, serve } from '../support/dashboard.ts';
import { makeHome } from '../support/home.ts';
import { cliFor } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';
import { serveOnLoopback } from '../tools/stand-ins/fixture.ts';

const headline = ({ text }) => /<h1>(.*?)<\/h1>/.exec(text)[1];
const section = ({ text }, id) => text.split(`<section class="card" id="${id}"`)[1].split('</section>')[0];

t.test('only the holder of the link gets in, and only the page itself can act', async (t) => {
  const home = await busyHome(t);
  const before = home.snapshot();
  const [board, other] = await Promise.all([serve(t, home), serve(t, home)]);
  const { url, base, cookie, origin, port, welcome, send, get, post } = board;

  t.match(url, /^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{43}$/);
  t.equal(welcome.status, 303);
  t.equal(welcome.headers['set-cookie'][0], `${cookie}; Path=${base}; HttpOnly; SameSite=Strict`);
  const page = await get();
  t.match(page.headers, {
    'content-security-policy': /^default-src 'none'; style-src 'sha256-.*frame-ancestors 'none'$/,
    'cache-control': 'no-store',
    'referrer-policy': 'same-origin',
  });
  t.notMatch(page.text + cookie + base, new URL(url).searchParams.get('token'));

  const pause = 'id=atlas-7';
  const refusals = {
    'no token': [401, send('/')],
    'the path alone': [401, send(base)],
    'another start’s token': [401, send(new URL(other.url).search)],
    'another start’s cookie': [401, get('', { cookie: other.cookie })],
    'another host': [403, get('', { host: `rebound.example:${port}` })],
    'another host, with the token': [403, send(url, { headers: { host: 'rebound.example' } })],
    'no origin': [403, post('pause', pause, { cookie })],
    'a blank origin': [403, post('pause', pause, { cookie, origin: 'null' })],
    'another port’s origin': [403, post('pause', pause, { cookie, origin: other.origin })],
    'a post with no cookie': [401, post('pause', pause, { origin })],
    'an action by GET': [404, get(`pause?${pause}`)],
    'an operation that has no button': [404, post('cancel', pause)],
    'a large body': [413, post('pause', `${pause}&x=${'x'.repeat(9000)}`)],
  };
  for (const [what, [status, sent]] of Object.entries(refusals)) {
    const reply = await sent;
    t.match(reply, { status, headers: { 'cache-control': 'no-store' } }, what);
    t.notMatch(reply.text + JSON.stringify(reply.headers), new RegExp(`passport|${base}`), 'tells nothing');
  }
  t.equal((await get('contract', { host: `localhost:${port}` })).status, 200);
  t.notMatch((await get('?done=planted')).text, 'planted');
  t.same(home.snapshot(), before, 'none of that changed a byte');

  const { headers } = await post('pause', 'id=nothing');
  t.match(
    (await send(headers.location, { headers: { cookie } })).text,
    'No watch matches &quot;nothing&quot;',
  );

  const { run } = cliFor(home);
  const [busy, wrong] = await Promise.all([String(port), 'http'].map((to) => run('dashboard', '--port', to)));
  t.match(busy, { code: 2, stderr: `Port ${port} is in use` });
  t.match(wrong, { code: 2, stderr: 'not a whole number from 0 to 65535' });
  board.child.kill('SIGINT');
  t.match(await board.ended, { code: 0, stderr: /^$/ });
});

t.test('the verdict follows the home, and what cannot be read is unknown', async (t) => {
  const home = makeWorld(t);
  const { get, post, send, cookie } = await serve(t, home);
  t.equal(headline(await get()), 'Daybell has not started yet');
  t.match(section(await get(), 'today'), 'It has not been sent');

  home.write('config.yaml', 'home_zoen: UTC');
  t.match((await get()).text, /is unknown<\/h1>.*home_zoen/s, 'a broken configuration, with no good one');
  t.equal((await get('contract')).status, 200);
  home.configure('');

  await home.tick('2027-01-06T07:00Z');
  t.match((await get()).text, /not working<\/h1>.*heartbeat was 95 minutes ago/s);
  await home.tick('2027-01-06T08:30Z');
  home.write('todo.txt', 'Added since due:2027-01-06\n');
  let page = await get();
  t.equal(headline(page), 'Daybell is working');
  t.match(section(page, 'today'), 'In the inbox since Wed 6 Jan 08:30');
  t.notMatch(section(page, 'today'), 'Added since', 'today’s brief is the one that was sent');
  t.match(section(page, 'tomorrow'), /Thursday 7 January.*Added since/s);

  home.write('state/approvals.json', '{ torn');
  home.write('state/watches.json', '{ "schema_version": 99 }');
  page = await get();
  t.equal(headline(page), 'Running, but it needs you');
  t.match(section(page, 'approvals'), /Unknown.*approvals.json is damaged/);
  t.match(section(page, 'watches'), /Unknown.*newer Daybell/);
  t.match(section(page, 'timeline'), 'morning-brief');
  for (const name of ['approvals', 'watches']) rmSync(home.file(`state/${name}.json`));

  home.configure('quiet_hour: 22:00-07:00');
  page = await get();
  t.equal(headline(page), 'Running, but config.yaml is broken');
  t.match(section(page, 'problems'), 'No open problems');
  const { headers } = await post('retry', '');
  t.match((await send(headers.location, { headers: { cookie } })).text, /class="notice".*quiet_hour/);
});

t.test('a brief whose time has passed is not promised', async (t) => {
  const home = makeWorld(t);
  await home.tick('2027-01-05T08:00Z');
  const page = await (await serve(t, home, '--now', '2027-01-06T22:00Z')).get();
  t.match(section(page, 'today'), 'It has not been sent, and will not be, since its time has passed.');
  t.match(section(page, 'tomorrow'), 'It has not been sent, and will not be until Daybell runs.');
});

t.test('a calendar that hangs holds up only the briefs', async (t) => {
  const hold = new AbortController();
  const released = once(hold.signal, 'abort');
  const calendar = await serveOnLoopback((_, reply) => released.then(() => reply.writeHead(404).end()));
  t.teardown(calendar.close);
  const home = makeHome(t, { config: `calendars: [{ url: "${calendar.url}/a.ics" }]` });
  const { open, base, cookie } = await serve(t, home);

  const reply = (await open(base, { headers: { cookie } })).setEncoding('utf8');
  let first = '';
  while (!first.includes('Reading your calendars')) first += reply.read() ?? (await once(reply, 'readable'));
  t.match(first, '<h1>');
  hold.abort();
  t.match(await textOf(reply), /Today’s brief.*Events unknown/s);
});

t.test('the owner’s skills and commands are in the timeline and the contract', async (t) => {
  const config = 'commands: [{ name: sync-photos, run: "true", cron: "30 12 * * 4", zone: Asia/Tokyo }]';
  const home = makeHome(t, { config });
  await cliFor(home).json('skill', 'new', 'water-plants');
  const { get } = await serve(t, home);
  const page = await get();
  t.match(page.text, /sync-photos, Thursday 7 January: Planned.*?03:30/s);
  t.match(page.text, /water-plants, Thursday 7 January: Planned/);
  const contract = (await get('contract')).text;
  t.match(contract, /aria-label="water-plants: [^"]*writes skills\/water-plants\//);
  t.match(contract, /aria-label="water-plants: [^"]*writes morning-brief-pending/);
  t.notMatch(contract, /aria-label="sync-photos: [^"]*writes morning-brief-pending/);
});
