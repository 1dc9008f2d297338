import t from 'tap';
import { Connection } from '../../../skills/_kit/caldav/connection.ts';
import { discover } from '../../../skills/_kit/caldav/discovery.ts';
import { GitHub } from '../../../skills/_kit/github.ts';
import { fetchAccessToken } from '../../../skills/_kit/google/oauth.ts';
import { request } from '../../../skills/_kit/http.ts';
import { rejectPortal } from '../../../skills/_kit/portal.ts';
import { open as ntfy } from '../../../skills/deliver/channels/ntfy.ts';
import { open as telegram } from '../../../skills/deliver/channels/telegram.ts';
import { open as webhook } from '../../../skills/deliver/channels/webhook.ts';
import { Secrets } from '../../../state/secrets.ts';
import { answerWith, serve } from '../../support/calendars.ts';
import { addReminder, listOutbox } from '../../support/commands.ts';
import { makeFolder } from '../../support/home.ts';
import { makeWorld } from '../../support/world.ts';

const HTML = { 'content-type': 'text/html' };
const FORM = '<!DOCTYPE html>\n<title>Hotel Adler</title><form><input name="zimmer"></form>';
const part = { message: { id: 'a:b', skill: 'a', text: 'Hi' }, text: 'Hi', index: 0, count: 1 };

t.test('whatever a portal answers is a passing fault, for every service', async (t) => {
  const signIn = await serve(t, answerWith(200, FORM, HTML));
  const site = await serve(t);
  const { url } = site;
  const names = ['TELEGRAM_TOKEN', 'GOOGLE_CLIENT_SECRET', 'GOOGLE_REFRESH_TOKEN'];
  const files = { 'secrets.env': names.map((name) => `DAYBELL_${name}=1:made-up\n`).join('') };
  const secrets = new Secrets(makeFolder(t, files).path);
  const services = {
    telegram: () => telegram({ chat_id: '1', base_url: url }, secrets).send(part, {}),
    ntfy: () => ntfy({ topic: 'mine', base_url: url }, secrets).send(part, {}),
    webhook: () => webhook({ url }, secrets).send(part, {}),
    ping: () => request(url, { acceptsAnyBody: true }),
    feed: () => request(url),
    google: () => fetchAccessToken({ client_id: 'a', base_url: url }, secrets),
    github: () => new GitHub(url, 'token', () => 0, 1).get(`${url}/repos/a/b`),
    caldav: () => discover(new Connection({ url, username: 'a', secret: 'S' }, 'password')),
  };
  const portals = {
    'a redirect': answerWith(302, '<html>Moved</html>', { ...HTML, location: signIn.url }),
    'a bare redirect': answerWith(307, '', { location: signIn.url }),
    'a form': answerWith(200, FORM, HTML),
    'a huge form': answerWith(200, FORM + ' '.repeat(2 ** 21), HTML),
    'an unlabelled page': answerWith(200, '<html>Sign in</html>'),
    'a refresh': answerWith(200, '\ufeff<!-- gw -->\n<meta http-equiv="refresh" content="0; url=/a">', HTML),
    401: answerWith(401, FORM, HTML),
    403: answerWith(403, '<html><h1>Blocked</h1></html>', HTML),
    405: answerWith(405, '<html><h1>Not Allowed</h1></html>', HTML),
    404: answerWith(404, '<html><form><input type="password"></form></html>', HTML),
    511: answerWith(511),
  };
  for (const [portal, answer] of Object.entries(portals)) {
    site.answer = answer;
    for (const [service, ask] of Object.entries(services))
      await t.rejects(ask(), { fault: 'passing' }, `${service} meets ${portal}`);
  }
});

t.test('a server’s own answer is left to the caller, however it is labelled', async (t) => {
  const site = await serve(t);
  for (const [status, body, options, headers] of [
    [200, 'OK', { acceptsAnyBody: true }],
    [200, '<html><body><h1>Thanks</h1></body></html>', { acceptsAnyBody: true }],
    [200, '{"text":"<a href=x>Sign in</a>"}', { acceptsAnyBody: true }],
    [200, '<?xml version="1.0"?>\n<rss><channel><title>Sign in</title></channel></rss>'],
    [200, 'BEGIN:VCALENDAR\r\nX-ALT-DESC:<html>'],
    [403, 'Forbidden'],
    [404, '<html>Cannot POST /</html>'],
    [401, '<html>Unauthorized</html>', {}, { 'www-authenticate': 'Basic' }],
    [301, '<html>Moved</html>', { json: {} }, { location: '/new' }],
    [302, '<html>Found</html>', { followRedirects: false }, { location: '/dav/' }],
  ]) {
    site.answer = answerWith(status, body, { ...HTML, ...headers });
    t.match(await request(site.url, options), { status }, body);
  }
});

