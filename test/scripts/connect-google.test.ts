import { once } from 'node:events';
import { chmodSync, existsSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { PassThrough } from 'node:stream';
import t from 'tap';
import { connectGoogle } from '../../scripts/setup/connect-google.ts';
import { openGoogle } from '../../skills/_kit/google/account.ts';
import { Secrets } from '../../state/secrets.ts';
import { CALENDAR_SCOPE, serveGoogle, TASKS_SCOPE } from '../support/google.ts';
import { makeFolder, makeHome } from '../support/home.ts';
import { cliFor, DAYBELL, startNode, until } from '../support/processes.ts';

const TOKEN = 'DAYBELL_GOOGLE_REFRESH_TOKEN';

function setVariable(t, name, value) {
  const before = process.env[name];
  process.env[name] = value;
  t.teardown(() => {
    if (before === undefined) delete process.env[name];
    else process.env[name] = before;
  });
}

/** Starts connecting, and resolves once the consent page's address has been printed. */
async function begin(t, content, more) {
  const google = await serveGoogle(t, content);
  const home = makeFolder(t, { 'secrets.env': google.secretsFile() });
  const secrets = new Secrets(home.path);
  const input = new PassThrough();
  const said = [];
  const say = (text) => said.push(text);
  const done = connectGoogle({
    home: home.path,
    options: google.options,
    secrets,
    say,
    input,
    openBrowser: false,
    ...more,
  });
  // It can fail before the test awaits it.
  done.catch(() => {});
  await until('the address is printed', () => said.length > 0);
  const [url] = /http\S+/.exec(said[0]);
  const query = Object.fromEntries(new URL(url).searchParams);
  const agree = async () => fetch(await google.consent(url));
  return { google, home, secrets, input, said, done, url, query, agree };
}

t.test('the redirect brings a refresh token that is kept private, and works', async (t) => {
  const { google, home, secrets, input, said, done, query, agree } = await begin(t);
  t.has(query, {
    code_challenge_method: 'S256',
    access_type: 'offline',
    scope: `${CALENDAR_SCOPE} ${TASKS_SCOPE}`,
  });
  input.end();
  t.match(await (await agree()).text(), /go back to the terminal/);
  t.same(await done, { scopes: [CALENDAR_SCOPE, TASKS_SCOPE] });
  t.equal(secrets.get(TOKEN), google.refreshToken);
  t.equal(statSync(home.file('secrets.env')).mode & 0o777, 0o600);
  t.notMatch(said.join() + home.read('secrets.env'), /ya29/);
  t.notMatch(said.join(), /marked/);
  t.match(await openGoogle(google.options, secrets).taskLists('UTC'), [{ name: 'My Tasks' }]);
});

t.test('on a headless host the failed address is pasted, after any number of wrong lines', async (t) => {
  const { google, secrets, input, said, done, url } = await begin(t);
  const back = await google.consent(url);
  input.write(`\nhello\n${url}\n${back.replace('state=', 'state=old')}\n`);
  input.write(`  "${back.replace('http://', '')}" \r\n`);
  await done;
  t.equal(said.filter((text) => text.startsWith('That is not it')).length, 3);
  t.equal(secrets.get(TOKEN), google.refreshToken);
});

t.test('stray requests, a wrong state and unreadable input do not end the wait', async (t) => {
  const { input, done, query, agree } = await begin(t);
  input.destroy(new Error('EBADF'));
  for (const path of ['/favicon.ico', '//', '/?state=old&code=1', '/?state=old&error=access_denied'])
    t.equal((await fetch(query.redirect_uri + path)).status, 404);
  await agree();
  await t.resolves(done);
});

t.test('a failure says why, and leaves the earlier grant in place', async (t) => {
  const cases = [
    [{ denies: true }, /^Google was not connected: access was denied on the consent page\. Run .*\.$/],
    [{ scopes: [] }, /neither Calendar nor Tasks was allowed/],
    [{}, /client secret was not accepted/, { status: 401, body: { error: 'invalid_client' } }],
    [{}, /no refresh token came/, { status: 200, body: { access_token: 'a', token_type: 'Bearer' } }],
    [{}, /the connection failed/, 'cut'],
  ];
  for (const [content, message, fault] of cases) {
    const { google, home, done, agree } = await begin(t, content);
    const before = home.snapshot();
    if (fault) google.inject(fault, { path: '/token' });
    await agree();
    await t.rejects(done, { message });
    t.same(home.snapshot(), before);
  }
});

t.test('a code that was issued for another PKCE challenge is refused', async (t) => {
  const { google, done, url } = await begin(t);
  await fetch(await google.consent(url.replace('code_challenge=', 'code_challenge=other')));
  await t.rejects(done, { message: /the code was incomplete, used or too old/ });
});

t.test('half a grant is kept, and the owner hears what is missing or hidden', async (t) => {
  setVariable(t, TOKEN, 'older');
  const { google, secrets, said, done, agree } = await begin(t, { scopes: [CALENDAR_SCOPE] });
  await agree();
  t.same(await done, { scopes: [CALENDAR_SCOPE] });
  t.equal(secrets.inFile().get(TOKEN), google.refreshToken);
  t.match(said.slice(1), [/Tasks was not allowed.*google\.task_lists/, /set in the environment/]);
});

t.test('an interruption closes the port and its idle connections, and lets go of the input', async (t) => {
  const stop = new AbortController();
  const { input, done, query } = await begin(t, {}, { signal: stop.signal });
  const idle = connect(new URL(query.redirect_uri).port, '127.0.0.1').resume();
  await once(idle, 'connect');
  await fetch(query.redirect_uri);
  const closed = once(idle, 'close');
  stop.abort();
  await t.rejects(done, { message: /interrupted/ });
  await closed;
  await t.rejects(fetch(query.redirect_uri));
  t.ok(input.isPaused());
});

t.test('the wait ends after ten minutes', async (t) => {
  const timers = t.capture(globalThis, 'setTimeout', setTimeout);
  const { done } = await begin(t);
  const [expire] = timers.args().find(([, delay]) => delay === 600_000);
  expire();
  await t.rejects(done, { message: /no answer came within 10 minutes/ });
});

t.test('the browser is given the address as one argument, and need not exist', async (t) => {
  const bin = makeFolder(t);
  setVariable(t, 'PATH', bin.path);
  const without = await begin(t, {}, { openBrowser: true });
  await without.agree();
  await t.resolves(without.done);

  for (const name of ['xdg-open', 'open']) {
    bin.write(name, `#!/bin/sh\nprintf '%s\\n' "$@" > '${bin.file('opened')}'\n`);
    chmodSync(bin.file(name), 0o755);
  }
  const { done, url, agree } = await begin(t, {}, { openBrowser: true });
  await until('the browser starts', () => existsSync(bin.file('opened')) && bin.read('opened'));
  t.equal(bin.read('opened'), `${url}\n`);
  await agree();
  await done;
});

/** Runs the built command, and answers the consent page. */
async function connectBy(t, google, home, ...more) {
  const command = startNode(t, [DAYBELL, 'connect', 'google', '--no-browser', '--home', home.path, ...more]);
  await until('it shows the address', () => /http\S+\n/.test(command.output.stderr));
  await fetch(await google.consent(/http\S+/.exec(command.output.stderr)[0]));
  return command.ended;
}

t.test('another client replaces the working one only once consent succeeds', async (t) => {
  const google = await serveGoogle(t, { denies: true });
  const installed = { client_id: google.clientId, client_secret: google.clientSecret };
  const home = makeHome(t, {
    config: `google: { client_id: old, base_url: "${google.url}" }`,
    files: {
      'client.json': JSON.stringify({ installed }),
      'secrets.env': `DAYBELL_GOOGLE_CLIENT_SECRET=old-secret\n${TOKEN}=old-token\n`,
    },
  });
  const stored = () => [home.read('config.yaml'), home.read('secrets.env')];
  const attempt = () => connectBy(t, google, home, '--client-file', home.file('client.json'));
  const before = stored();
  t.match(await attempt(), { code: 1, stderr: /access was denied/ });
  t.same(stored(), before);

  google.denies = false;
  t.match(await attempt(), { code: 0 });
  t.match(stored(), [google.clientId, google.clientSecret]);
});

t.test('the end of a Testing grant is told on connecting, and again two days before', async (t) => {
  const google = await serveGoogle(t, { isTesting: true });
  const home = makeHome(t, {
    config: `google: { client_id: ${google.clientId}, base_url: "${google.url}" }`,
    files: { 'secrets.env': google.secretsFile() },
  });
  const cli = cliFor(home);
  const newsAt = async (time) => {
    const { data } = await cli.json('run', 'heartbeat', '--now', `2027-01-${time}Z`);
    return [...data.started, ...data.cleared.map((id) => `cleared ${id}`)].filter((id) => /google/.test(id));
  };
  const { stdout } = await connectBy(t, google, home, '--now', '2027-01-04T10:30:30Z');
  t.match(stdout, /will end this access on .*11 Jan.* 10:30/);
  t.same([await newsAt('09T10:15'), await newsAt('09T10:45')], [[], ['google-access']]);
  t.match((await cli.json('inbox')).map(({ text }) => text).join(), /Access to Google ends on .*11 Jan/);

  google.isTesting = false;
  t.notMatch((await connectBy(t, google, home)).stdout, /will end/);
  t.same(await newsAt('09T11:00'), ['cleared google-access']);
});
