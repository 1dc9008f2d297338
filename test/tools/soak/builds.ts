// Builds what the soak runs, if need be with one safeguard taken out. The product has no such switch.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { PROGRAM, ROOT } from '../../../scripts/build/program.ts';

export { ROOT };

export interface Removal {
  file: string;
  find: string;
  put: string;
}

export const REMOVALS = {
  // A holder no longer deletes the folders of those before it, which leaves the bare lock.
  fence: { file: 'state/transaction.ts', find: 'if (other !== staging) rmSync(', put: 'if (false) rmSync(' },
  // Each attempt at a message looks like a new one.
  keys: {
    file: 'state/files/outbox.ts',
    find: 'function messageId(skill: string, key: string): string {',
    put: 'function messageId(skill: string) { const key = Math.random();',
  },
} satisfies Record<string, Removal>;

function removing({ file, find, put }: Removal): Plugin {
  return {
    name: 'remove-safeguard',
    setup({ onLoad, onEnd }) {
      let wasFound = false;
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (path !== join(ROOT, file)) return undefined;
        const parts = readFileSync(path, 'utf8').split(find);
        wasFound = parts.length === 2;
        return { contents: parts.join(put), loader: 'ts' };
      });
      onEnd(() => ({ errors: wasFound ? [] : [{ text: `${file} does not hold "${find}" exactly once.` }] }));
    },
  };
}

/** `folder` must be under node_modules, where the libraries that are left out can be found. */
export async function buildWorker(folder: string, removal?: Removal): Promise<string> {
  const outfile = join(folder, 'worker.mjs');
  await build({
    entryPoints: [join(ROOT, 'test', 'tools', 'soak', 'worker.ts')],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    logLevel: 'silent',
    plugins: removal ? [removing(removal)] : [],
  });
  return outfile;
}

export async function buildProgram(folder: string, removal: Removal): Promise<string> {
  const outfile = join(folder, 'dist', 'daybell.cjs');
  await build({ ...PROGRAM, outfile, logLevel: 'silent', plugins: [...PROGRAM.plugins, removing(removal)] });
  return outfile;
}
