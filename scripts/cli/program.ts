import { CommanderError, Option, Command as Parser } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { UsageError } from '../../rules/errors.ts';
import { fixedWords, suggestion } from '../../rules/wording.ts';
import { type InputField, inputFields } from '../../skills/_kit/inputs.ts';
import { type CommonOptions, invocationOf } from '../commands/invocation.ts';
import { firstWord } from '../commands/load.ts';
import { commandsFor, type Entry } from './commands.ts';

const kebab = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const exampleOf = ({ usage, example = usage.replace(/ \[.*/, '') }: Entry) => `  daybell ${example}`;

async function act(entry: Entry, input: object, common: CommonOptions, program: string): Promise<number> {
  if ('main' in entry) return entry.main(invocationOf(common, program, entry.writesHome), input);
  const { perform, sessionMode } = await import('../commands/perform.ts');
  return perform(entry, input, invocationOf(common, program, sessionMode(entry, input) !== 'preview'));
}

/** Adds an option for each field that is not an argument, and returns a reader of what was typed. */
function addInputs(parser: Parser, fields: readonly InputField[]): () => object {
  const readers = fields.flatMap(({ name, help, value, isRequired, type }): [string, () => unknown][] => {
    const place = parser.registeredArguments.findIndex((argument) => argument.name() === name);
    const argument = () => parser.processedArgs[place];
    // Words may be typed without quotes.
    if (place >= 0)
      return [
        [name, () => (Array.isArray(argument()) && type !== 'array' ? argument().join(' ') : argument())],
      ];
    if (!help) return [];
    const option = new Option(`--${kebab(name)}${value ? ` <${value}>` : ''}`, help);
    parser.addOption(option.makeOptionMandatory(isRequired));
    const typed = () => parser.getOptionValue(option.attributeName());
    return [[name, () => (option.negate ? !typed() : typed())]];
  });
  return () => Object.fromEntries(readers.map(([name, read]) => [name, read()]));
}

function groupOf(root: Parser, word: string, summary: string, entries: readonly Entry[]): Parser {
  const examples = () => entries.filter((entry) => firstWord(entry) === word).map(exampleOf);
  return (
    root.commands.find((group) => group.name() === word) ??
    root
      .command(word)
      .description(summary)
      .addHelpText('after', () => ['\nExamples:', ...examples()].join('\n'))
  );
}

/** A group's default command would take a mistyped sibling for an argument of its own. */
function refuseStrayWords(command: Parser, group: Parser): void {
  command.allowExcessArguments().hook('preAction', ({ args: [stray] }) => {
    if (stray === undefined) return;
    const names = group.commands.map((sibling) => sibling.name());
    throw new UsageError(
      `\`daybell ${group.name()}\` has no such command.${suggestion(stray, names)} Its commands are ${names.join(', ')}.`,
    );
  });
}

/** A secret pasted in the wrong place reads as an unknown option or a spare argument, and must not be repeated. */
function withoutTypedValues(error: string): string {
  return error
    .replace(/(?<=unknown option ')(?![\w-]{1,30}'\n).*'/s, "…'")
    .replace(/(?<=too many arguments.* but got \d+):.*/s, '.\n');
}

function addCommands(
  root: Parser,
  entries: Awaited<ReturnType<typeof commandsFor>>,
  onCall: (entry: Entry, input: object) => Promise<void>,
): void {
  for (const entry of entries) {
    const { usage, summary, isDefault, group, input } = entry;
    const isInGroup = group !== undefined && fixedWords(usage).includes(' ');
    const parent = isInGroup ? groupOf(root, firstWord(entry), group, entries) : root;
    const parser = parent
      .command(isInGroup ? usage.replace(/^\S+ /, '') : usage, { isDefault })
      .description(summary)
      .addHelpText('after', `\nExample:\n${exampleOf(entry)}`);
    const readInput = addInputs(parser, input ? inputFields(input) : []);
    if (isDefault && parser.registeredArguments.length === 0) refuseStrayWords(parser, parent);
    parser.action(() => onCall(entry, readInput()));
  }
}

/** `program` is the path that starts Daybell. Resolves to the exit code. */
export async function runCli(program: string, argv: readonly string[]): Promise<number> {
  let exitCode = 0;
  const root = new Parser('daybell')
    .description(manifest.description)
    .version(manifest.version)
    .option('--home <dir>', 'the home (default: $DAYBELL_HOME, else ~/.daybell)')
    .option('--json', 'print JSON')
    .option('--now <instant>', 'pretend it is this ISO instant; a command that writes also needs --home')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(withoutTypedValues(text)) })
    .showHelpAfterError('Add --help to see how to use it.')
    .exitOverride();

  try {
    const [word] = root.parseOptions([...argv]).operands;
    const entries = await commandsFor(word, () => invocationOf(root.opts(), program, false));
    addCommands(root, entries, async (entry, input) => {
      exitCode = await act(entry, input, root.opts(), program);
    });
    await root.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    throw error;
  }
}
