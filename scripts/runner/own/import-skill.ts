// Imports the owner's code, with this very process's API as 'daybell', and says where it went wrong.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { codeOf, messageOf } from '../../../rules/errors.ts';
import { prepareNetwork } from '../../../skills/_kit/network.ts';
import * as api from '../../../skills/_kit/published.ts';
import { SKILL_FILE } from './folders.ts';
import { realImport } from './real-import.cjs';

/** Nothing on the disk points at the installation, so it may move or be upgraded. */
function provideApi(): void {
  Reflect.set(globalThis, Symbol.for('daybell'), api);
  const source = `export const { ${Object.keys(api)} } = globalThis[Symbol.for('daybell')];`;
  const url = `data:text/javascript,${encodeURIComponent(source)}`;
  registerHooks({
    resolve: (name, context, next) =>
      name === 'daybell' ? { url, shortCircuit: true } : next(name, context),
  });
}

export async function importSkill(folder: string): Promise<Record<string, unknown>> {
  const file = join(folder, SKILL_FILE);
  if (!existsSync(file))
    throw new Error('there is no such file. Give your code that name, or remove the folder.');
  provideApi();
  prepareNetwork();
  return realImport(pathToFileURL(file).href);
}

/** The innermost line of the owner's own code in a stack. */
function frameIn(stack: string, folder: string): string | undefined {
  const inside = `${pathToFileURL(realpathSync(folder)).href}/`;
  const [, url, line] =
    [...stack.matchAll(/(file:\S+?):(\d+)/g)].find(
      ([frame]) => frame.startsWith(inside) && !frame.includes('/node_modules/', inside.length - 1),
    ) ?? [];
  return url && `${fileURLToPath(url)}, line ${line}`;
}

/** Node tells where a module's syntax is wrong only when that ends the process. */
function badSyntaxIn(folder: string): string | undefined {
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.mjs'))) {
    const { stderr } = spawnSync(process.execPath, ['--check', join(folder, name)], { encoding: 'utf8' });
    const line = /\.mjs:(\d+)\n/.exec(stderr)?.[1];
    if (line) return `${join(folder, name)}, line ${line}`;
  }
  return undefined;
}

function remedyFor(error: unknown, folder: string): string {
  if (codeOf(error) === 'ERR_MODULE_NOT_FOUND')
    return `. Check the name, or run \`npm install\` in ${folder}.`;
  return /\bz\.\w+\(.* is not a function/.test(messageOf(error))
    ? '. This z is Zod Mini: write z.optional(z.string()), z._default(z.number(), 0) or z.number().check(z.minimum(1)).'
    : '';
}

export function explain(error: unknown, folder: string): string {
  const { stack = '', cause } = Object(error);
  const place = frameIn(String(stack), folder) ?? (error instanceof SyntaxError && badSyntaxIn(folder));
  // All that fetch() says itself is "fetch failed".
  const why = error instanceof TypeError && cause ? ` (${codeOf(cause) ?? messageOf(cause)})` : '';
  return `${place || join(folder, SKILL_FILE)}: ${messageOf(error)}${why}${remedyFor(error, folder)}`;
}
