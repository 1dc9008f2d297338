// Checks the commands that an owner's skill exports.

import * as z from 'zod/mini';
import { fixedWords } from '../../../rules/wording.ts';
import { exactly, flag, listUpTo, textUpTo } from './schemas.ts';

const MOST_COMMANDS = 20;

const TOOL_NAME = 'Name it like water_plant, in up to 60 small letters, digits and underscores.';
const tool = exactly({
  name: z.string(TOOL_NAME).check(z.regex(/^[a-z][a-z\d_]{0,59}$/, TOOL_NAME)),
  description: z.optional(textUpTo(1000)),
  isChatOnly: flag,
  isPublic: flag,
  reach: z.optional(z.enum(['owner', 'named'], 'Use "owner" or "named".')),
});

export function commandsShape(skill: string) {
  const words = new RegExp(`^${skill}( [a-z][a-z-]*)?( (<\\w+(\\.{3})?>|\\[\\w+(\\.{3})?\\]))*$`);
  const usage = `Start it with the skill's name, like "${skill} add <text...>".`;
  const command = exactly({
    usage: z.string(usage).check(z.regex(words, usage)),
    summary: textUpTo(200),
    example: z.optional(textUpTo(200)),
    isDefault: flag,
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
    listUpTo(MOST_COMMANDS, command, 'Give a list, in [ ].').check(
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
