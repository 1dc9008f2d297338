// Keeps the chat poller running as a child of the daemon. It ends by itself, with 0, when chat is
// switched off or another poller has the home.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { warn } from '../runner/output.ts';

const LONGEST_WAIT = 5 * MINUTE;

/** Returns what starts the poller, unless that is running or about to. It is listed in `children`. */
export function keepChat(
  nodeArguments: () => string[],
  children: Map<ChildProcess, Promise<unknown>>,
  signal: AbortSignal,
): () => void {
  let isKept = false;
  let wait = SECOND;

  const start = async () => {
    if (signal.aborted) return;
    isKept = true;
    const started = performance.now();
    const child = spawn(process.execPath, nodeArguments(), { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    const ended = once(child, 'exit').catch(() => []);
    children.set(child, ended);
    const [code] = await ended;
    children.delete(child);
    isKept = code !== 0;
    if (!isKept || signal.aborted) return;

    if (performance.now() - started > LONGEST_WAIT) wait = SECOND;
    warn(`Chat stopped unexpectedly. It starts again in ${wait / SECOND} s.`);
    setTimeout(start, wait).unref();
    wait = Math.min(2 * wait, LONGEST_WAIT);
  };
  return () => void (isKept || start());
}
