// Runs the built program once, and if asked, kills or suspends it or one of its skills on the way.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { iso, MINUTE } from '../../../../rules/time.ts';
import type { Order } from '../figure.ts';

export type Point =
  /** From outside, so many milliseconds after it starts. */
  | { after: number }
  /** `victim` is the command, or a skill's host. With `call`, only the steps whose name and paths match it count. */
  | { victim: string; step: number; call?: string };

export interface Fault {
  point: Point;
  /** Without it, the process is killed. */
  suspendFor?: number;
  /** Done while it is suspended. */
  meanwhile?(): unknown;
}

export interface Ended {
  command: string;
  ok: boolean;
  stdout: string;
  stderr: string;
  /** The fault reached a live process. */
  wasHit: boolean;
}

export interface Place extends Pick<Order, 'program' | 'trap' | 'folder'> {
  home: string;
  /** A command that runs the rest of its arguments with fewer means. */
  under?: string[];
}

const LONGEST_RUN = 3 * MINUTE;

function stateOf(pid: number): string {
  try {
    return /.*\) (\w)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))?.[1] ?? 'Z';
  } catch {
    return 'Z';
  }
}

const suspended = new Set<number>();
// A soak that is cut short must leave nothing stopped for ever.
process.on('exit', () => {
  for (const pid of suspended) process.kill(pid, 'SIGCONT');
});

/** Counts only once the system shows the process as stopped. */
async function resume(pid: number, { suspendFor, meanwhile }: Fault): Promise<boolean> {
  while (!'TZX'.includes(stateOf(pid))) await sleep(5);
  if (stateOf(pid) !== 'T') return false;
  suspended.add(pid);
  await meanwhile?.();
  await sleep(suspendFor);
  suspended.delete(pid);
  return process.kill(pid, 'SIGCONT');
}

async function inflict(child: ChildProcess, closed: Promise<unknown>, fault: Fault, stderr: () => string) {
  const { point, suspendFor } = fault;
  if ('after' in point) {
    await Promise.race([sleep(point.after), closed]);
    if (!child.pid || !child.kill(suspendFor ? 'SIGSTOP' : 'SIGKILL')) return false;
    return suspendFor ? resume(child.pid, fault) : closed.then(() => child.signalCode === 'SIGKILL');
  }
  const pid = await new Promise<number>((resolve) => {
    child.stderr?.on('data', () => {
      const [, trapped] = /^trapped (\d+) /m.exec(stderr()) ?? [];
      if (trapped) resolve(Number(trapped));
    });
    void closed.then(() => resolve(0));
  });
  return pid > 0 && (!suspendFor || resume(pid, fault));
}

export async function daybell(
  place: Place,
  words: readonly string[],
  now: number,
  fault?: Fault,
): Promise<Ended> {
  const { program, trap, folder, home, under = [] } = place;
  const trapped = fault &&
    'step' in fault.point && {
      NODE_OPTIONS: `--require ${JSON.stringify(trap)}`,
      SOAK_TRAP: JSON.stringify({
        ...fault.point,
        marker: join(folder, `trapped-${randomUUID()}`),
        signal: fault.suspendFor ? 'SIGSTOP' : 'SIGKILL',
      }),
    };
  const [file = '', ...rest] = [
    ...under,
    process.execPath,
    program,
    ...words,
    '--home',
    home,
    '--now',
    iso(now),
  ];
  const child = spawn(file, rest, {
    // None of the caller's secrets or proxies.
    env: { PATH: process.env.PATH, ...trapped },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: LONGEST_RUN,
    killSignal: 'SIGKILL',
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  // The hosts share its stderr, so this waits for them too.
  const closed = once(child, 'close');
  const wasHit = !!fault && (await inflict(child, closed, fault, () => output.stderr));
  await closed;
  if (child.signalCode) output.stderr += `It ended with ${child.signalCode}.`;
  return { command: words.join(' '), ok: child.exitCode === 0, wasHit, ...output };
}

export function failureOf({ command, stderr }: Ended): string {
  return `daybell ${command}: ${stderr.trim().replaceAll('\n', ' ') || 'it said nothing'}`;
}
