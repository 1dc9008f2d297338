// `daybell chat`: the poller as a process, in a terminal or as the daemon's child.

import { UsageError } from '../../rules/errors.ts';
import { NO_CHANNEL } from '../../skills/_kit/telegram.ts';
import { hostOptions } from '../commands/host-options.ts';
import type { Invocation } from '../commands/invocation.ts';
import { stopSignal } from '../commands/stop-signal.ts';
import { keepHeapSmall } from '../runner/long-running.ts';
import { print, warn } from '../runner/output.ts';
import { openSession } from '../runner/session.ts';
import { inOwnProcess } from './call-process.ts';
import { Poller } from './poller.ts';
import { AlreadyPolled } from './poller-claim.ts';

/** Resolves to the exit code. Under the daemon, having nothing to do is no failure. */
export async function runChat(invocation: Invocation): Promise<number> {
  const { json, pretendNow } = invocation;
  const signal = stopSignal();
  const isUnderDaemon = process.send !== undefined;
  const skew = pretendNow === undefined ? 0 : pretendNow - Date.now();
  const options = { ...hostOptions(invocation), signal, clock: () => Date.now() + skew };
  const show = (event: object, text: string) => print(json ? JSON.stringify(event) : text);
  keepHeapSmall();

  if (!isUnderDaemon) {
    const { settings, configError } = await openSession({ ...options, mode: 'preview' });
    if (!settings.chat) throw new UsageError(configError ?? 'Chat is off. Add "chat: on" to config.yaml.');
    if (!settings.channels?.telegram) throw new UsageError(`Chat cannot start: ${NO_CHANNEL}.`);
  }
  const onConnect = (bot: string) =>
    show({ event: 'listening', bot }, `Answering messages to @${bot}. Ctrl-C stops it.`);
  try {
    await new Poller({ ...options, skew, onConnect, log: warn, runCall: inOwnProcess(invocation) }).run();
  } catch (error) {
    if (!(isUnderDaemon && error instanceof AlreadyPolled)) throw error;
  }
  if (!signal.aborted) show({ event: 'off' }, 'Chat has been switched off.');
  return 0;
}
