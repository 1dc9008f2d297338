import { once } from 'node:events';
import { createServer } from 'node:http';
import { constants, createSecureServer } from 'node:http2';
import { connect, getDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { request } from '../../../skills/_kit/http.ts';
import { answerWith, calendar, event, serve } from '../../support/calendars.ts';
import { makeCertificate } from '../../support/certificate.ts';
import { makeHome } from '../../support/home.ts';
import { daybell, ROOT, startNode } from '../../support/processes.ts';
import { makeWorld } from '../../support/world.ts';

const LOGIN = `Basic ${btoa('ada:p@ss-word')}`;
const certificate = makeCertificate(t);

async function listen(server, host = '127.0.0.1') {
  await once(server.listen(0, host).unref(), 'listening');
  return server.address().port;
}

// Like IIS in some set-ups, it offers HTTP/2 and then refuses to use it.
const secure = createSecureServer({ ...certificate, allowHTTP1: true }, (asked, response) => {
  if (asked.httpVersionMajor === 2) asked.stream.close(constants.NGHTTP2_HTTP_1_1_REQUIRED);
  else response.end(asked.method === 'GET' ? 'secure' : '{"ok":true,"result":{"username":"bell"}}');
});
const securePort = await listen(secure);
const SECURE = `https://service.test:${securePort}`;
const plain = (host) =>
  listen(
    createServer((_, response) => response.end('direct')),
    host,
  );
const plainPort = await plain();
const PLAIN = `http://service.test:${plainPort}`;

/** It wants a login, answers plain requests itself, and tunnels only to the secure server. */
async function serveProxy() {
  const seen = [];
  const admits = ({ method, url, headers }) => {
    seen.push(`${method} ${url}`);
    return headers['proxy-authorization'] === LOGIN;
  };
  const server = createServer((asked, response) =>
    response.writeHead(admits(asked) ? 200 : 407).end('proxied'),
  );
  server.on('connect', (asked, client) => {
    client.on('error', () => {});
    if (!admits(asked)) return client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(securePort, '127.0.0.1').on('error', () => {})).pipe(client);
  });
  const host = `127.0.0.1:${await listen(server)}`;
  return { seen, host, url: `http://ada:p%40ss-word@${host}` };
}

async function ask(t, variables, ...urls) {
  const unset = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  const env = {
    ...Object.fromEntries(unset.map((name) => [name, ''])),
    NODE_EXTRA_CA_CERTS: certificate.certFile,
    ...variables,
  };
  const { stdout, stderr } = await startNode(t, [join(ROOT, 'test/fixtures/ask-network.ts'), ...urls], env)
    .ended;
  t.equal(stderr, '');
  return JSON.parse(stdout);
}

t.test('requests and chat go through the proxy, but not to loopback', async (t) => {
  const { url, seen } = await serveProxy();
  const loopback = [`http://localhost:${plainPort}`, `https://127.0.0.1:${securePort}`];
  if (process.platform === 'linux') loopback.push(`http://127.0.0.2:${await plain('127.0.0.2')}`);
  const answers = await ask(
    t,
    { HTTP_PROXY: url, https_proxy: url },
    PLAIN,
    SECURE,
    `chat+${SECURE}`,
    ...loopback,
  );
  t.same(answers, ['proxied', 'secure', 'bell', ...['direct', 'secure', 'direct'].slice(0, loopback.length)]);
  t.same(new Set(seen), new Set([`GET ${PLAIN}/`, `CONNECT service.test:${securePort}`]));
});

t.test('NO_PROXY spares a domain, or all', async (t) => {
  const { url, seen } = await serveProxy();
  for (const NO_PROXY of ['example.com, test', '*']) {
    const answers = await ask(t, { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY }, PLAIN, `chat+${SECURE}`);
    t.same(answers, ['direct', 'bell']);
  }
  t.same(seen, []);
});

t.test('a proxy that refuses or is mistyped is a passing fault, without its password', async (t) => {
  const { host } = await serveProxy();
  for (const [proxy, fault] of [
    [`ada:wrong-word@${host}`, /^passing: the proxy answered 407\. Check HTTP_PROXY/],
    [`http://ada:12/wrong-word@${host}`, /^passing: HTTP_PROXY is not a proxy’s URL/],
    [`http://ada:100%wrong-word@${host}`, /^passing: HTTP_PROXY is not a proxy’s URL/],
  ]) {
    const urls = [`http://127.0.0.1:${plainPort}`, PLAIN, SECURE, `chat+${SECURE}`];
    const answers = await ask(t, { HTTP_PROXY: proxy, HTTPS_PROXY: proxy }, ...urls);
    t.match(answers, ['direct', fault, fault, fault]);
    t.notMatch(answers.join(), 'wrong-word');
  }
});

t.test('the owner’s own skill uses the proxy, and cannot show its password', async (t) => {
  const { url } = await serveProxy();
  const home = makeHome(t);
  // The address is this machine's, in a spelling that does not count as loopback.
  home.write(
    'skills/web/skill.mjs',
    `import { defineSkill } from 'daybell';
    export const manifest = defineSkill({ name: 'web', schedule: { at: '06:00' } });
    export async function run() {
      const reply = await fetch('http://[::ffff:127.0.0.1]:${plainPort}');
      return { summary: await reply.text() + ' by ' + process.env.http_proxy };
    }`,
  );
  const { stdout } = await daybell(['run', 'web', '--home', home.path], { http_proxy: url });
  t.match(stdout, 'proxied by http://ada:[secret]@');
});

t.test('a private authority is trusted only through NODE_EXTRA_CA_CERTS', async (t) => {
  t.same(await ask(t, {}, SECURE, `chat+${SECURE}`), ['secure', 'bell']);
  t.match(await ask(t, { NODE_EXTRA_CA_CERTS: '' }, SECURE, `chat+${SECURE}`), [
    /SELF_SIGNED/,
    /SELF_SIGNED/,
  ]);
});

t.test('an address has more than half a second to connect', async (t) => {
  await request((await serve(t, answerWith(204))).url);
  t.equal(getDefaultAutoSelectFamilyAttemptTimeout(), 2000);
});

t.test('a published Outlook calendar is read from a tenant that wants a browser', async (t) => {
  const published = calendar(event('Budget review', 'DTSTART:20270104T100000Z'));
  const site = await serve(t, (asked, response) => {
    const isBrowser = /^Mozilla\/5\.0 \(.+\).* Chrome\/\d+/.test(asked.headers['user-agent']);
    response.writeHead(isBrowser ? 200 : 500).end(isBrowser ? published : '<html>Error</html>');
  });
  const world = makeWorld(t, {
    config: `calendars: { url: "${site.url}/owa/calendar/a/b/reachcalendar.ics" }`,
  });
  await world.tick('2027-01-04T08:00Z');
  t.match(await world.texts('morning-brief'), [/Budget review/]);
});
