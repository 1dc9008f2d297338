// The daemon only wakes up. Each minute it starts a process that makes one pass, as `daybell tick`
// does. So it stays small, and nothing that goes wrong in a pass can end it. If a pass finds chat
// switched on, the poller runs as one more child.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { schedule } from 'node-cron';
import { iso, MINUTE, SECOND } from '../../rules/time.ts';
import { createHome } from '../../state/create-home.ts';
import type { Invocation } from '../cli/invocation.ts';
import { warn } from '../cli/output.ts';
import { stopSignal } from '../stop-signal.ts';
import { keepChat } from './keep-chat.ts';
import { keepHeapSmall, watchConfig } from './long-running.ts';
import { CHAT_IS_WANTED, PASS_COMMAND, type PassOrders } from './orders.ts';

// Passes overlap so that a slow skill delays no other. This many at once means the disk has hung.
const MOST_PASSES = 20;
const STOP_PATIENCE = 5 * SECOND;

/** Resolves to the exit code. */
export async function runDaemon({ program, home, json, pretendNow }: Invocation): Promise<number> {
  const signal = stopSignal();
  const skew = pretendNow === undefined ? 0 : pretendNow - Date.now();
  const collectGarbage = keepHeapSmall();
  const isNewHome = createHome(home);
  const children = new Map<ChildProcess, Promise<unknown>>();

  const startChat = keepChat(
    () => [program, 'chat', '--home', home, ...(skew ? ['--now', iso(Date.now() + skew)] : [])],
    children,
    signal,
  );

  const startPass = (greet: boolean): Promise<unknown> | undefined => {
    if (children.size >= MOST_PASSES) return undefined;
    const orders: PassOrders = { home, json, skew, greet, isNewHome };
    const child = spawn(process.execPath, [program, PASS_COMMAND, JSON.stringify(orders)], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    }).on('message', (message) => message === CHAT_IS_WANTED && startChat());
    const ended = once(child, 'exit')
      .then(
        ([code]) => code,
        (error) => warn(`A pass could not start: ${error.message}`),
      )
      .finally(() => {
        children.delete(child);
        collectGarbage();
      });
    children.set(child, ended);
    return ended;
  };
  const wake = () => void startPass(false);

  // Under --now, the minute turns at another second.
  const second = Math.ceil((((-skew % MINUTE) + MINUTE) % MINUTE) / SECOND) % 60;
  // A late minute is still wanted, as after a sleep. The pass decides what is due.
  const minutes = schedule(`${second} * * * * *`, wake, {
    timezone: 'UTC',
    missedExecutionTolerance: MINUTE,
    suppressMissedWarning: true,
  });
  const stopWatching = watchConfig(home, wake);

  const exitCode = await new Promise<number>((resolve) => {
    signal.addEventListener('abort', () => resolve(0));
    // A broken configuration with no good one before it leaves nothing to run.
    startPass(true)?.then((code) => code === 2 && resolve(2));
  });

  stopWatching();
  await minutes.destroy();
  for (const child of children.keys()) {
    child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), STOP_PATIENCE).unref();
  }
  await Promise.all(children.values());
  return exitCode;
}
