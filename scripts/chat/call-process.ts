// Makes each allowed call in a process of its own. So a slow or hung one holds up no other, and what
// a large calendar takes in memory is given back.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { UsageError } from '../../rules/errors.ts';
import { MINUTE } from '../../rules/time.ts';
import { hostOptions } from '../commands/host-options.ts';
import type { Invocation } from '../commands/invocation.ts';
import { type Caller, Gate, type Outcome } from '../gate/gate.ts';
import { exit, warn } from '../runner/output.ts';

const TIME_LIMIT = 1.5 * MINUTE;

export interface ToolCall {
  caller: Caller;
  tool: string;
  input: object;
  now: number;
  asOf?: number;
}

/** Rejects when there is no outcome, in which case the call may have taken effect or not. */
export type CallRunner = (call: ToolCall, signal: AbortSignal) => Promise<Outcome>;

export function inOwnProcess({ program, home }: Invocation): CallRunner {
  return (call, signal) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      // Detached, so that Ctrl-C reaches only the poller, which gives it time to finish.
      spawn(process.execPath, [program, 'chat', '--call', '--home', home], {
        detached: true,
        stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
        signal,
        timeout: TIME_LIMIT,
        killSignal: 'SIGKILL',
      })
        .on('message', (outcome: Outcome) => resolve(outcome))
        .on('error', reject)
        .on('close', reject)
        .send?.(call, () => {});
    });
}

/** Takes one call from the poller, puts it to the gate, and resolves to the exit code. */
export async function callForParent(invocation: Invocation): Promise<number> {
  if (!process.send) throw new UsageError('--call is for Daybell’s own use. Leave it out.');
  // With the poller gone, the sender is told to check what happened. Nothing may happen after that.
  process.on('disconnect', () => exit(1));
  const [{ caller, tool, input, now, asOf }] = (await once(process, 'message')) as [ToolCall];
  const skew = now - Date.now();
  const clock = () => Date.now() + skew;
  const gate = new Gate({ ...hostOptions(invocation), clock, report: warn });
  const outcome = await gate.call(caller, tool, input, asOf);
  // Chat reads a few fields of an object. A list can be large, and the poller should stay small.
  const sent = 'json' in outcome && Array.isArray(outcome.json) ? { ...outcome, json: {} } : outcome;
  return new Promise((resolve) => process.send?.(sent, undefined, undefined, () => resolve(0)));
}
