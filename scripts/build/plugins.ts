// What the build leaves out of a bundle.
import { isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';

/** What a tick, a quick command or a look at the calendar needs. Every other library loads when it is used. */
const START_UP_LIBRARIES = new Set([
  '@exodus/bytes',
  'commander',
  'fastest-levenshtein',
  'ical.js',
  'luxon',
  'node-cron',
  'proper-lockfile',
  'windows-iana',
  'write-file-atomic',
  'yaml',
  'zod',
]);

const packageOf = (path: string) => path.split('/', path.startsWith('@') ? 2 : 1).join('/');

export const onlyStartUpLibraries: Plugin = {
  name: 'only-start-up-libraries',
  setup({ onResolve }) {
    onResolve({ filter: /^[^./]/ }, ({ path, importer }) => {
      if (isBuiltin(path) || importer.includes('/node_modules/')) return undefined;
      // The owner's skills get all of zod, which is ten times what Daybell uses of it.
      const isBundled = START_UP_LIBRARIES.has(packageOf(path)) && !importer.endsWith('/_kit/published.ts');
      return isBundled ? undefined : { path, external: true };
    });
    onResolve({ filter: /\/real-import\.cjs$/ }, () => ({ path: './real-import.cjs', external: true }));
  },
};

/** commander and node-cron import these for features that a tick does not use, at a tenth of its time each. */
export const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(node:)?(child_process|crypto)$/ }, ({ importer, path }) =>
      /\/node_modules\/(commander|node-cron)\//.test(importer) ? { path, namespace: 'lazy' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `
        const builtin = new Proxy({}, { get: (_, name) => process.getBuiltinModule('${path}')[name] });
        export default builtin;
        export const fork = (...values) => builtin.fork(...values);
        export const randomUUID = () => builtin.randomUUID();`,
    }));
  },
};

/** The daemon stays in memory all day, so its bundle holds the command line and no other command or skill. */
export const onlyDaemon: Plugin = {
  name: 'only-daemon',
  setup({ onResolve }) {
    onResolve({ filter: /\.ts$/ }, ({ kind, path, importer }) => {
      const isChoice = kind === 'dynamic-import' && /\/scripts\/(main\.ts|cli\/)/.test(importer);
      const isNeeded = /\/(cli\/program|daemon\/commands)\.ts$/.test(path);
      return isChoice && !isNeeded ? { path, external: true } : undefined;
    });
  },
};
