// Times and weighs whole processes.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

// Settings such as NODE_EXTRA_CA_CERTS slow bare Node's start, which would flatter every ratio.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_')),
);

export interface Trial {
  args: string[];
  /** For its standard input. */
  typed?: string;
  /** Not timed. */
  prepare?(): unknown;
}

export function node(
  args: readonly string[],
  { NODE_OPTIONS, typed }: { NODE_OPTIONS?: string; typed?: string } = {},
): Promise<{ stdout: string; stderr: string }> {
  const ended = promisify(execFile)(process.execPath, args, {
    env: { ...env, NODE_OPTIONS },
    maxBuffer: 2 ** 30,
  });
  if (typed) ended.child.stdin?.end(typed);
  return ended;
}

export function median(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;
}

/** Median milliseconds. The trials take turns, so a change in the machine's pace affects them alike. */
export async function timeAll<Name extends string>(
  rounds: number,
  trials: Record<Name, Trial>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Trial>(trials).map(([name, trial]) => ({
    name,
    trial,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { trial, times } of entries) {
      await trial.prepare?.();
      const started = performance.now();
      await node(trial.args, trial);
      // The first round warms the caches.
      if (round > 0) times.push(performance.now() - started);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** The MiB of the command's largest process. */
export async function peakMemory(args: readonly string[]): Promise<number> {
  const report = 'process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const { stderr } = await node(args, {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(report)}`,
  });
  return Math.max(...(stderr.match(/^\d+$/gm) ?? []).map(Number)) / 1024;
}

/** The resident MiB of each command and its children, once all have been up for `wait` milliseconds. */
export async function idleMemory(commands: readonly string[][], wait: number): Promise<number[]> {
  const children = commands.map((args) => spawn(process.execPath, args, { env, stdio: 'ignore' }));
  const exits = children.map((child) => once(child, 'exit'));
  await sleep(wait);
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number]);
  const weigh = (root: number | undefined): number =>
    processes.reduce(
      (sum, [pid, parent, rss]) => sum + (pid === root ? rss : parent === root ? weigh(pid) : 0),
      0,
    );
  const sizes = children.map(({ pid }) => weigh(pid) / 1024);
  for (const child of children) child.kill();
  await Promise.all(exits);
  return sizes;
}

/** The sum of the sizes of the files in these folders, which may lie inside each other. */
export function mebibytesIn(folders: readonly string[]): number {
  const files = folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => resolve(parentPath, name));
  return [...new Set(files)].reduce((sum, file) => sum + statSync(file).size, 0) / 2 ** 20;
}
