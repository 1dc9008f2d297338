// Builds dist/: the program files, a file for each large library, and the launcher that picks among them.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { noticesFor } from './notices.js';
import { largeLibrariesApart, leanCommander, onlyBranches } from './plugins.js';

const root = join(import.meta.dirname, '..', '..');
const dist = join(root, 'dist');

// What runs all day starts from a file that holds little else. Each command named here also keeps its own compiled code.
const PROGRAMS = {
  runner: { commands: ['tick', 'status', 'daemon-pass'], kept: /\/(program|pass|running|status)\.ts$/ },
  daemon: { commands: ['start'], kept: /\/(program|daemon)\.ts$/ },
  heartbeat: {
    commands: ['host-heartbeat', 'host-tz-sync'],
    kept: /\/(host|index|heartbeat\/run|tz-sync\/run)\.ts$/,
  },
  bundle: {
    commands: [
      'agenda',
      'chat',
      'mcp',
      'host-check-calendar',
      'host-deliver',
      'host-morning-brief',
      'host-watch-prs',
    ],
    kept: /./,
  },
};

/** @type {Set<string>} */
const inputs = new Set();
/** @type {Map<string, string>} */
const apart = new Map();

/** @param {import('esbuild').BuildOptions} options */
async function bundle(options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node26',
    minify: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleMeta.url' },
    banner: {
      js: `const bundleMeta = { get url() { return require('node:url').pathToFileURL(__filename).href; } };`,
    },
    ...options,
    metafile: true,
    write: false,
  });
  for (const input of Object.keys(metafile.inputs)) inputs.add(input);
  return outputFiles[0]?.text ?? '';
}

/** @param {RegExp} kept */
async function program(kept) {
  const code = await bundle({
    entryPoints: ['scripts/main.ts'],
    mainFields: ['module', 'main'],
    // The same library as ES modules, which start faster once bundled.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    plugins: [leanCommander, largeLibrariesApart(apart), onlyBranches(root, kept)],
  });
  // esbuild leaves other scripts unescaped in regular expressions, and ASCII is the fastest to load.
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** @type {Map<string, string>} */
const files = new Map();
/** @type {string[]} */
const ids = [];
await Promise.all(
  Object.entries(PROGRAMS).map(async ([name, { kept }]) => {
    const code = await program(kept);
    const id = hash('sha256', code).slice(0, 16);
    ids.push(id);
    files.set(`${name}.cjs`, `// ${id}\n(function (require, __filename) {${code}\n})`);
  }),
);
for (const [name, source] of apart) {
  const contents = `module.exports = require(${JSON.stringify(source)});`;
  files.set(name, await bundle({ stdin: { contents, resolveDir: root } }));
}
const programOf = Object.entries(PROGRAMS).flatMap(([name, { commands }]) =>
  commands.map((command) => [command, name]),
);
/** @param {string} path */
const source = (path) => readFileSync(join(root, path), 'utf8');
// For code that Daybell does not host, such as a skill's own tests.
files.set(
  'api.js',
  await bundle({
    entryPoints: ['skills/_kit/api.ts'],
    format: 'esm',
    packages: 'external',
    minify: false,
    banner: {},
    supported: {},
  }),
);
files.set('real-import.cjs', source('scripts/runner/own/real-import.cjs'));
files.set('THIRD-PARTY-LICENCES.txt', noticesFor(root, inputs));
files.set(
  'daybell.cjs',
  source('scripts/build/launcher.cjs').replace('new Map()', `new Map(${JSON.stringify(programOf)})`),
);

mkdirSync(dist, { recursive: true });
for (const [name, text] of files) {
  const path = join(dist, name);
  // Atomically, since a running daemon starts its skills from these files.
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text)
    writeFileAtomic.sync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}
for (const name of readdirSync(dist))
  if (name.includes('.cache') && !ids.some((id) => name.startsWith(id))) rmSync(join(dist, name));
