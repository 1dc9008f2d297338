import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { UsageError } from '../../rules/errors.ts';
import { fixedWords, suggestion } from '../../rules/wording.ts';
import type { CommandSpec } from './command-spec.ts';
import { COMMANDS, GROUPS } from './commands.ts';
import { type CommonOptions, invocationOf } from './invocation.ts';

async function act(spec: CommandSpec, command: Command, program: string): Promise<number> {
  const options = command.optsWithGlobals<CommonOptions & Record<string, unknown>>();
  if ('play' in spec) return spec.play(invocationOf(options, program, spec.writesHome), options);
  const named = command.registeredArguments.map((argument, index) => {
    const value = command.processedArgs[index];
    return [argument.name(), argument.name() === spec.words ? value.join(' ') : value];
  });
  const mode = options[spec.readsOnlyWith ?? 'dryRun'] ? 'preview' : spec.mode;
  const invocation = invocationOf(options, program, mode !== 'preview');
  const { perform } = await import('./perform.ts');
  return perform(await spec.load(), { ...options, ...Object.fromEntries(named), program }, invocation, {
    ...spec,
    mode,
    loggedAs: mode === 'write' && !spec.logsItself ? fixedWords(spec.usage) : undefined,
  });
}

function parentOf(root: Command, usage: string): { parent: Command; own: string } {
  const [first = '', ...rest] = usage.split(' ');
  const summary = GROUPS[first];
  if (!summary) return { parent: root, own: usage };
  const examples = () =>
    COMMANDS.flatMap((spec) => (spec.usage.startsWith(`${first} `) ? `  daybell ${spec.example}` : []));
  const parent =
    root.commands.find((group) => group.name() === first) ??
    root
      .command(first)
      .description(summary)
      .addHelpText('after', () => ['\nExamples:', ...examples()].join('\n'));
  return { parent, own: rest.join(' ') };
}

/** A group's default command would take a mistyped sibling for an argument of its own. */
function refuseStrayWords(command: Command, group: Command): void {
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

/** `program` is the path that starts Daybell. Resolves to the exit code. */
export async function runCli(program: string, argv: readonly string[]): Promise<number> {
  let exitCode = 0;
  const root = new Command('daybell')
    .description(manifest.description)
    .version(manifest.version)
    .option('--home <dir>', 'the home (default: $DAYBELL_HOME, else ~/.daybell)')
    .option('--json', 'print JSON')
    .option('--now <instant>', 'pretend it is this ISO instant; a command that writes also needs --home')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(withoutTypedValues(text)) })
    .showHelpAfterError('Add --help to see how to use it.')
    .exitOverride();

  // Describing every command takes longer than most take to run, and only help needs them all.
  const named = COMMANDS.filter(({ usage }) => usage.split(' ')[0] === argv[0]);
  for (const spec of named.length > 0 ? named : COMMANDS) {
    const { parent, own } = parentOf(root, spec.usage);
    const command = parent
      .command(own, { isDefault: spec.isDefault })
      .description(spec.summary)
      .addHelpText('after', `\nExample:\n  daybell ${spec.example}`);
    for (const [flags, description, required] of spec.options ?? []) {
      command.addOption(new Option(flags, description).makeOptionMandatory(required !== undefined));
    }
    if (spec.isDefault && command.registeredArguments.length === 0) refuseStrayWords(command, parent);
    command.action(async () => {
      exitCode = await act(spec, command, program);
    });
  }

  try {
    await root.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    throw error;
  }
}
