// The real ntfy and Mailpit, on loopback, stopped when the test ends.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { makeFolder } from './home.ts';
import { startCommand, until } from './processes.ts';

/** Neither server says which port it was given, so they are told. */
async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function startServer(t, command, healthUrl) {
  const { child, output, ended } = startCommand(command);
  t.teardown(() => child.kill('SIGKILL') && ended);
  await until(`${command[0]} is ready`, async () => {
    if (child.exitCode !== null) throw new Error(`${command[0]} did not start: ${output.stderr}`);
    return (await fetch(healthUrl).catch(() => undefined))?.ok;
  });
}

/** Anyone may write to a topic that begins "open-", and only the bearer of `token` to any other. */
export async function startNtfy(t) {
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const token = `tk_${'a'.repeat(29)}`;
  const folder = makeFolder(t);
  const config = {
    'listen-http': `127.0.0.1:${port}`,
    'auth-file': folder.file('auth.db'),
    'auth-default-access': 'deny-all',
    // A hash in bcrypt's form, of no known password.
    'auth-users': [`ada:$2a$10$${'a'.repeat(53)}:admin`],
    'auth-tokens': [`ada:${token}`],
    'auth-access': ['*:open-*:read-write'],
  };
  folder.write('server.yml', JSON.stringify(config));
  await startServer(t, ['ntfy', 'serve', '--config', folder.file('server.yml')], `${url}/v1/health`);

  async function messages(topic) {
    const headers = { authorization: `Bearer ${token}` };
    const lines = await (await fetch(`${url}/${topic}/json?poll=1`, { headers })).text();
    return lines
      .split('\n')
      .filter(Boolean)
      .map((line) => ({
        ...JSON.parse(line),
        encodedSize: Buffer.byteLength(/"message":"((?:[^"\\]|\\.)*)"/.exec(line)[1]),
      }));
  }
  return { url, token, messages };
}

/** It demands the login, and with a `certificate` also the `security`: tls or starttls. */
export async function startMailpit(t, { username, password, certificate, security }) {
  const [port, webPort] = await freePorts(2);
  const url = `http://127.0.0.1:${webPort}`;
  const folder = makeFolder(t, { users: `${username}:${password}\n` });
  const encryption = certificate
    ? [
        `--smtp-require-${security}`,
        `--smtp-tls-cert=${certificate.certFile}`,
        `--smtp-tls-key=${certificate.keyFile}`,
      ]
    : ['--smtp-auth-allow-insecure'];
  const command = [
    'mailpit',
    `--smtp=127.0.0.1:${port}`,
    `--listen=127.0.0.1:${webPort}`,
    `--database=${folder.file('mail.db')}`,
    `--smtp-auth-file=${folder.file('users')}`,
    '--smtp-disable-rdns',
    '--disable-version-check',
    ...encryption,
  ];
  await startServer(t, command, `${url}/readyz`);

  const get = async (path) => (await fetch(`${url}/api/v1/${path}`)).json();
  /** Oldest first. */
  async function mails() {
    const { messages } = await get('messages');
    return Promise.all(messages.toReversed().map(({ ID }) => get(`message/${ID}`)));
  }
  return { host: '127.0.0.1', port, mails };
}
