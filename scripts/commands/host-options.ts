import { inChildProcess } from '../runner/child-process.ts';
import type { SessionOptions } from '../runner/session.ts';
import type { Invocation } from './invocation.ts';

/** What a host opens its sessions with. With --now, time stands still. */
export function hostOptions(
  { home, program, pretendNow }: Invocation,
  signal?: AbortSignal,
): Omit<SessionOptions, 'mode'> {
  return {
    home,
    program,
    signal,
    startHost: inChildProcess([program]),
    clock: () => pretendNow ?? Date.now(),
  };
}
