import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync, mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import { makeFolder } from './home.ts';
import { startCommand, until } from './processes.ts';
import { needs } from './radicale.ts';

// Debian leaves /usr/sbin off an ordinary user's PATH.
const DOVECOT = existsSync('/usr/sbin/dovecot') ? '/usr/sbin/dovecot' : 'dovecot';
export const needsDovecot = needs(DOVECOT);

/** Dovecot takes port 0 to mean "do not listen". */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Dovecot refuses to handle logins or mail as root. Anyone else plays every part. */
function accounts() {
  const isRoot = process.getuid() === 0;
  const id = (flag) => execFileSync('id', [flag, ...(isRoot ? ['nobody'] : [])], { encoding: 'utf8' }).trim();
  const own = `default_internal_user = ${id('-un')}\ndefault_internal_group = ${id('-gn')}\ndefault_login_user = ${id('-un')}`;
  return { uid: Number(id('-u')), gid: Number(id('-g')), settings: isRoot ? '' : own };
}

/** A real Dovecot 2.3 on loopback with one user, stopped when the test ends. With `tls`, it has a certificate. `extra` is further settings. */
export async function startDovecot(
  t,
  { username = 'ada', password = 'correct-horse', tls = false, extra = '' } = {},
) {
  let stop = async () => {};
  // The server must stop before its folder goes.
  const folder = makeFolder({ teardown: (remove) => t.teardown(() => stop().then(remove)) });
  const { uid, gid, settings } = accounts();
  const port = await freePort();
  const tlsPort = tls ? await freePort() : 0;
  const certificate = folder.file('cert.pem');
  chmodSync(folder.path, 0o755);
  for (const name of ['mail', 'mail/cur', 'mail/new', 'mail/tmp']) {
    mkdirSync(folder.file(name));
    chownSync(folder.file(name), uid, gid);
  }
  if (tls) {
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    const files = ['-keyout', folder.file('key.pem'), '-out', certificate];
    execFileSync('openssl', [...request.split(' '), ...files], { stdio: 'ignore' });
  }
  folder.write(
    'dovecot.conf',
    `${settings}
base_dir = ${folder.file('run')}
state_dir = ${folder.file('state')}
log_path = ${folder.file('log')}
protocols = imap
listen = 127.0.0.1
${tls ? `ssl_cert = <${certificate}\nssl_key = <${folder.file('key.pem')}` : 'ssl = no'}
auth_failure_delay = 0
${extra}
first_valid_uid = 1
mail_location = maildir:${folder.file('mail')}
passdb {
  driver = static
  args = password=${password} nodelay=y
}
userdb {
  driver = static
  args = uid=${uid} gid=${gid} home=${folder.file('mail')}
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${port}
  }
  inet_listener imaps {
    port = ${tlsPort}
  }
}
`,
  );
  const { child, output } = startCommand([DOVECOT, '-F', '-c', folder.file('dovecot.conf')]);
  const exited = once(child, 'exit');
  stop = async () => {
    child.kill('SIGTERM');
    await exited;
  };
  const hasStarted = () => existsSync(folder.file('log')) && /starting up/.test(folder.read('log'));
  await until('Dovecot is ready', () => child.exitCode !== null || hasStarted());
  if (child.exitCode !== null) throw new Error(`Dovecot did not start: ${output.stderr}`);

  let delivered = 0;
  return {
    port,
    tlsPort,
    certificate,
    username,
    password,
    stop,
    deliver(message, receivedAt) {
      const name = `mail/new/${1_000_000_000 + ++delivered}.test`;
      folder.write(name, message);
      chownSync(folder.file(name), uid, gid);
      utimesSync(folder.file(name), new Date(receivedAt), new Date(receivedAt));
    },
    /** A Maildir keeps a message's flags in its name, and moves it out of new/ once a client may change it. */
    touched: () => readdirSync(folder.file('mail/cur')),
    /** Numbers the messages afresh under another UIDVALIDITY, as a restored server does. */
    renumber(uidValidity) {
      for (const name of readdirSync(folder.file('mail')))
        if (name.startsWith('dovecot')) rmSync(folder.file(`mail/${name}`));
      folder.write('mail/dovecot-uidlist', `3 V${uidValidity} N1\n`);
      chownSync(folder.file('mail/dovecot-uidlist'), uid, gid);
    },
  };
}
