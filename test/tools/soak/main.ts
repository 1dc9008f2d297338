// Puts Daybell through a year of faults, and prints each figure beside its target. Run it with `npm run soak`.

import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../../../rules/errors.ts';
import { HOUR, SECOND } from '../../../rules/time.ts';
import { table } from '../../../rules/wording.ts';
import { buildProgram, buildWorker, REMOVALS, type Removal, ROOT } from './builds.ts';
import { atLeast, type Figure, none, type Order } from './figure.ts';
import type { JobName } from './worker.ts';

const MISSES_SHOWN = 5;
const OWN_MOUNTS = ['unshare', '--map-root-user', '--mount'];

const PARTS: Record<string, () => Promise<Figure[]>> = {
  year: () => work('year'),
  signals: () => work('signals'),
  disk: () => work('disk'),
  damage: () => work('damage'),
  editor: () => work('editor'),
  upgrade: () => work('upgrade'),
  'no-fence': () => without(REMOVALS.fence, 'suspensions', 'Acknowledged updates lost'),
  'no-keys': async () => [
    ...(await without(REMOVALS.keys, 'kills', 'Briefs doubled')),
    ...(short ? [] : await without(REMOVALS.keys, 'fortnight', 'Briefs doubled')),
  ],
};

function wholeNumber(typed: string): number {
  if (!/^\d{1,9}$/.test(typed)) throw new InvalidArgumentError('Give a whole number of up to nine digits.');
  return Number(typed);
}

const command = new Command('npm run soak --')
  .addArgument(new Argument('[parts...]', 'the parts to run; all by default').choices(Object.keys(PARTS)))
  .option('--seed <number>', 'decides every fault', wholeNumber, 1)
  .option('--short', 'the form that CI runs', false)
  .option('--keep', 'leave the homes behind, to look into a miss', false)
  .parse(process.argv.slice(2), { from: 'user' });
const { seed, short, keep } = command.opts<{ seed: number; short: boolean; keep: boolean }>();
const chosen = Object.entries(PARTS).filter(
  ([name]) => command.args.length === 0 || command.args.includes(name),
);

const builds = mkdtempSync(join(ROOT, 'node_modules', '.daybell-soak-'));
// A signal cannot undo a write, synced or not, so a disk would only make the soak slower.
const homes = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'daybell-soak-'));
const stopping = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopping.abort());

async function work(job: JobName, removal?: Removal): Promise<Figure[]> {
  const built = mkdtempSync(join(builds, `${job}-`));
  const order: Order = {
    seed,
    short,
    program:
      removal && job !== 'fortnight' ? await buildProgram(built, removal) : join(ROOT, 'dist', 'daybell.cjs'),
    trap: join(ROOT, 'test', 'tools', 'soak', 'processes', 'trap.cjs'),
    folder: mkdtempSync(join(homes, `${job}-`)),
    mayMount: job === 'disk' && spawnSync('unshare', [...OWN_MOUNTS.slice(1), 'true']).status === 0,
  };
  const node = [process.execPath, await buildWorker(built, removal), job, JSON.stringify(order)];
  const [file = '', ...words] = order.mayMount ? [...OWN_MOUNTS, ...node] : node;
  const { stdout } = await promisify(execFile)(file, words, {
    env: { PATH: process.env.PATH },
    timeout: HOUR,
    signal: stopping.signal,
    maxBuffer: Infinity,
  });
  return JSON.parse(stdout);
}

/** The check of that name has to go red without the safeguard, and the full form shows it green with it. */
async function without(removal: Removal, job: JobName, name: string): Promise<Figure[]> {
  const missesIn = (figures: Figure[]) => figures.find((figure) => figure.name === name)?.misses ?? [];
  const red = atLeast(`${name} without it (${job})`, missesIn(await work(job, removal)).length, 1);
  return short ? [red] : [red, none('… and with it', missesIn(await work(job)))];
}

async function runPart([part, run]: (typeof chosen)[number]): Promise<(Figure & { part: string })[]> {
  const started = performance.now();
  const figures = await run().catch((error) => [none('Errors that ended it', [messageOf(error)])]);
  console.error(`${part} took ${Math.round((performance.now() - started) / SECOND)} s.`);
  return figures.map((figure) => ({ ...figure, part }));
}

// Side by side, since much of the time goes in waiting for locks to go stale.
const figures = (await Promise.all(chosen.map(runPart))).flat();
for (const folder of keep ? [builds] : [builds, homes])
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

console.log(`Seed ${seed}${short ? ', short form' : ''}, Node ${process.version}\n`);
console.log(
  table([
    ['Part', 'Figure', 'Measured', 'Target', ''],
    ...figures.map(({ part, name, value, target = '', misses }) => [
      part,
      name,
      String(value),
      target,
      target && (misses.length > 0 ? 'MISSED' : 'met'),
    ]),
  ]),
);
for (const { part, name, misses } of figures.filter(({ misses }) => misses.length > 0)) {
  console.log([`\n${part}: ${name}`, ...misses.slice(0, MISSES_SHOWN)].join('\n  '));
  process.exitCode = 1;
}
if (keep) console.log(`\nThe homes are in ${homes}.`);
