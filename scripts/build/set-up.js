// Makes a fresh clone ready to run: installs the packages if they are missing or outdated, then builds.
// It is JavaScript so that an older Node gets as far as being told so.
import './require-node.cjs';
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..', '..');

/** @param {string} path */
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (
  changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json') ||
  !changedAt('node_modules/esbuild')
) {
  console.error('Installing packages…');
  // Its report goes to stderr, to keep stdout for what Daybell prints.
  execFileSync('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}
await import('./bundle.ts');
