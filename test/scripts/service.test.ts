import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { checkService } from '../../scripts/doctor/service.ts';
import { installService, MANAGERS, printService, uninstallService } from '../../scripts/service/install.ts';
import { networkSettings } from '../../scripts/service/network.ts';
import { systemd } from '../../scripts/service/systemd.ts';
import { makeFolder } from '../support/home.ts';
import { DAYBELL, daybell, startCommand, until } from '../support/processes.ts';
import { needs } from '../support/radicale.ts';

const { PATH } = process.env;
const ODD = `é 'b' "c" 5%h $HOME \${X} & <d> ; \\\\ \\% #`;
const HOME = `home ${ODD}`;
const KINDS = ['systemd', 'launchd', 'cron'];

const STAND_INS = {
  systemctl: '',
  // As with the real one, a job is still loaded for a moment after bootout.
  launchctl: `case $1 in
    print) test -e loaded || exit 113; if test -e stopping; then rm loaded stopping; fi ;;
    bootout) touch stopping ;;
    bootstrap) test -e loaded && exit 5; touch loaded ;;
  esac`,
  crontab: `if test "$1" = -; then cat > table
    elif test -e table; then cat table
    else echo 'no crontab for ada' >&2; exit 1; fi`,
};

/** Only the stand-ins are on PATH, so no real service or crontab can be reached. */
function makeMachine(t) {
  const folder = makeFolder(t, {
    [`${ODD}/daybell.cjs`]: `console.log('delivered');
      console.error(JSON.stringify([process.argv.slice(1), process.env.DBUS_SESSION_BUS_ADDRESS]));`,
    calls: '',
  });
  const standIn = (name, script) => {
    const start = `#!/bin/sh\nPATH=/usr/bin:/bin\ncd '${folder.path}'\necho "${name} $*" >> calls`;
    folder.write(`bin/${name}`, `${start}\n${script}\n`);
    chmodSync(folder.file(`bin/${name}`), 0o755);
  };
  for (const [name, script] of Object.entries(STAND_INS)) standIn(name, script);
  symlinkSync(folder.file(`${ODD}/daybell.cjs`), folder.file('link'));

  const before = { ...process.env };
  for (const name of Object.keys(process.env)) if (name.startsWith('DAYBELL_')) delete process.env[name];
  for (const name of Object.keys(networkSettings())) delete process.env[name];
  Object.assign(process.env, {
    PATH: folder.file('bin'),
    HOME: folder.path,
    XDG_CONFIG_HOME: folder.file('xdg'),
  });
  t.teardown(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, before);
  });

  const home = folder.file(HOME);
  return {
    ...folder,
    standIn,
    home,
    program: folder.file(`${ODD}/daybell.cjs`),
    log: join(home, 'logs', 'service.log'),
    request: (kind) => ({ kind, home, program: folder.file('link') }),
    /** Those since it was last asked. */
    calls() {
      const calls = folder.read('calls').split('\n').filter(Boolean);
      folder.write('calls', '');
      return calls;
    },
  };
}

const NEEDS_SYSTEMD = needs('systemd-analyze');
const NEEDS_PYTHON = needs('python3');

