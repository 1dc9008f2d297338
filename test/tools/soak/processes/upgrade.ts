// Upgrades Node under the service, as a package manager does, and plays the service manager's part.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  copyFileSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { HOUR, iso, MINUTE } from '../../../../rules/time.ts';
import { createHome } from '../../../../state/create-home.ts';
import { counted, type Figure, none, type Order } from '../figure.ts';
import { briefDate } from '../oracle/reading.ts';
import { serveReceiver } from '../receiver.ts';
import { NO_DISK_ALERTS } from '../year/services.ts';
import { daybell } from './command.ts';
import { morning } from './ledger.ts';

/** Where each installer keeps a version, and its link to the current one. */
const LAYOUTS = [
  { name: 'Homebrew', kept: 'Cellar/node/*', link: 'opt/node' },
  { name: 'fnm', kept: 'node-versions/v*/installation', link: 'aliases/default' },
  { name: 'mise', kept: 'installs/node/*', link: 'installs/node/latest' },
  { name: 'Nix', kept: 'nix/store/nodejs-*', link: 'profile' },
];

const LONGEST_LIFE = 3 * MINUTE;
const run = promisify(execFile);

function startDaemon([file = '', ...words]: readonly string[], now: number) {
  const child = spawn(file, [...words, '--now', iso(now)], {
    env: { PATH: '/usr/bin:/bin' },
    timeout: LONGEST_LIFE,
  });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const ended = once(child, 'close').then(
    ([code]) => ({ code, stderr }),
    (error) => ({ code: undefined, stderr: String(error) }),
  );
  const running = new Promise((resolve) =>
    child.stdout.on('data', (text) => String(text).includes('Daybell is running') && resolve(undefined)),
  );
  process.once('exit', () => child.kill());
  return { child, ended, ready: Promise.race([running, ended]) };
}

async function upgrade(order: Order, binary: string, { name, kept, link }: (typeof LAYOUTS)[number]) {
  const [root, home] = [join(dirname(binary), name), join(order.folder, name)];
  const receiver = await serveReceiver();
  createHome(home);
  writeFileSync(join(home, 'config.yaml'), `home_zone: UTC\n${NO_DISK_ALERTS}${receiver.config}`);
  const install = (version: string) => {
    const folder = join(root, kept.replace('*', version));
    for (const made of [join(folder, 'bin'), dirname(join(root, link))]) mkdirSync(made, { recursive: true });
    linkSync(binary, join(folder, 'bin', 'node'));
    rmSync(join(root, link), { force: true });
    symlinkSync(folder, join(root, link));
    return folder;
  };
  const old = install('26.0.0');
  const definition = async (kind: string) => {
    const words = [order.program, 'service', 'print', '--kind', kind, '--home', home];
    return (await run('node', words, { env: { PATH: join(root, link, 'bin') } })).stdout;
  };
  const command =
    (/^ExecStart=(.*)/m.exec(await definition('systemd'))?.[1] ?? '').match(/"[^"]*"|\S+/g) ?? [];
  const service = command.map((word) => word.replaceAll('"', ''));
  const cronLine = (await definition('cron')).replace('* * * * * ', '');
  const status = async (now: number) => (await daybell({ ...order, home }, ['status'], now)).stdout;
  const briefs = () => receiver.receipts.flatMap((letter) => briefDate(letter) ?? []).length;

  const first = startDaemon(service, morning(0) - HOUR);
  await first.ready;
  install('26.0.1');
  rmSync(old, { recursive: true });
  // A saved configuration wakes the daemon, which spares the wait for the next minute.
  if (order.short) appendFileSync(join(home, 'config.yaml'), '\n');
  const { code, stderr } = await first.ended;
  const meanwhile = await status(morning(0) - HOUR + MINUTE);

  const second = startDaemon(service, morning(0) + MINUTE);
  await second.ready;
  const afterwards = await status(morning(0) + 2 * MINUTE);
  second.child.kill();
  await second.ended;
  const byDaemon = briefs();
  await run('/bin/sh', ['-c', cronLine.replace(' tick ', ` tick --now ${iso(morning(1))} `)]).catch(() => {});
  receiver.close();

  return {
    'Daemons that did not exit with 1 and the cause': code !== 1 || !stderr.includes('Node is no longer at'),
    'Stops that status did not show': !/^Stopped.*Problems: unknown/s.test(meanwhile),
    'Services that did not start again': !afterwards.startsWith('Working'),
    'Briefs missed or doubled by the daemon': byDaemon !== 1,
    'Briefs missed or doubled by the cron line': briefs() - byDaemon !== 1,
  };
}

export async function soakUpgrade(order: Order): Promise<Figure[]> {
  // Not among the homes, whose file system may be small or forbid programs.
  const installations = mkdtempSync(join(tmpdir(), 'daybell-node-'));
  process.once('exit', () => rmSync(installations, { recursive: true, force: true }));
  const binary = join(installations, 'node');
  copyFileSync(process.execPath, binary);

  const layouts = order.short ? LAYOUTS.slice(0, 1) : LAYOUTS;
  const found = new Map<string, string[]>();
  await Promise.all(
    layouts.map(async (layout) => {
      for (const [kind, isSo] of Object.entries(await upgrade(order, binary, layout)))
        found.set(kind, [...(found.get(kind) ?? []), ...(isSo ? [layout.name] : [])]);
    }),
  );
  return [
    counted('Upgrades of Node', layouts.length),
    ...Array.from(found, ([kind, cases]) => none(kind, cases)),
  ];
}
