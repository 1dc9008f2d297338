import { once } from 'node:events';
import { createServer } from 'node:net';
import t from 'tap';
import { connectionTo, routeOf } from '../../../skills/check-orders/imap-connection.ts';
import { needsDovecot, startDovecot } from '../../support/dovecot.ts';
import { day, flagsOf, mail, ordersWorld, outOfTime } from '../../support/order-mail.ts';
import { daybell } from '../../support/processes.ts';
import { skillsWith } from '../../support/world.ts';

function worldFor(t, { port, username, password }, { imap, options, skills } = {}) {
  const files = { 'secrets.env': `DAYBELL_IMAP_PASSWORD=${password}\n` };
  return ordersWorld(
    t,
    { imap: { host: '127.0.0.1', port, username, ...imap }, ...options },
    { files, skills },
  );
}

const post = (server, days, ...rest) => server.deliver(mail(days, ...rest), day(days));

t.test(
  'mail is read once and left untouched, and a new UIDVALIDITY repeats no flag',
  needsDovecot,
  async (t) => {
    const server = await startDovecot(t);
    const world = worldFor(t, server);
    t.has(await world.check(0), { read: 0 }, 'an empty mailbox');
    post(server, -400, 'Order 9009 confirmed');
    post(server, 0, 'Order 1001 cancelled', 'long '.repeat(400_000));
    server.deliver('no headers', day(0));
    t.match(await world.check(1), { read: 1, skipped: 1, flagged: [{ number: '1001' }] });
    t.has(await world.check(1), { read: 0, skipped: 0 });
    post(server, 1, 'Order 2002 refunded');
    t.has(await world.check(366), { read: 0 }, 'a clock that jumps ahead passes over no mail');
    t.same(flagsOf(await world.check(2)), ['2002 refunded']);

    server.renumber(7);
    t.match(await world.check(3), { read: 2, flagged: { length: 0 } });
    t.equal(world.queued().length, 2);
    t.same(server.touched(), []);
    t.notMatch(JSON.stringify(world.snapshot('state')), server.password);
  },
);

t.test('recent mail goes first, and unread mail holds back what it may settle', needsDovecot, async (t) => {
  const server = await startDovecot(t);
  const world = worldFor(t, server, { skills: skillsWith('check-orders', outOfTime) });
  post(server, 1, 'Order 1001 shipped');
  for (let n = 0; n < 1000; n++) post(server, 1, 'Newsletter');
  for (const subject of ['1001 confirmed', '2002 confirmed', '3003 cancelled'])
    post(server, 0, `Order ${subject}`);

  const first = await world.check(8);
  t.same([first.unread, flagsOf(first)], [504, ['3003 cancelled']]);
  post(server, 8, 'Order 4004 cancelled');
  const second = await world.check(9);
  t.same([second.unread, flagsOf(second)], [5, ['4004 cancelled']]);
  t.same(flagsOf(await world.check(10)), ['2002 never_shipped']);
  t.same(world.json('state/orders.json').imap.read, [[1, 1005]]);
});

t.test('a run that dies keeps what it saved, and loses no mail', needsDovecot, async (t) => {
  const skills = skillsWith('check-orders', (context, run) => {
    let writes = 0;
    const update = (file, change) =>
      context.now < day(3) && ++writes > 1
        ? Promise.reject(new Error('died'))
        : context.state.update(file, change);
    return run({ ...context, state: { ...context.state, update } });
  });
  const server = await startDovecot(t);
  const world = worldFor(t, server, { skills });
  for (let n = 0; n < 510; n++) post(server, 0, `Order ${1000 + n} confirmed`);
  await t.rejects(world.check(1), /died/);
  t.has(await world.check(3), { read: 10, unread: 0 });
  t.equal(world.json('state/orders.json').orders.length, 510);
});

t.test('a failure gives its remedy, keeps the state and spares the other source', needsDovecot, async (t) => {
  const server = await startDovecot(t);
  const failing = (more, imap) => worldFor(t, { ...server, ...more }, { imap }).check(0);
  await t.rejects(failing({ password: 'wrong' }), /refused the login.*DAYBELL_IMAP_PASSWORD/);
  await t.rejects(failing({ password: '' }), /DAYBELL_IMAP_PASSWORD is not set/);
  await t.rejects(failing({}, { mailbox: 'Receipts' }), /no mailbox called "Receipts"/);
  await t.rejects(failing({}, { security: 'starttls' }), /no secure connection/);

  const world = worldFor(t, server, { options: { folder: 'mail' } });
  world.write('mail/a.eml', mail(0, 'Order 1001 confirmed'));
  post(server, 0, 'Newsletter');
  await world.check(1);
  const { imap } = world.json('state/orders.json');
  world.write('secrets.env', 'DAYBELL_IMAP_PASSWORD=changed\n');
  world.write('mail/b.eml', mail(7, 'Order 2002 cancelled'));
  await t.rejects(world.check(8), /refused the login/);
  t.same(world.json('state/orders.json').imap, imap);
  t.match(world.queued(), { length: 1, 0: /2002 was cancelled/ });
});

t.test('the built program reads over TLS and STARTTLS, from a server it trusts', needsDovecot, async (t) => {
  const server = await startDovecot(t, { tls: true });
  post(server, 0, 'Order 1001 cancelled');
  for (const imap of [{ security: 'tls', port: server.tlsPort }, { security: 'starttls' }]) {
    const world = worldFor(t, server, { imap });
    await t.rejects(world.check(1), /no secure connection/);
    const command = ['run', 'check-orders', '--home', world.path, '--now', '2026-06-02T12:00:00Z'];
    t.match(await daybell(command, { NODE_EXTRA_CA_CERTS: server.certificate }), {
      code: 0,
      stdout: /Read 1 message and flagged 1 order/,
    });
  }
});

t.test('only loopback goes without TLS', async (t) => {
  const host = 'imap.example.com';
  t.same(routeOf({ host }), { port: 993, security: 'tls' });
  t.same(routeOf({ host, port: 143 }), { port: 143, security: 'starttls' });
  t.same(routeOf({ host: 'localhost' }), { port: 143, security: 'none' });
  t.throws(() => routeOf({ host, security: 'none' }), /unencrypted/);
});

t.test('a server that stalls, or announces too much, is given up on', async (t) => {
  for (const [greeting, expected] of [
    ['* OK ready\r\n', /no answer within/],
    ['* OK {999999999}\r\n', /the connection failed/],
  ]) {
    const server = createServer((socket) =>
      socket
        .on('error', () => {})
        .resume()
        .write(greeting),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const options = { host: '127.0.0.1', port: server.address().port, username: 'ada' };
    const { ask, close } = connectionTo(options, { get: () => 'password' }, 400);
    await t.rejects(
      ask((client) => client.connect()),
      expected,
    );
    close();
    server.close();
  }
});

t.test('a server that takes no passwords is named as the cause', needsDovecot, async (t) => {
  for (const [offered, cause] of [
    // As outlook.office365.com answers.
    ['AUTH=XOAUTH2 LOGINDISABLED', /switched off password logins \(LOGINDISABLED\).*another mailbox/],
    ['STARTTLS LOGINDISABLED', /no login without encryption.*Set security to starttls/],
  ]) {
    const extra = `auth_mechanisms = xoauth2\nimap_capability = IMAP4rev1 ${offered}`;
    const error = await worldFor(t, await startDovecot(t, { extra }))
      .check(0)
      .catch((error) => error);
    t.match(error.message, cause);
    t.notMatch(error.message, /secret set|username/);
  }
});
