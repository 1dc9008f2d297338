// Builds dist/: the program as one file, a file for each large library, and the launcher that starts it.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';

const root = join(import.meta.dirname, '..', '..');
const dist = join(root, 'dist');

/**
 * commander loads child_process for a feature that Daybell does not use, at a tenth of a start-up.
 * @type {import('esbuild').Plugin}
 */
const leanCommander = {
  name: 'lean-commander',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ importer, path }) =>
      importer.includes('/commander/') ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

// Each has a file of its own, so that only the process that uses it has to read it. They are
// devDependencies, or they would be installed twice.
const LARGE_LIBRARIES = [
  'tsdav',
  'imapflow',
  'postal-mime',
  'htmlparser2',
  'feedsmith',
  'nodemailer',
  'oauth4webapi',
  '@photostructure/tz-lookup',
  '@clack/prompts',
  'grammy',
  'chrono-node/en',
  'croner',
];

/** What each file beside the program is made from, by its name. */
const apart = new Map();

/** @param {string} name @param {string} source */
function setApart(name, source) {
  const file = `${name.replace(/^@/, '').replaceAll('/', '-')}.cjs`;
  apart.set(file, source);
  return { path: `./${file}`, external: true };
}

/** @type {import('esbuild').Plugin} */
const largeLibrariesApart = {
  name: 'large-libraries-apart',
  setup({ onResolve }) {
    onResolve({ filter: /^[@a-z]/ }, ({ path }) =>
      LARGE_LIBRARIES.includes(path) ? setApart(path, path) : undefined,
    );
    onResolve({ filter: /\/real-import\.cjs$/ }, () => ({ path: './real-import.cjs', external: true }));
    // Such a file gathers the parts of a library that has several entry points.
    onResolve({ filter: /\.library\.ts$/ }, ({ path, resolveDir }) =>
      setApart(basename(path, '.library.ts'), join(resolveDir, path)),
    );
  },
};

/** @param {import('esbuild').BuildOptions} options */
async function bundle(options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    minify: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: `const bundleUrl = require('node:url').pathToFileURL(__filename).href;` },
    ...options,
    write: false,
  });
  return outputFiles[0]?.text ?? '';
}

const program = await bundle({
  entryPoints: ['scripts/main.ts'],
  mainFields: ['module', 'main'],
  // The same library as ES modules, which start faster once bundled.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  plugins: [leanCommander, largeLibrariesApart],
});
// esbuild leaves other scripts unescaped in regular expressions, and ASCII is the fastest to load.
const code = program.replace(
  /[^\0-\x7f]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
);
const id = hash('sha256', code).slice(0, 16);

const files = new Map([
  ['bundle.cjs', `// ${id}\n(function (require, __filename) {${code}\n})`],
  ['daybell.cjs', readFileSync(join(import.meta.dirname, 'launcher.cjs'), 'utf8')],
  ['real-import.cjs', readFileSync(join(root, 'scripts/runner/own/real-import.cjs'), 'utf8')],
]);
for (const [name, source] of apart) {
  files.set(
    name,
    await bundle({
      stdin: { contents: `module.exports = require(${JSON.stringify(source)});`, resolveDir: root },
    }),
  );
}

mkdirSync(dist, { recursive: true });
for (const [name, text] of files) {
  const path = join(dist, name);
  // Atomically, since a running daemon starts its skills from these files.
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text)
    writeFileAtomic.sync(path, text, { mode: 0o755 });
}
for (const name of readdirSync(dist))
  if (name.includes('.cache') && !name.startsWith(id)) rmSync(join(dist, name));