t.test('systemd accepts the unit, and reads each path as one word', NEEDS_SYSTEMD, async (t) => {
  const machine = makeMachine(t);
  const verify = (path, env) =>
    spawnSync('systemd-analyze', ['--user', 'verify', path], {
      encoding: 'utf8',
      env: { PATH, HOME: machine.path, XDG_RUNTIME_DIR: machine.path, ...env },
    });
  // systemd lists the command with a shell's quoting, and halves $$ only when it starts it.
  const commandOf = (path) => {
    const [, line] = /Command Line: (.*)/.exec(verify(path, { SYSTEMD_LOG_LEVEL: 'debug' }).stdout);
    const { stdout } = spawnSync('/bin/sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' });
    return stdout.trimEnd().split('\n');
  };
  const doubled = (word) => word.split('$').join('$$');
  const { program, home } = machine;

  const { path, text } = await installService(machine.request('systemd'));
  t.match(verify(path), { status: 0, stdout: /^$/, stderr: /^$/ });
  t.strictSame(commandOf(path), [process.execPath, program, 'start', '--home', home].map(doubled));
  t.match(text, /^Restart=on-failure$.*^WantedBy=default\.target$/ms);

  const node = machine.file(`${ODD}/node`);
  machine.write('odd.service', systemd.text({ node: [node], program, home, environment: {} }));
  t.equal(verify(machine.file('odd.service')).status, 0, 'even when Node itself has an odd path');
  t.strictSame(commandOf(machine.file('odd.service')).slice(0, 2), ['/usr/bin/env', doubled(node)]);
});

t.test('the systemd unit is installed, installed again and removed', async (t) => {
  const machine = makeMachine(t);
  const systemctl = (...calls) => calls.map((call) => `systemctl --user ${call}`);
  for (const _ of [1, 2]) {
    const { path, text, notes } = await installService(machine.request('systemd'));
    t.equal(path, machine.file('xdg/systemd/user/daybell.service'));
    t.equal(readFileSync(path, 'utf8'), text);
    t.match(notes[0], /loginctl enable-linger/);
    t.strictSame(
      machine.calls(),
      systemctl('daemon-reload', 'enable daybell.service', 'restart daybell.service'),
    );
  }
  const { path, notes } = await uninstallService(machine.request('systemd'));
  t.strictSame([existsSync(path), notes], [false, []]);
  t.strictSame(machine.calls(), systemctl('disable --now daybell.service', 'daemon-reload'));

  machine.standIn('systemctl', 'echo "Failed to connect to bus." >&2; exit 1');
  await t.rejects(installService(machine.request('systemd')), /failed: Failed to connect to bus\. Fix that/);
});

t.test('the launchd agent is a property list that holds each path as text', NEEDS_PYTHON, async (t) => {
  const machine = makeMachine(t);
  const { text } = await printService(machine.request('launchd'));
  const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  t.strictSame(JSON.parse(spawnSync('python3', ['-c', script], { input: text, env: { PATH } }).stdout), {
    Label: 'local.daybell',
    ProgramArguments: [process.execPath, machine.program, 'start', '--home', machine.home],
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    ThrottleInterval: 30,
    StandardOutPath: machine.log,
    StandardErrorPath: machine.log,
  });
});

t.test('the launchd agent is loaded again only once the old one has gone', async (t) => {
  const machine = makeMachine(t);
  const { path } = await installService(machine.request('launchd'));
  t.equal(path, machine.file('Library/LaunchAgents/local.daybell.plist'));
  t.equal(machine.calls().at(-1), `launchctl bootstrap gui/${process.getuid()} ${path}`);
  t.equal(statSync(machine.log).mode & 0o777, 0o600);

  await installService(machine.request('launchd'));
  t.strictSame(
    machine.calls().map((call) => call.split(' ')[1]),
    ['print', 'bootout', 'print', 'print', 'enable', 'bootstrap'],
  );
  await uninstallService(machine.request('launchd'));
  t.strictSame([path, machine.file('loaded')].filter(existsSync), []);
});

t.test('a file of the same name that the owner wrote is neither replaced nor removed', async (t) => {
  const machine = makeMachine(t);
  for (const kind of ['systemd', 'launchd']) {
    const name = (await printService(machine.request(kind))).path.slice(machine.path.length);
    machine.write(name, 'mine');
    await t.rejects(installService(machine.request(kind)), /was not written by Daybell/);
    t.match((await uninstallService(machine.request(kind))).notes, [/installed nothing/]);
    t.equal(machine.read(name), 'mine');
  }
  t.strictSame(machine.calls(), []);
});

