// Checks the commands that an owner's skill exports, and runs one. This is the inside of the skill's process.

import * as z from 'zod/mini';
import { UsageError } from '../../../rules/errors.ts';
import { fixedWords } from '../../../rules/wording.ts';
import type { Answer, Command } from '../../../skills/_kit/command.ts';
import type { Job } from '../job.ts';
import { FinalFailure } from '../job.ts';
import { exactly, textUpTo } from './shapes.ts';

const MOST_COMMANDS = 20;
const yesOrNo = z.optional(z.boolean('Give true or false.'));

const TOOL_NAME = 'Name it like water_plant, in up to 60 small letters, digits and underscores.';
const tool = exactly({
  name: z.string(TOOL_NAME).check(z.regex(/^[a-z][a-z\d_]{0,59}$/, TOOL_NAME)),
  description: z.optional(textUpTo(1000)),
  isChatOnly: yesOrNo,
  isPublic: yesOrNo,
  reach: z.optional(z.enum(['owner', 'named'], 'Use "owner" or "named".')),
});

export function commandsShape(skill: string) {
  const words = new RegExp(`^${skill}( [a-z][a-z-]*)?( (<\\w+(\\.{3})?>|\\[\\w+(\\.{3})?\\]))*$`);
  const usage = `Start it with the skill's name, like "${skill} add <text...>".`;
  const command = exactly({
    usage: z.string(usage).check(z.regex(words, usage)),
    summary: textUpTo(200),
    example: z.optional(textUpTo(200)),
    isDefault: yesOrNo,
    changes: z.optional(z.enum(['adds', 'removes'], 'Use "adds" or "removes".')),
    tool: z.optional(tool),
    input: z.custom<z.ZodMiniObject>(
      (given) => Object(given).shape,
      'Make it with command(), and give a z.object().',
    ),
    run: z.custom((given) => typeof given === 'function', 'Give a function.'),
  }).check(
    z.refine(
      ({ usage, input }) => argumentsOf(usage).every((name) => name in input.shape),
      'Each argument in "usage" needs a field of that name in "input".',
    ),
  );
  const fixed = (commands: { usage: string }[]) => commands.map(({ usage }) => fixedWords(usage));
  return z._default(
    z.array(command, 'Give a list, in [ ].').check(
      z.maxLength(MOST_COMMANDS, `Give at most ${MOST_COMMANDS}.`),
      z.refine(
        (commands) =>
          new Set(fixed(commands)).size === commands.length &&
          (commands.length < 2 || !fixed(commands).includes(skill)),
        'Give each command a second word of its own.',
      ),
    ),
    [],
  );
}

const argumentsOf = (usage: string) => usage.match(/(?<=[<[])\w+/g) ?? [];

/** Such a command runs as a dry run, so what it changed would be lost without a word. */
function readOnly(context: { state: object }) {
  const refuse = () => {
    throw new FinalFailure(`To change state or send a message, give the command \`changes: 'adds'\`.`);
  };
  return { ...context, send: refuse, state: { ...context.state, update: refuse } };
}

/** Answers as a skill's run does, so that it passes the same checks. A mistake by the caller is no failure. */
export async function runOwnCommand(
  commands: readonly Command<unknown>[],
  { usage, input, asker }: NonNullable<Job['command']>,
  context: { state: object },
) {
  const command = commands.find((known) => known.usage === usage);
  if (!command) throw new FinalFailure('The skill has changed. Try the command again.');
  try {
    const answer: Partial<Answer> | undefined = await command.run(
      command.changes ? context : readOnly(context),
      input,
      {
        ...asker,
        may: () => asker.seesAll,
      },
    );
    if (typeof answer?.text !== 'function')
      throw new FinalFailure('A command must return { json, text: () => "its answer" }.');
    return { summary: answer.text(), data: { json: answer.json ?? null }, warnings: answer.warnings };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { summary: error.message, data: { isRefused: true } };
  }
}
