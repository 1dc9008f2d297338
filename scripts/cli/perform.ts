// Carries out one operation for the command line: opens the home, prints the answer, picks the exit code.
import { existsSync } from 'node:fs';
import { UsageError } from '../../rules/errors.ts';
import { createHome } from '../../state/create-home.ts';
import { logCommand } from '../command-log.ts';
import type { Operation } from '../operations/operation.ts';
import { inChildProcess } from '../runner/child-process.ts';
import { openSession, type SessionOptions } from '../session.ts';
import { stopSignal } from '../stop-signal.ts';
import type { Invocation } from './invocation.ts';
import { print, warn, warnOfBrokenConfig } from './output.ts';

export interface Conduct {
  mode: SessionOptions['mode'];
  /** With a broken config.yaml and a last good one: refuse, go on, or go on and still exit with 2. */
  whenConfigIsBroken?: 'refuse' | 'warn' | 'fail';
  runsSkills?: boolean;
  /** The state has passed the secret filter already, so a command that must be quick is spared it. */
  showsOnlyState?: boolean;
}

export async function perform(
  operation: Operation,
  input: object,
  invocation: Invocation,
  {
    mode,
    whenConfigIsBroken = 'refuse',
    runsSkills,
    showsOnlyState,
    loggedAs,
  }: Conduct & { loggedAs?: string },
): Promise<number> {
  const { home, json, pretendNow, program } = invocation;
  if (mode !== 'preview') createHome(home);
  else if (invocation.isHomeNamed && !existsSync(home)) warn(`The home ${home} does not exist yet.`);
  const signal = runsSkills ? stopSignal() : undefined;
  const startHost = inChildProcess([program]);
  const session = await openSession({ home, mode, startHost, signal, clock: () => pretendNow ?? Date.now() });
  const { configError, store, secrets } = session;
  if (configError && whenConfigIsBroken === 'refuse') throw new UsageError(configError);
  if (configError) warnOfBrokenConfig(configError);

  const {
    warnings = [],
    failures = [],
    ...answer
  } = await operation(session, input).catch((error) => {
    if (error instanceof Error) error.message = secrets.redact(error.message);
    throw error;
  });
  if (loggedAs) await logCommand(session, loggedAs, { subject: answer.subject });
  if (showsOnlyState) print(json ? JSON.stringify(answer.json) : answer.text());
  else print(json ? secrets.filter().json(answer.json) : secrets.redact(answer.text()));
  if (mode === 'preview') {
    for (const name of store.damaged)
      warn(`state/${name} is damaged, so its last good version was used. Daybell repairs it by itself.`);
  }
  for (const line of [...warnings, ...failures]) warn(secrets.redact(line));
  if (configError && whenConfigIsBroken === 'fail') return 2;
  return failures.length > 0 || signal?.aborted ? 1 : 0;
}
