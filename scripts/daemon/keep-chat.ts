// Keeps the chat poller running as a child of the daemon. It ends by itself, with 0, when chat is
// switched off or another poller has the home.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { backoff, MINUTE, SECOND } from '../../rules/time.ts';
import { warn } from '../runner/output.ts';

const LONGEST_WAIT = 5 * MINUTE;

/** Returns a function that starts the poller and lists it in `children`, unless it is running or about to. */
export function keepChat(
  nodeArguments: () => string[],
  children: Map<ChildProcess, Promise<unknown>>,
  signal: AbortSignal,
): () => void {
  let isKept = false;
  let crashes = 0;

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

    if (performance.now() - started > LONGEST_WAIT) crashes = 0;
    const wait = backoff(crashes++, SECOND, LONGEST_WAIT);
    warn(`Chat stopped unexpectedly. It starts again in ${wait / SECOND} s.`);
    setTimeout(start, wait).unref();
  };
  return () => void (isKept || start());
}