t.test('the cron line ticks with its paths whole, and leaves cron nothing to mail', async (t) => {
  const machine = makeMachine(t);
  const { text } = await installService(machine.request('cron'));
  t.equal(machine.read('table'), text);
  const [, command] = /^\* \* \* \* \* (.*)\n$/.exec(text);
  t.notMatch(command.replace(/\\./g, ''), '%', 'cron would end the command at a bare %');
  const run = (line) => {
    // tap adds its loader to every child's NODE_OPTIONS.
    const { stdout, stderr } = spawnSync('/bin/sh', ['-c', `unset NODE_OPTIONS; ${line}`], {
      env: { PATH: '/usr/bin:/bin' },
    });
    return `${stdout}${stderr}`;
  };
  const bus = process.platform === 'linux' ? `unix:path=/run/user/${process.getuid()}/bus` : null;

  // Some crons hand the command over as it is, and others take out their own escapes.
  for (const line of [
    command,
    command.replace(/\\(.)/g, (both, next) => ('%\\'.includes(next) ? next : both)),
  ]) {
    rmSync(join(machine.home, 'logs'), { recursive: true });
    t.equal(run(line), '');
    t.strictSame(JSON.parse(readFileSync(machine.log)), [
      [machine.program, 'tick', '--home', machine.home],
      bus,
    ]);
  }
  rmSync(machine.log);
  mkdirSync(machine.log);
  t.equal(run(command), '', 'even when the log cannot be opened');
});

t.test('the crontab’s other lines are kept byte for byte', async (t) => {
  const machine = makeMachine(t);
  const table = () => readFileSync(machine.file('table'), 'latin1');
  const theirs = 'MAILTO=ada\n\n# caf\xe9 \r\n0 8 * * * daybell tick # mine\n\n';
  machine.write('table', Buffer.from(theirs, 'latin1'));

  await installService({ ...machine.request('cron'), home: machine.file('earlier') });
  const { text } = await installService(machine.request('cron'));
  t.equal(table(), theirs + Buffer.from(text).toString('latin1'), 'the earlier line is replaced');
  machine.calls();
  await installService(machine.request('cron'));
  t.strictSame(machine.calls(), ['crontab -l']);

  await uninstallService(machine.request('cron'));
  t.equal(table(), theirs);
  t.match((await uninstallService(machine.request('cron'))).notes, [/installed nothing/]);

  machine.write('table', '@daily backup');
  await installService(machine.request('cron'));
  t.equal(machine.read('table'), `@daily backup\n${text}`);
});

t.test('a crontab that cannot be read is never written', async (t) => {
  const machine = makeMachine(t);
  for (const script of ['echo "Permission denied" >&2; exit 1', 'exit 1', 'echo "@daily half"; kill $$']) {
    machine.standIn('crontab', script);
    await t.rejects(installService(machine.request('cron')), /left alone/);
    await t.rejects(uninstallService(machine.request('cron')), /left alone/);
    t.strictSame(machine.calls(), ['crontab -l', 'crontab -l']);
  }
  rmSync(machine.file('bin/crontab'));
  await t.rejects(installService(machine.request('cron')), /crontab is not installed/);
});

t.test('the default is launchd on macOS, systemd where it answers, and otherwise cron', async (t) => {
  const machine = makeMachine(t);
  const kindOn = async (value) => {
    const { restore } = t.intercept(process, 'platform', { value });
    return (await printService(machine.request()).finally(restore)).kind;
  };
  t.equal(await kindOn('darwin'), 'launchd');
  t.equal(await kindOn('linux'), 'systemd');
  machine.standIn('systemctl', 'exit 1');
  t.equal(await kindOn('linux'), 'cron');
  rmSync(machine.file('bin/systemctl'));
  t.equal(await kindOn('linux'), 'cron');
});