t.test('behind a valid certificate, only a sign-in counts against a receiver', (t) => {
  const judge = (status, body, headers) => () =>
    rejectPortal(
      new URL('https://example.com/hook'),
      { status, ok: status === 200, headers: new Headers(headers), body: Buffer.from(body) },
      { acceptsAnyBody: true },
    );
  t.doesNotThrow(judge(200, '<p>Saved. <a href="/login">Log in</a> to see it.</p>'));
  t.doesNotThrow(judge(302, '<html>Moved</html>', { location: 'https://example.net/echo' }));
  t.throws(judge(200, '<form><input type="password"></form>'), { fault: 'passing' });
  t.throws(judge(302, '', { location: 'https://example.net/access/login' }), { fault: 'passing' });
  t.end();
});

t.test('a brief waits out a portal, and then goes once to a receiver that says OK as HTML', async (t) => {
  const site = await serve(t, answerWith(200, FORM, HTML));
  const world = makeWorld(t, { config: `channels: { webhook: { url: "${site.url}" } }` });
  await world.tick('2027-01-04T08:00Z');
  t.match((await world.ask(listOutbox, {})).json, [{ status: 'pending' }]);
  site.answer = answerWith(200, 'OK', HTML);
  for (const time of ['08:01', '08:03', '08:05']) await world.tick(`2027-01-04T${time}Z`);
  t.equal(site.requests.length, 2);
  t.same((await world.ask(listOutbox, {})).json, []);
});

const HOTEL = '<html><body>Willkommen im Hotel. Ihr Datenvolumen ist aufgebraucht</body></html>';

t.test('a webhook tells an acknowledgement from a portal in any language', async (t) => {
  const site = await serve(t);
  const hook = webhook({ url: site.url }, new Secrets(makeFolder(t, {}).path));
  for (const answer of [
    answerWith(200, HOTEL, HTML),
    answerWith(200, '<b>Votre forfait est épuisé pour ce jour</b>', HTML),
    answerWith(200, '<html><script>location = "/a"</script></html>', HTML),
    answerWith(307, '', { location: '/portal/index' }),
    answerWith(302, '', { location: '/fgtauth?0a1b' }),
    answerWith(302, '', { location: '/willkommen' }),
  ]) {
    site.answer = answer;
    await t.rejects(hook.send(part, {}), { fault: 'passing' });
  }
  for (const body of [
    '',
    'Accepted',
    'gespeichert',
    '<html><title>OK</title><p>OK <a href="/">Home</a></html>',
  ]) {
    site.answer = answerWith(200, body, HTML);
    await t.resolves(hook.send(part, {}), body);
  }
});

t.test('a message that may be arriving is sent ever more rarely, and then reported', async (t) => {
  const site = await serve(t, answerWith(200, HOTEL, HTML));
  const world = makeWorld(t, { config: `channels: { webhook: { url: "${site.url}" } }` });
  await world.tick('2027-01-04T06:00Z');
  await world.do(addReminder, { text: 'at 6:30am take the cake out' });
  const waiting = async () =>
    (await world.ask(listOutbox, {})).json.find(({ skill }) => skill === 'reminders');
  const waits = [];
  for (let at = '2027-01-04T06:30:00Z'; at;) {
    await world.tick(at);
    const { retry_at } = await waiting();
    if (retry_at) waits.push((Date.parse(retry_at) - Date.parse(at)) / 60_000);
    at = retry_at;
  }
  t.same(waits, [1, 2, 4, 8, 16, 32, 64, 128, 256, 512]);
  t.match(await waiting(), { status: 'refused', attempts: 11, error: /make the receiver answer "OK"/ });
});

t.test('a receiver that has answered plainly is tried as often as in any outage', async (t) => {
  const site = await serve(t, answerWith(200, 'OK', HTML));
  const world = makeWorld(t, { config: `channels: { webhook: { url: "${site.url}" } }` });
  await world.tick('2027-01-04T08:00Z');
  site.answer = answerWith(200, HOTEL, HTML);
  for (const time of ['08:00', '08:01', '08:03', '08:05']) await world.tick(`2027-01-05T${time}Z`);
  t.match((await world.ask(listOutbox, {})).json, [{ status: 'pending', retry_at: '2027-01-05T08:07:00Z' }]);
});
