// What the build leaves out of a program file.
import { basename, join, relative } from 'node:path';

/**
 * commander loads child_process for a feature that Daybell does not use, at a tenth of a start-up.
 * @type {import('esbuild').Plugin}
 */
export const leanCommander = {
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
  'chrono-node/en',
];

/**
 * @param {Map<string, string>} apart Receives the name of each file to make, and what to make it from.
 * @returns {import('esbuild').Plugin}
 */
export function largeLibrariesApart(apart) {
  /** @param {string} name @param {string} source */
  const setApart = (name, source) => {
    const file = `${name.replace(/^@/, '').replaceAll('/', '-')}.cjs`;
    apart.set(file, source);
    return { path: `./${file}`, external: true };
  };
  return {
    name: 'large-libraries-apart',
    setup({ onResolve }) {
      onResolve({ filter: new RegExp(`^(${LARGE_LIBRARIES.join('|')})$`) }, ({ path }) =>
        setApart(path, path),
      );
      // Such a file gathers the parts of a library that has several entry points.
      onResolve({ filter: /\.library\.ts$/ }, ({ path, resolveDir }) =>
        setApart(basename(path, '.library.ts'), join(resolveDir, path)),
      );
      onResolve({ filter: /\/real-import\.cjs$/ }, () => ({ path: './real-import.cjs', external: true }));
    },
  };
}

const DISPATCHERS = /^(scripts\/main|scripts\/cli\/(.*commands|night\/.*)|skills\/index)\.ts$/;

/**
 * A process runs one command or one skill, so a program file made for a few needs the code of no other.
 * @param {string} root @param {RegExp} kept
 * @returns {import('esbuild').Plugin}
 */
export function onlyBranches(root, kept) {
  return {
    name: 'only-branches',
    setup({ onResolve }) {
      onResolve({ filter: /\.ts$/ }, ({ kind, importer, path }) =>
        kind === 'dynamic-import' && DISPATCHERS.test(relative(root, importer)) && !kept.test(path)
          ? { path, external: true }
          : undefined,
      );
    },
  };
}
