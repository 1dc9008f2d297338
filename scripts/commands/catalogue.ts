// Every command that answers once, by its first word. A file of commands is loaded only when it is asked for.

import { fixedWords } from '../../rules/wording.ts';
import type { Answer, Command } from '../../skills/_kit/command.ts';
import type { CommandContext } from '../../skills/_kit/command-context.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { SKILLS } from '../runner/built-in.ts';
import { contextFor } from '../runner/command-context.ts';
import type { Session } from '../runner/session.ts';
import { type Catalogue, firstWord, loadCommands } from './load.ts';

/** A skill's command gets its skill's narrow context in place of the session. */
function commandsOf({ name, commands = {} }: Skill): Catalogue {
  const hosted = (declared: Command<CommandContext>): Command<Session> => ({
    ...declared,
    run: async (session, input, audience) => declared.run(await contextFor(session, name), input, audience),
  });
  const entries = Object.entries(commands as Catalogue<Command<CommandContext>>).map(([word, load]) => [
    word,
    () => load().then((file) => ({ summary: file.summary, default: file.default.map(hosted) })),
  ]);
  return Object.fromEntries(entries);
}

export const CATALOGUE: Catalogue = {
  tick: () => import('./running.ts'),
  run: () => import('./running.ts'),
  status: () => import('./status.ts'),
  brief: () => import('./brief.ts'),
  inbox: () => import('./inbox.ts'),
  activity: () => import('./activity/command.ts'),
  simulate: () => import('./simulate.ts'),
  why: () => import('./why.ts'),
  ...Object.assign({}, ...SKILLS.map(commandsOf)),
  skill: () => import('./skills.ts'),
  schema: () => import('./config-schema.ts'),
  secret: () => import('./secrets.ts'),
};

/** Runs the command that has these fixed words, as the owner. */
export async function runCommand(session: Session, words: string, input?: object): Promise<Answer> {
  return (await findCommand(words)).run(session, input);
}

export async function findCommand(words: string): Promise<Command<Session>> {
  const commands = await loadCommands(CATALOGUE, firstWord({ usage: words }));
  const found = commands.find(({ usage }) => fixedWords(usage) === words);
  if (!found) throw new Error(`There is no command "${words}".`);
  return found;
}
