// A home with something of everything, and the real dashboard process serving it.
import { request } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { newWatch } from '../../skills/watch-prs/commands.ts';
import { watches } from '../../skills/watch-prs/state.ts';
import { Store } from '../../state/store.ts';
import { serveOnLoopback } from '../tools/stand-ins/fixture.ts';
import { DAYBELL, startNode, until } from './processes.ts';
import { makeWorld } from './world.ts';

export const NOW = '2027-01-06T08:35:00Z';
export const MARKUP = `<img src=x onerror="document.title='taken'">`;

/** A brief that was late, one that the webhook refused, a request, a flight to come and two watches. */
export async function busyHome(t) {
  const hook = { status: 200, received: [] };
  const { url, close } = await serveOnLoopback(async (incoming, reply) => {
    const { id } = JSON.parse((await textOf(incoming)) || '{}');
    if (hook.status === 200) hook.received.push(id);
    reply.writeHead(hook.status).end();
  });
  t.teardown(close);
  const config = `channels: { webhook: { url: "${url}" } }
github: { base_url: "${url}" }
travel: { stays: [{ zone: Europe/Berlin, from: 2027-01-09, to: 2027-01-20 }] }`;
  const todo = `Renew the passport by 29 January\n${MARKUP} due:2027-01-06\n`;
  const world = makeWorld(t, { config, files: { 'todo.txt': todo } });
  for (const at of ['05T07:00', '05T10:00', '05T23:00']) await world.tick(`2027-01-${at}Z`);
  hook.status = 401;
  for (const at of ['06T08:00', '06T08:30']) await world.tick(`2027-01-${at}Z`);

  const plan = { url: 'https://github.com/example/atlas/pull/7', until: '2027-02-01T00:00:00Z', notify: [] };
  const snapshot = {
    ...{ title: MARKUP, commit: 'a1b2c3d4', branch: 'main', result: 'pending', judged: 'required' },
    ...{ doubt: null, has_conflict: false, counts: { failing: 0, pending: 1, passed: 2 }, checks: [] },
  };
  const watch = { ...newWatch([], plan, Date.parse(NOW)), snapshot };
  const forged = { ...watch, id: 'forged', status: 'paused', url: 'javascript://x/example/forged/pull/8' };
  await new Store(world.path).update(watches, (file) => ({ ...file, watches: [watch, forged] }));
  return { ...world, hook, config };
}

export async function serve(t, home, ...options) {
  const args = ['dashboard', '--home', home.path, '--now', NOW, '--json', '--port', '0', ...options];
  const started = startNode(t, [DAYBELL, ...args]);
  await until('it prints its link', () => started.output.stdout.endsWith('\n') || started.child.exitCode);
  const { url, port } = JSON.parse(started.output.stdout);

  /** Plain HTTP, since fetch lets neither Host nor Origin be chosen. */
  const open = (path, { body, ...rest } = {}) =>
    new Promise((resolve, reject) =>
      request(new URL(path, url), rest, resolve).on('error', reject).end(body),
    );
  const send = async (path, how) => {
    const reply = await open(path, how);
    return { status: reply.statusCode, headers: reply.headers, text: await textOf(reply) };
  };
  const welcome = await send(url);
  const base = welcome.headers.location;
  const cookie = welcome.headers['set-cookie'][0].split(';')[0];
  const { origin } = new URL(url);
  const get = (path = '', headers = {}) => send(base + path, { headers: { cookie, ...headers } });
  const post = (path, body, headers = { cookie, origin }) =>
    send(base + path, { method: 'POST', body, headers });
  return { ...started, url, port, origin, welcome, base, cookie, open, send, get, post };
}
