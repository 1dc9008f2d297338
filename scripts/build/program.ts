// How the source becomes one file of JavaScript.
import { join } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { lazyBuiltins, onlyStartUpLibraries } from './plugins.ts';

export const ROOT = join(import.meta.dirname, '..', '..');

export const PROGRAM = {
  absWorkingDir: ROOT,
  entryPoints: ['scripts/main.ts'],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node26',
  minify: true,
  mainFields: ['module', 'main'],
  // The same library as ES modules, which start faster once bundled.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  // Code that starts from V8's cache cannot import(), so each one becomes a require().
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundleMeta.url' },
  banner: {
    js: `const bundleMeta = { get url() { return require('node:url').pathToFileURL(__filename).href; } };`,
  },
  plugins: [onlyStartUpLibraries, lazyBuiltins],
} satisfies BuildOptions;
