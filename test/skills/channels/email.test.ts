import tls from 'node:tls';
import t from 'tap';
import { open, routeOf } from '../../../skills/deliver/channels/email.ts';
import { Secrets } from '../../../state/secrets.ts';
import { makeCertificate } from '../../support/certificate.ts';
import { startMailpit } from '../../support/channel-servers.ts';
import { makeFolder } from '../../support/home.ts';
import { until } from '../../support/processes.ts';
import { needs } from '../../support/radicale.ts';
import { serveSmtp } from '../../support/smtp.ts';

const LOGIN = { username: 'bell@example.com', password: 'open-sesame' };
const text = 'Montag <4.> März\n09:30  <b>Q1 & "Q2"\n.\nThe end';
const partOf = (id = 'brief:1') => ({
  message: { id, created_at: '2027-01-04T08:00:00Z' },
  text,
  index: 0,
  count: 1,
});

async function setUp(t, serverOptions = {}, options = {}, start = serveSmtp) {
  const server = await start(t, serverOptions);
  const home = makeFolder(t, { 'secrets.env': `DAYBELL_SMTP_PASSWORD=${LOGIN.password}` });
  const { host, port } = server;
  const { username } = serverOptions;
  const channel = open({ to: 'ada@example.com', host, port, username, ...options }, new Secrets(home.path));
  return { server, channel, send: (id) => channel.send(partOf(id), {}) };
}

t.test(
  'Mailpit gets text, escaped HTML, a subject and the same id on every attempt',
  needs('mailpit'),
  async (t) => {
    const { server, channel, send } = await setUp(t, LOGIN, {}, startMailpit);
    t.equal(await channel.probe(), 'the server accepts the login');
    for (const id of ['brief:1', 'brief:1', 'brief:2']) await send(id);
    const [first, again, other, ...more] = await server.mails();
    t.has(first, {
      Subject: 'Montag <4.> März',
      From: { Name: 'Daybell', Address: LOGIN.username },
      To: [{ Address: 'ada@example.com' }],
      Username: LOGIN.username,
    });
    t.equal(first.Text.replaceAll('\r', '').trimEnd(), text);
    t.match(first.HTML, '<br>09:30  &lt;b&gt;Q1 &amp; "Q2"<br>');
    t.equal(again.MessageID, first.MessageID);
    t.not(other.MessageID, first.MessageID);
    t.same(more, [], 'a probe sends nothing');
  },
);

t.test('the sender is `from`, else a username that is an address, else the recipient', async (t) => {
  for (const [from, sender] of [
    ['me@example.com', 'me@example.com'],
    [undefined, 'ada@example.com'],
  ]) {
    const { server, send } = await setUp(t, { ...LOGIN, username: 'bell' }, { from });
    await send();
    t.equal(server.accepted[0].sender, sender);
  }
});

t.test('only a loopback host goes unencrypted by default', async (t) => {
  const host = 'mail.example.com';
  t.same(routeOf({ host }), { port: 587, security: 'starttls' });
  t.same(routeOf({ host, port: 25 }), { port: 25, security: 'starttls' });
  t.same(routeOf({ host, port: 465 }), { port: 465, security: 'tls' });
  t.same(routeOf({ host, security: 'tls' }), { port: 465, security: 'tls' });
  t.same(routeOf({ host: 'localhost', port: 25 }), { port: 25, security: 'none' });
});

for (const security of ['tls', 'starttls'])
  t.test(
    `with ${security}, Mailpit gets mail once its certificate is trusted`,
    needs('mailpit'),
    async (t) => {
      const certificate = makeCertificate(t);
      const { server, send } = await setUp(
        t,
        { ...LOGIN, certificate, security },
        { security },
        startMailpit,
      );
      await t.rejects(send(), { fault: 'passing', message: /^no secure connection/ });
      const trusted = tls.getCACertificates();
      tls.setDefaultCACertificates([certificate.cert]);
      t.teardown(() => tls.setDefaultCACertificates(trusted));
      await send();
      t.match(await server.mails(), { length: 1, 0: { Username: LOGIN.username } });
    },
  );

t.test('the password is never sent in the clear where encryption is due', async (t) => {
  const stripped = await setUp(t, { ...LOGIN, disabledCommands: ['STARTTLS'] }, { security: 'starttls' });
  await t.rejects(stripped.send(), { fault: 'refused', message: /no STARTTLS/ });
  // The same server, under a spelling that does not count as loopback.
  const remote = await setUp(t, LOGIN, { host: '::ffff:127.0.0.1', security: 'none' });
  await t.rejects(remote.send(), { fault: 'access', message: /unencrypted/ });
  t.same([...stripped.server.logins, ...remote.server.logins], []);
});

t.test('each failure is classified, without the password', async (t) => {
  const { server, send } = await setUp(t, LOGIN);
  for (const [fault, error] of [
    [451, { fault: 'passing' }],
    ['cut-before', { fault: 'passing' }],
    ['cut-after', { fault: 'passing' }],
    [
      { status: 550, words: `No ${LOGIN.password}` },
      { fault: 'refused', message: /"550 No \[secret\]"/ },
    ],
  ]) {
    server.fail(fault);
    await t.rejects(send(), error);
  }
  t.equal(server.accepted.length, 1, 'only the one whose answer was cut');
  const anonymous = await setUp(t, LOGIN, { username: undefined });
  await t.rejects(anonymous.send(), { fault: 'access' });
});

t.test('Mailpit’s refusal of a password names the remedy', needs('mailpit'), async (t) => {
  const { channel, send } = await setUp(t, { ...LOGIN, password: 'changed' }, {}, startMailpit);
  for (const attempt of [channel.probe, send])
    await t.rejects(attempt(), { fault: 'access', message: /secret set DAYBELL_SMTP_PASSWORD/ });
});

t.test('a server that hangs is given up on, and no socket is left open', async (t) => {
  const { server, send, channel } = await setUp(t, { ...LOGIN, onAuth: () => {} });
  const late = await setUp(t);
  late.server.fail('hang');
  const error = { fault: 'passing', message: /^no answer within 15 seconds/ };
  await Promise.all([send(), channel.probe(), late.send()].map((attempt) => t.rejects(attempt, error)));
  await until('the sockets are closed', () => server.openSockets() + late.server.openSockets() === 0);
});
