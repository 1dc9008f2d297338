import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { PROGRAM } from '../../scripts/build/program.ts';
import { processStart } from '../../state/claims.ts';
import { makeFolder } from './home.ts';

export const ROOT = join(import.meta.dirname, '..', '..');
export const DAYBELL = join(ROOT, 'dist', 'daybell.cjs');

export const RUNTIME_WARNING = /\(node:\d+\) .*Warning/;

// tap loads its own modules into every child through NODE_OPTIONS. Users' processes have none.
const WITHOUT_TAP = ['-u', 'NODE_OPTIONS', '-u', 'DAYBELL_HOME'];

export function startCommand(command, env = {}, stdin = 'ignore') {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const child = spawn('env', [...WITHOUT_TAP, ...variables, ...command], {
    stdio: [stdin, 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const ended = once(child, 'close').then(([code, signal]) => {
    // So every test that starts a process also shows that it prints no warning.
    assert.doesNotMatch(output.stderr, RUNTIME_WARNING);
    return { code, signal, ...output };
  });
  return { child, output, ended };
}

export function startNode(t, args, env = {}) {
  const started = startCommand([process.execPath, ...args], env);
  t.teardown(() => started.child.kill('SIGKILL'));
  return started;
}

export function daybell(args, env = {}) {
  return startCommand([process.execPath, DAYBELL, ...args], env).ended;
}

/** The built command, bound to one home. */
export function cliFor(home) {
  const run = (...args) => daybell([...args, '--home', home.path]);
  const json = async (...args) => {
    const { code, stdout, stderr } = await run(...args, '--json');
    if (code !== 0) throw new Error(`daybell ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  };
  return { run, json };
}

export function buildFixture(t, name) {
  const outfile = makeFolder(t).file(`${name}.cjs`);
  buildSync({
    entryPoints: [join(ROOT, 'test', 'fixtures', `${name}.ts`)],
    outfile,
    bundle: true,
    platform: 'node',
    // node-cron reads import.meta.url as it loads.
    define: PROGRAM.define,
    banner: PROGRAM.banner,
  });
  return outfile;
}

export async function until(what, condition) {
  for (let tries = 0; tries < 1200; tries++) {
    const result = await condition();
    if (result) return result;
    await sleep(25);
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

export const isGone = (pid) => !processStart(Number(pid));

/** Linux only. */
export function processesUnder(pid) {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return children.flatMap((child) => [child, ...processesUnder(child)]);
  } catch {
    return [];
  }
}
