// Builds dist/: a bundle for the daemon, one for all else, and the launcher that picks between them.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { noticesFor } from './notices.ts';
import { onlyDaemon } from './plugins.ts';
import { PROGRAM, ROOT } from './program.ts';

const dist = join(ROOT, 'dist');
const inputs = new Set<string>();
const buildIds: string[] = [];

const source = (path: string) => readFileSync(join(ROOT, path), 'utf8');

async function bundle(options: BuildOptions): Promise<string> {
  const { outputFiles, metafile } = await build({ ...options, metafile: true, write: false });
  for (const input of Object.keys(metafile.inputs)) inputs.add(input);
  return outputFiles[0]?.text ?? '';
}

/** Bundles the program in the form that the launcher runs: its hash, and then one function. */
async function program(...plugins: Plugin[]): Promise<string> {
  const bundled = await bundle({ ...PROGRAM, plugins: [...PROGRAM.plugins, ...plugins] });
  // esbuild leaves other scripts unescaped in regular expressions, and ASCII is the fastest to load.
  const code = bundled.replace(
    /[^\0-\x7f]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const id = hash('sha256', code).slice(0, 16);
  buildIds.push(id);
  return `// ${id}\n(function (require, __filename) {${code}\n})`;
}

const files: Record<string, string> = {
  'bundle.cjs': await program(),
  'daemon.cjs': await program(onlyDaemon),
  // This is for code that Daybell does not host, such as a skill's own tests.
  'api.js': await bundle({
    absWorkingDir: ROOT,
    entryPoints: ['skills/_kit/published.ts'],
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
  }),
  'real-import.cjs': source('scripts/runner/own/real-import.cjs'),
  'THIRD-PARTY-LICENCES.txt': noticesFor(ROOT, inputs),
  'daybell.cjs': `#!/usr/bin/env node\n${source('scripts/build/require-node.cjs')}\n${source('scripts/build/launcher.cjs')}`,
};

mkdirSync(dist, { recursive: true });
for (const [name, text] of Object.entries(files)) {
  const path = join(dist, name);
  // It is written atomically, since a running daemon starts its skills from these files.
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text)
    writeFileAtomic.sync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}
// What an earlier build left would otherwise be packed with this one.
for (const entry of readdirSync(dist, { withFileTypes: true })) {
  const isCurrent = entry.name in files || buildIds.some((id) => entry.name.startsWith(id));
  if (entry.isFile() && !isCurrent) rmSync(join(dist, entry.name), { force: true });
}