t.test('printing, and a request that is refused, change nothing', async (t) => {
  const machine = makeMachine(t);
  const before = machine.snapshot();
  for (const kind of KINDS) {
    await printService(machine.request(kind));
    for (const name of ['a\nb', 'a\rb'])
      await t.rejects(installService({ ...machine.request(kind), home: machine.file(name) }), /line break/);
  }
  const home = machine.file('long/'.repeat(80));
  await t.rejects(installService({ ...machine.request('cron'), home }), /longer than the limit/);
  t.strictSame(machine.snapshot(), before);
});

t.test('a kind that does not exist is refused with the choices', async (t) => {
  const { code, stderr } = await daybell([
    'service',
    'print',
    '--kind',
    'upstart',
    '--home',
    makeFolder(t).path,
  ]);
  t.equal(code, 2);
  t.match(stderr, /"upstart" is not one of: systemd, launchd, cron/);
});

t.test('a secret that is only in the environment gets a note, and its value goes nowhere', async (t) => {
  const machine = makeMachine(t);
  machine.write(`${HOME}/secrets.env`, 'DAYBELL_STORED=marked-one\n');
  Object.assign(process.env, {
    DAYBELL_STORED: 'marked-one',
    DAYBELL_LOOSE: 'marked-two',
    DAYBELL_HOME: '.',
  });
  for (const kind of KINDS) {
    const service = await installService(machine.request(kind));
    t.strictSame(service.notes.join().match(/secret set \w+/g), ['secret set DAYBELL_LOOSE']);
    t.notMatch(JSON.stringify([service, machine.calls()]), 'marked');
  }
});

const NETWORK = {
  HTTPS_PROXY: 'http://127.0.0.1:3128',
  NODE_EXTRA_CA_CERTS: `/certs@1/${ODD}.pem`,
  no_proxy: 'localhost, .example',
};

t.test('proxies and certificates go into each kind of service, and are read back whole', async (t) => {
  const machine = makeMachine(t);
  Object.assign(process.env, NETWORK, {
    SSL_CERT_FILE: 'ca.pem',
    NODE_OPTIONS: '--no-warnings --use-system-ca',
  });
  const environment = {
    ...NETWORK,
    SSL_CERT_FILE: join(process.cwd(), 'ca.pem'),
    NODE_OPTIONS: '--use-system-ca',
  };
  const { program, home } = machine;
  for (const kind of KINDS) {
    t.match((await installService(machine.request(kind))).notes.join(), /takes HTTPS_PROXY, NODE_EXTRA/);
    const launch = MANAGERS[kind].read();
    delete launch.environment.DBUS_SESSION_BUS_ADDRESS;
    t.strictSame(launch, { node: [process.execPath], program, home, environment }, kind);
  }
});

t.test(
  'systemd and a property list reader find the variables as they were',
  { ...NEEDS_PYTHON, ...NEEDS_SYSTEMD },
  async (t) => {
    const machine = makeMachine(t);
    Object.assign(process.env, NETWORK);
    const { path } = await installService(machine.request('systemd'));
    const { stdout } = spawnSync('systemd-analyze', ['--user', 'verify', path], {
      env: { PATH, HOME: machine.path, XDG_RUNTIME_DIR: machine.path, SYSTEMD_LOG_LEVEL: 'debug' },
    });
    t.strictSame(
      String(stdout).match(/(?<=\tEnvironment: ).*/g),
      Object.entries(NETWORK).map((entry) => entry.join('=')),
    );
    const { text } = await printService(machine.request('launchd'));
    const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
    const list = JSON.parse(spawnSync('python3', ['-c', script], { input: text, env: { PATH } }).stdout);
    t.strictSame(list.EnvironmentVariables, NETWORK);
  },
);

