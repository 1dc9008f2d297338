// Paths to Node and to Daybell that still work after an upgrade has removed a version's own folder.
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { SECOND } from '../../rules/time.ts';
import { reasonOf } from './manager.ts';

const OLDEST_NODE = 26;
const TIME_LIMIT = 20 * SECOND;

/** Such a path disappears with its version, or with the shell that fnm or npx made it for. */
export function isShortLived(path: string): boolean {
  return /\d+\.\d+\.\d+|\/nix\/store\/|^\/snap\/[^/]+\/\d|\/fnm_multishells\/|\/_npx\//.test(path);
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).filter(existsSync);
}

/** Where each installer keeps a version of Node, and the commands that follow it from version to version. */
const INSTALLERS: Record<string, [RegExp, (root: string, name: string) => string[][]]> = {
  homebrew: [/^(.*)\/Cellar\/([^/]+)\//, (root, name) => [[`${root}/opt/${name}/bin/node`]]],
  snap: [/^(\/snap)\/([^/]+)\//, (root, name) => [[`${root}/${name}/current/bin/node`]]],
  fnm: [/^(.*)\/node-versions\//, (root) => [[`${root}/aliases/default/bin/node`]]],
  mise: [/^(.*\/installs\/node)\//, (root) => [[`${root}/latest/bin/node`]]],
  volta: [/^(.*)\/tools\/image\/node\//, (root) => [[`${root}/bin/node`]]],
  nvm: [
    /^(.*)\/versions\/node\//,
    (root) => [['/usr/bin/env', 'NODE_VERSION=default', `${root}/nvm-exec`, 'node']],
  ],
  nodenv: [/^(.*)\/versions\/\d/, (root) => [[`${root}/shims/node`]]],
  // A newer asdf's shims look for it on the PATH, which a service does not have.
  asdf: [
    /^(.*)\/installs\/nodejs\//,
    (root) => [[`${root}/shims/node`], ...onPath('asdf').map((asdf) => [asdf, 'exec', 'node'])],
  ],
};

/** Starts Node as a service would, with nothing of this shell's, and says what is wrong with it, if anything. */
export function faultOfNode([file = '', ...words]: readonly string[]): string | undefined {
  const ended = spawnSync(file, [...words, '-p', 'process.versions.node + " " + typeof Temporal'], {
    cwd: homedir(),
    env: { HOME: homedir(), PATH: '/usr/bin:/bin' },
    timeout: TIME_LIMIT,
  });
  if (ended.status !== 0) return `does not start (${reasonOf(file, ended)})`;
  const [version = '', temporal] = String(ended.stdout).trim().split(' ');
  if (!(Number.parseInt(version, 10) >= OLDEST_NODE))
    return `is version ${version}, and Daybell needs ${OLDEST_NODE} or later`;
  return temporal === 'undefined' ? 'was built without Temporal' : undefined;
}

/** The command that starts Node. It is `node` itself where nothing more lasting works. */
export function stableNode(node: string): string[] {
  const installers = Object.values(INSTALLERS).flatMap(([pattern, commands]) => {
    const [, root, name = ''] = pattern.exec(node) ?? [];
    return root === undefined ? [] : commands(root, name);
  });
  // A link may outlast the version too, as a Nix profile does.
  const links = [process.argv0, ...onPath('node')]
    .filter((path) => isAbsolute(path) && existsSync(path) && realpathSync(path) === node)
    .map((path) => [path]);
  const lasting = [...installers, ...links].filter((command) => !command.some(isShortLived));
  return lasting.find((command) => command[0] === node || !faultOfNode(command)) ?? [node];
}

export function stableProgram(invoked: string, node: string): string {
  const real = realpathSync(invoked);
  // A link into the folder of whichever Node is current would lead nowhere as soon as that changes.
  const isInsideNode = real.startsWith(`${dirname(dirname(node))}/lib/`);
  return isShortLived(real) && !isInsideNode && !isShortLived(invoked) ? resolve(invoked) : real;
}
