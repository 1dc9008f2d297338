// Carries out one command for the command line: opens the home, prints the answer, picks the exit code.

import { existsSync } from 'node:fs';
import { UsageError } from '../../rules/errors.ts';
import { SecretFilter } from '../../rules/secret-filter.ts';
import { fixedWords } from '../../rules/wording.ts';
import { type Answer, type Command, type Terminal, THE_OWNER } from '../../skills/_kit/command.ts';
import { createHome } from '../../state/create-home.ts';
import { logOwnerCommand } from '../runner/command-context.ts';
import { print, warn, warnOfBrokenConfig } from '../runner/output.ts';
import { openSession, type Session, type SessionOptions } from '../runner/session.ts';
import { hostOptions } from './host-options.ts';
import type { Invocation } from './invocation.ts';
import { stopSignal } from './stop-signal.ts';

export function sessionMode(
  { changes, readsOnlyWith = 'dryRun' }: Command<Session>,
  input: object,
): SessionOptions['mode'] {
  if (!changes || Reflect.get(input, readsOnlyWith)) return 'preview';
  return changes === 'schedule' ? changes : 'write';
}

function shown({ json, jsonText, text }: Answer, asJson: boolean, filter: SecretFilter): string {
  if (!asJson) return filter.text(text());
  return jsonText ? filter.jsonText(jsonText()) : filter.json(json);
}

export async function perform(
  command: Command<Session>,
  input: object,
  invocation: Invocation,
): Promise<number> {
  const { usage, whenConfigIsBroken, runsSkills, logsItself } = command;
  const mode = sessionMode(command, input);
  const { home, json } = invocation;
  if (mode !== 'preview') createHome(home);
  else if (invocation.isHomeNamed && !existsSync(home)) warn(`The home ${home} does not exist yet.`);
  const signal = runsSkills ? stopSignal() : undefined;
  const session = await openSession({ ...hostOptions(invocation, signal), mode });
  const { configError, store, secrets } = session;
  if (configError && !whenConfigIsBroken) throw new UsageError(configError);
  if (configError) warnOfBrokenConfig(configError);

  const terminal: Terminal = {
    json,
    // Asking about the streams sets them up, which a quick command has no time for.
    get canAsk() {
      return !json && process.stdin.isTTY && process.stdout.isTTY;
    },
    print: (text) => print(secrets.redact(text)),
    warn: (text) => warn(secrets.redact(text)),
  };
  const answer = await command.run(session, input, { ...THE_OWNER, terminal }).catch((error) => {
    if (error instanceof Error) error.message = secrets.redact(error.message);
    throw error;
  });
  const { warnings = [], failures = [] } = answer;
  if (mode === 'write' && !logsItself) await logOwnerCommand(session, fixedWords(usage), answer.subject);
  print(shown(answer, json, command.showsOnlyState ? new SecretFilter([]) : secrets.filter()));
  if (mode === 'preview') {
    for (const name of store.damaged)
      warn(`state/${name} is damaged, so its last good version was used. Daybell repairs it by itself.`);
  }
  for (const line of [...warnings, ...failures]) terminal.warn(line);
  if (configError && whenConfigIsBroken === 'fail') return 2;
  return failures.length > 0 || signal?.aborted ? 1 : 0;
}