t.test('a proxy’s password is in one private file, and reaches a skill from there', async (t) => {
  const machine = makeMachine(t);
  const proxy = 'http://ada:marked$#x@127.0.0.1:3128';
  const hosts = 'intranet.example,'.repeat(70);
  Object.assign(process.env, { https_proxy: proxy, NO_PROXY: hosts, SSL_CERT_DIR: machine.path });
  machine.write(
    `${HOME}/config.yaml`,
    `commands: [{ name: look, cron: "* * * * *", run: 'echo "$https_proxy $NO_PROXY $SSL_CERT_DIR" > seen' }]`,
  );
  const seen = join(machine.home, 'seen');
  const request = (kind) => ({ ...machine.request(kind), program: DAYBELL });
  for (const kind of KINDS) t.notMatch(JSON.stringify(await installService(request(kind))), 'marked');
  t.strictSame(
    Object.entries(machine.snapshot()).flatMap(([name, text]) => (text.includes('marked') ? name : [])),
    [`${HOME}/service.env`],
  );
  t.equal(statSync(join(machine.home, 'service.env')).mode & 0o777, 0o600);

  const { node, program, home, environment } = systemd.read();
  const variables = Object.entries(environment).map((entry) => entry.join('='));
  process.env.PATH = PATH;
  const daemon = startCommand(['env', '-i', ...variables, ...node, program, 'start', '--home', home]);
  process.env.PATH = machine.file('bin');
  t.teardown(() => daemon.child.kill('SIGKILL'));
  await until('the skill has run', () => daemon.output.stdout.includes('Daybell is running'));
  daemon.child.kill('SIGTERM');
  await daemon.ended;
  t.equal(readFileSync(seen, 'utf8'), `${proxy} ${hosts} ${machine.path}\n`);

  process.env.https_proxy = `${proxy}\n`;
  await t.rejects(printService(request('cron')), { message: /^https_proxy holds a line break/ });
  for (const name of ['https_proxy', 'NO_PROXY']) delete process.env[name];
  await installService(request('cron'));
  t.notOk(existsSync(join(machine.home, 'service.env')), 'it goes once it is not needed');
});

for (const kind of KINDS) {
  t.test(`doctor checks an installed ${kind} service`, async (t) => {
    const machine = makeMachine(t);
    const { home, program } = machine;
    const check = (state = 'working', where = home) =>
      checkService(where, { state, willRun: state === 'working' })
        .map(({ status, detail }) => `${status} ${detail}`)
        .join('\n');
    const installWith = (node) =>
      MANAGERS[kind].install(
        MANAGERS[kind].text({ node: [node], program, home, log: machine.log, environment: {} }),
      );
    t.equal(check(), '');
    await installService(machine.request(kind));
    t.match(check(), new RegExp(`^ok ${kind}, in [^\n]*$`));
    t.match(check('stopped'), /^failed .*is not running this home/);
    t.match(check('working', machine.path), /^note .*for another home/);
    t.match(check('overdue', machine.path), /^failed .*for another home/);
    process.env.HTTP_PROXY = 'http://ada:marked@127.0.0.1:1';
    t.match(check(), /\nnote .*lacks HTTP_PROXY, which this shell has/);
    await installService(machine.request(kind));
    t.notMatch(check(), 'note');
    rmSync(join(home, 'service.env'));
    t.match(check(), /^failed .*service\.env, which is not there/);

    await installWith(machine.file('Cellar/node/26.0.0/bin/node'));
    t.match(check(), /^failed .*26\.0\.0\/bin\/node, which is not there\. Run `daybell service install/);
    machine.standIn('old-node', 'echo 24.9.0 undefined');
    await installWith(machine.file('bin/old-node'));
    t.match(check(), /^failed .*is version 24\.9\.0, and Daybell needs 26/);
    machine.standIn('node-26.0.0', 'echo 26.0.0 object');
    await installWith(machine.file('bin/node-26.0.0'));
    t.match(check(), /\nnote .*which an upgrade may remove/);
    rmSync(program);
    t.match(check(), /^failed .*daybell\.cjs, which is not there/);
  });
}
