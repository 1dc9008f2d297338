// The daemon only wakes up. Each minute it starts a process that makes one pass, as `daybell tick`
// does, and so it stays small. It outlives a pass that fails, but exits with 1 once none can start, so
// that a service manager starts it afresh. If a pass finds chat switched on, the poller is one more child.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { schedule } from 'node-cron';
import { messageOf } from '../../rules/errors.ts';
import { iso, MINUTE, SECOND } from '../../rules/time.ts';
import { createHome } from '../../state/create-home.ts';
import { announce } from '../../state/daemons/presence.ts';
import type { Invocation } from '../commands/invocation.ts';
import { stopSignal } from '../commands/stop-signal.ts';
import { keepHeapSmall, watchConfig } from '../runner/long-running.ts';
import { warn } from '../runner/output.ts';
import { watchInstallation } from './installation.ts';
import { keepChat } from './keep-chat.ts';
import { CHAT_IS_WANTED, PASS_COMMAND, PASS_HAS_STARTED, type PassOptions } from './protocol.ts';

// Passes overlap so that a slow skill delays no other. This many at once means the disk has hung.
const MOST_PASSES = 20;
const STOP_PATIENCE = 5 * SECOND;
// An upgrade removes files for a moment, and a busy machine may refuse one process.
const PAUSES_BEFORE_GIVING_UP = [SECOND, 2 * SECOND, 4 * SECOND];

/** Resolves to the exit code. */
export async function runDaemon({ program, home, json, pretendNow }: Invocation): Promise<number> {
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopSignal(), stopping.signal]);
  const skew = pretendNow === undefined ? 0 : pretendNow - Date.now();
  const collectGarbage = keepHeapSmall();
  const isNewHome = createHome(home);
  const renewPresence = announce(home);
  const whatHasGone = watchInstallation(program, home);
  const children = new Map<ChildProcess, Promise<unknown>>();

  const startChat = keepChat(
    () => [program, 'chat', '--home', home, ...(skew ? ['--now', iso(Date.now() + skew)] : [])],
    children,
    signal,
  );

  const { promise: ending, resolve: end } = Promise.withResolvers<number>();
  signal.addEventListener('abort', () => end(0));
  let failedStarts = 0;
  let retry: NodeJS.Timeout | undefined;

  /** Resolves to the way in which the pass failed, if it did. Rejects if it never got to its work. */
  const makePass = async (greet: boolean): Promise<string | undefined> => {
    if (children.size >= MOST_PASSES) throw new Error(`${MOST_PASSES} earlier passes have not ended`);
    const options: PassOptions = { home, json, skew, greet, isNewHome };
    let hasStarted = false;
    const child = spawn(process.execPath, [program, PASS_COMMAND, JSON.stringify(options)], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    }).on('message', (message) => {
      if (message === PASS_HAS_STARTED) hasStarted = true;
      if (message === CHAT_IS_WANTED) startChat();
    });
    // Unlike 'exit', this comes after the last message.
    const closed = once(child, 'close').finally(() => children.delete(child));
    children.set(child, closed);
    const [code, killer] = await closed;
    const how = `it ended with ${killer ?? `exit code ${code}`}`;
    if (!hasStarted) throw new Error(how);
    // A broken configuration with no good one before it leaves nothing to run.
    if (greet && code === 2) end(2);
    return code === 0 ? undefined : `The daemon's last pass failed: ${how}. Run \`daybell tick\` to see why.`;
  };

  const retryOrGiveUp = (fault: string, greet: boolean) => {
    if (signal.aborted) return;
    renewPresence(fault);
    clearTimeout(retry);
    const pause = PAUSES_BEFORE_GIVING_UP[failedStarts++];
    if (pause) retry = setTimeout(wake, pause, greet);
    else {
      warn(`Daybell cannot work, and is stopping. ${fault}`);
      end(1);
    }
  };

  const wake = async (greet = false): Promise<void> => {
    const loss = whatHasGone();
    if (loss) return retryOrGiveUp(loss, greet);
    try {
      // A restart would not cure what makes a pass fail later on, such as a full disk.
      const fault = await makePass(greet);
      failedStarts = 0;
      if (!signal.aborted) renewPresence(fault);
    } catch (error) {
      retryOrGiveUp(`A pass could not start: ${messageOf(error)}. Run \`daybell tick\` to see why.`, greet);
    }
    collectGarbage();
  };

  // Under --now, the minute turns at another second.
  const second = Math.ceil((((-skew % MINUTE) + MINUTE) % MINUTE) / SECOND) % 60;
  // A late minute is still wanted, as after a sleep. The pass decides what is due.
  const minutes = schedule(`${second} * * * * *`, () => void wake(), {
    timezone: 'UTC',
    missedExecutionTolerance: MINUTE,
    suppressMissedWarning: true,
  });
  const stopWatching = watchConfig(home, wake);
  void wake(true);

  const exitCode = await ending;
  stopping.abort();
  clearTimeout(retry);
  stopWatching();
  await minutes.destroy();
  for (const child of children.keys()) {
    child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), STOP_PATIENCE).unref();
  }
  await Promise.allSettled(children.values());
  return exitCode;
}
