// One stated limit, and how a run of the built program is held to it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { env } from '../bench/measure.ts';
import { serveOnLoopback } from '../stand-ins/fixture.ts';

export const NOW = '2027-01-15T12:00:00Z';
export const HEAP_MIB = 512;
export const RESIDENT_MIB = 768;
export const CPU_SECONDS = { under: 30, over: 10 };

export interface Trial {
  /** By name within the home, which is also the working folder. */
  files?: Record<string, string>;
  /** What the stand-in answers, by path, and page token if any. Anything else is a 404. */
  served?: Record<string, string>;
  args: string[];
  input?: string;
  /** What the program must print when this is within the limit. */
  shows: string | RegExp;
}

export interface Limit {
  name: string;
  most: number;
  /** `url` is a stand-in on loopback. */
  trial(size: number, url: string): Trial;
  /** What it must print beyond the limit, and only there. */
  refusal: RegExp;
  /** In place of the usual caps on CPU time. */
  seconds?: number;
}

export const times = <Item>(amount: number, make: (index: number) => Item) =>
  Array.from({ length: amount }, (_, index) => make(index));

/** Exactly `size` characters: as many whole pieces as fit, then blanks, between a head and a tail. */
export function filled(size: number, head: string, piece: (index: number) => string, tail = ''): string {
  let body = head;
  for (let n = 0; body.length + piece(n).length + tail.length <= size; n++) body += piece(n);
  return body.padEnd(size - tail.length) + tail;
}

// Each of the program's processes says what it used.
const METER = `process.on('exit', () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  require('fs').appendFileSync(__filename + '.log', maxRSS / 1024 + ' ' + (userCPUTime + systemCPUTime) / 1e6 + '\\n');
});`;

async function runCapped(home: string, { args, input }: Trial, seconds: number) {
  const meter = join(home, '..', 'meter.cjs');
  writeFileSync(meter, METER);
  writeFileSync(`${meter}.log`, '');
  const command = [process.execPath, join(process.cwd(), 'dist', 'daybell.cjs'), ...args];
  const child = spawn(
    'sh',
    ['-c', `ulimit -t ${seconds}; exec "$@" 2>&1`, 'sh', ...command, '--home', home, '--now', NOW],
    {
      cwd: home,
      env: { ...env, NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB} --require ${JSON.stringify(meter)}` },
      stdio: ['pipe', 'pipe', 'ignore'],
    },
  );
  child.stdin.end(input);
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  const used = [...readFileSync(`${meter}.log`, 'utf8').matchAll(/(\S+) (\S+)/g)];
  return {
    output,
    code: code as number | null,
    mib: Math.max(0, ...used.map(([, mib]) => Number(mib))),
    seconds: used.reduce((sum, [, , spent]) => sum + Number(spent), 0),
  };
}

/** Runs it at the limit, or one past it. `miss` says what went wrong. */
export async function attempt(limit: Limit, side: keyof typeof CPU_SECONDS) {
  const folder = mkdtempSync(join(tmpdir(), 'daybell-limit-'));
  const home = join(folder, 'home');
  const standIn: { url: string; close(): void } = await serveOnLoopback(({ url = '' }, response) => {
    const { pathname, searchParams } = new URL(url, standIn.url);
    const body = served[pathname + (searchParams.get('pageToken') ?? '')];
    response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(body);
  });
  const isOver = side === 'over';
  const allowed = limit.seconds ?? CPU_SECONDS[side];
  const trial = limit.trial(limit.most + Number(isOver), standIn.url);
  const { files, served = {}, shows } = trial;
  const given = Object.entries({ 'config.yaml': 'home_zone: UTC\n', ...files });
  try {
    for (const [name, content] of given) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), content);
    }
    const { output, code, mib, seconds } = await runCapped(home, trial, allowed);
    const isShown = typeof shows === 'string' ? output.includes(shows) : shows.test(output);
    const isChanged = ([name, content]: [string, string]) =>
      readFileSync(join(home, name), 'utf8') !== content;
    const miss =
      ((code === null || seconds > allowed || mib > RESIDENT_MIB) && 'it passed a cap') ||
      (isOver && !limit.refusal.test(output) && 'it was not refused clearly') ||
      (isOver && given.some(isChanged) && 'a file was changed') ||
      (!isOver && (code !== 0 || !isShown || limit.refusal.test(output)) && 'the result is wrong');
    return {
      mib,
      seconds,
      miss: miss && `${side}: ${miss}. Exit ${code}: ${JSON.stringify(output.slice(-400))}`,
    };
  } finally {
    standIn.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
