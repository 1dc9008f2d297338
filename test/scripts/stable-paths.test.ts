import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import t from 'tap';
import { stableNode, stableProgram } from '../../scripts/service/stable-paths.ts';
import { makeFolder } from '../support/home.ts';

/** Each Node here is a script that answers as that version does. */
function makeMachine(t) {
  const folder = makeFolder(t);
  const { PATH } = process.env;
  process.env.PATH = ['fnm_multishells/1_2/bin', 'bin'].map(folder.file).join(':');
  t.teardown(() => Object.assign(process.env, { PATH }));
  const script = (name, text) => {
    folder.write(name, `#!/bin/sh\n${text}\n`);
    chmodSync(folder.file(name), 0o755);
    return folder.file(name);
  };
  const link = (name, target) => {
    mkdirSync(dirname(folder.file(name)), { recursive: true });
    rmSync(folder.file(name), { force: true });
    symlinkSync(target, folder.file(name));
  };
  return {
    ...folder,
    script,
    link,
    node: (at, version) => script(`${at}/bin/node`, `echo ${version} object`),
  };
}

const linked = (name) => (machine, at) => machine.link(name, machine.file(at));
const shimmed = (name) => (machine, at) => machine.script(name, `exec '${machine.file(at)}/bin/node' "$@"`);

// Where a version is kept, and what the installer does to make it the current one.
const LAYOUTS = {
  Homebrew: ['brew/Cellar/node@26/*_1', linked('brew/opt/node@26')],
  fnm: ['fnm/node-versions/v*/installation', linked('fnm/aliases/default')],
  mise: ['mise/installs/node/*', linked('mise/installs/node/latest')],
  Nix: ['nix/store/abc-nodejs-*', (machine, at) => machine.link('bin/node', machine.file(`${at}/bin/node`))],
  Volta: ['.volta/tools/image/node/*', shimmed('.volta/bin/node')],
  nodenv: ['.nodenv/versions/*', shimmed('.nodenv/shims/node')],
  'an older asdf': ['.asdf/installs/nodejs/*', shimmed('.asdf/shims/node')],
  asdf: [
    '.asdf/installs/nodejs/*',
    (machine, at) => {
      machine.script('.asdf/shims/node', 'exec no-asdf-here exec node "$@"');
      machine.script('bin/asdf', `test "$1 $2" = 'exec node' && exec '${machine.file(at)}/bin/node'`);
    },
  ],
  nvm: [
    '.nvm/versions/node/v*',
    (machine, at) =>
      machine.script(
        '.nvm/nvm-exec',
        `test "$NODE_VERSION" = default && PATH='${machine.file(at)}/bin' exec "$@"`,
      ),
  ],
};

for (const [installer, [pattern, makeCurrent]] of Object.entries(LAYOUTS)) {
  t.test(`with ${installer}, the command for Node outlives an upgrade`, async (t) => {
    const machine = makeMachine(t);
    const install = (version) => {
      const at = pattern.replace('*', version);
      const node = machine.node(at, version);
      makeCurrent(machine, at);
      machine.link('fnm_multishells/1_2', machine.file(at));
      return node;
    };
    const old = install('26.1.0');
    const [file, ...words] = stableNode(old);
    install('26.2.0');
    for (const gone of [old, machine.file('fnm_multishells')]) rmSync(gone, { recursive: true });
    t.match(spawnSync(file, words, { encoding: 'utf8', env: {} }).stdout, /^26\.2\.0/);
  });
}

t.test('Node’s own path is kept where the default is too old, or there is none', async (t) => {
  const machine = makeMachine(t);
  const node = machine.node('fnm/node-versions/v26.1.0/installation', '26.1.0');
  t.strictSame(stableNode(node), [node]);
  machine.node('fnm/aliases/default', '24.9.0');
  t.strictSame(stableNode(node), [node]);
});

t.test('a link to Daybell is kept only where it will last longer than its target', async (t) => {
  const machine = makeMachine(t);
  const node = machine.node('installs/node/26.1.0', '26.1.0');
  const chosenFor = (target) => {
    machine.link('bin/daybell', machine.script(target, ''));
    return stableProgram(machine.file('bin/daybell'), node).slice(machine.path.length + 1);
  };
  t.equal(chosenFor('.pnpm/daybell@0.1.0/daybell.cjs'), 'bin/daybell');
  for (const target of ['checkout/daybell.cjs', 'installs/node/26.1.0/lib/daybell.cjs'])
    t.equal(chosenFor(target), target);
});
