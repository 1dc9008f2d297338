// Hosts a skill in a process of its own, so that a hang or a crash harms nothing else.

import type { Outcome } from '../../rules/run-record.ts';
import { SECOND } from '../../rules/time.ts';
import { HOST_PREFIX, isOwnHost, type JobResult, type StartHost } from './job.ts';
import { warn } from './output.ts';
import { capture, closeAfterExit } from './own/capture.ts';

const GRACE = 2 * SECOND;

const unanswered = (outcome: Outcome, detail: string): JobResult => ({ outcome, detail, sent: [] });

/** `nodeArguments` start a program that calls serveParent. */
export function inChildProcess(nodeArguments: readonly string[]): StartHost {
  return (skill) => {
    // It is loaded here, because most ticks start nothing.
    const { spawn } = process.getBuiltinModule('node:child_process');
    const isOwn = isOwnHost(skill);
    // Its own process group lets a stop reach whatever it started, and keeps Ctrl-C with the runner.
    const child = spawn(process.execPath, [...nodeArguments, HOST_PREFIX + skill], {
      detached: true,
      stdio: isOwn ? ['ignore', 'pipe', 'pipe', 'ipc'] : ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const printed = capture('head', child.stdout, child.stderr);
    let answered: JobResult | undefined;
    let stopped: JobResult | undefined;
    const ended = new Promise<JobResult>((resolve) => {
      child.on('message', (answer: JobResult) => {
        if (!isOwn || answer.outcome === 'ok') stopped = undefined;
        answered = answer;
        // A host does nothing after it answers, but the output of an owner's skill has still to be read.
        if (isOwn) signalGroup('SIGKILL');
        else resolve(answer);
      });
      child.on('error', ({ message }) =>
        resolve(unanswered('failed', `its process could not start: ${message}`)),
      );
      child.on('close', (code, killer) => {
        const detail = `its process ended with ${killer ?? `exit code ${code}`}.`;
        resolve(answered ?? unanswered(killer ? 'killed' : 'failed', detail));
      });
    });

    let hasExited = false;
    const signalGroup = (name: NodeJS.Signals) => {
      try {
        if (child.pid && !hasExited) process.kill(-child.pid, name);
      } catch {
        // It has just ended.
      }
    };
    child.once('exit', () => {
      // Nothing that the owner's code started outlives it.
      if (isOwn) signalGroup('SIGKILL');
      hasExited = true;
    });
    if (isOwn) closeAfterExit(child);

    return {
      dismiss: () => answered || signalGroup('SIGKILL'),
      async run(job, timeLimit, signal) {
        let lastResort: NodeJS.Timeout | undefined;
        const stop = (outcome: 'stuck' | 'interrupted', detail: string) => {
          stopped ??= unanswered(outcome, detail);
          signalGroup('SIGTERM');
          lastResort ??= setTimeout(() => signalGroup('SIGKILL'), GRACE);
        };
        const interrupt = () => stop('interrupted', 'Daybell was stopped.');
        const tooLong = `it was stopped at its time limit of ${timeLimit / SECOND} seconds.`;
        const limit = setTimeout(() => stop('stuck', tooLong), timeLimit);
        signal?.addEventListener('abort', interrupt);
        if (signal?.aborted) interrupt();
        // A child that cannot be reached shows itself by closing.
        else child.send?.(job, () => {});

        const result = await ended;
        clearTimeout(limit);
        clearTimeout(lastResort);
        signal?.removeEventListener('abort', interrupt);
        if (job.own === 'skill') {
          const { text, isCut } = printed((await import('./own/plain-text.ts')).cleanerFor(job));
          // It goes to stderr, since stdout may be carrying JSON.
          if (text)
            warn(text.trimEnd() + (isCut ? `\n(The rest of what ${job.skill} printed was cut.)` : ''));
        }
        return stopped ?? result;
      },
    };
  };
}
