// What the page's buttons do. Each runs a command that has declared itself an action.

import { messageOf, UsageError } from '../../rules/errors.ts';
import type { Command } from '../../skills/_kit/command.ts';
import { inputFields } from '../../skills/_kit/inputs.ts';
import { CATALOGUE } from '../commands/catalogue.ts';
import { loadCommands } from '../commands/load.ts';
import { logOwnerCommand } from '../runner/command-context.ts';
import type { Session } from '../runner/session.ts';
import type { OpenSession } from './readings.ts';

export interface Notice {
  succeeded: boolean;
  text: string;
}

export async function findAction(name: string): Promise<Command<Session> | undefined> {
  return (await loadCommands(CATALOGUE)).find(({ action }) => action === name);
}

export async function act(
  open: OpenSession,
  command: Command<Session>,
  form: Record<string, string>,
): Promise<Notice> {
  // A form has only text, so a flag is set by being there.
  const given = inputFields(command.input).filter(({ name }) => Object.hasOwn(form, name));
  const input = Object.fromEntries(given.map(({ name, value }) => [name, value ? form[name] : true]));
  let session: Session | undefined;
  const notice = (succeeded: boolean, text: string) => ({
    succeeded,
    text: session?.secrets.redact(text) ?? text,
  });
  try {
    session = await open('write');
    if (session.configError && !command.whenConfigIsBroken) throw new UsageError(session.configError);
    const { text, subject, warnings = [], failures = [] } = await command.run(session, input);
    await logOwnerCommand(session, `${command.action} (dashboard)`, subject);
    return notice(failures.length === 0, [text(), ...warnings, ...failures].join('\n'));
  } catch (error) {
    return notice(false, messageOf(error));
  }
}
