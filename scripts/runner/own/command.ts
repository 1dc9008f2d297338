// An entry of `commands:` as a skill: it runs the program, and passes on what that prints.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { codeOf } from '../../../rules/errors.ts';
import { count, quote, shortened } from '../../../rules/wording.ts';
import { itemId } from '../../../skills/_kit/for-brief.ts';
import { defineSkill } from '../../../skills/_kit/manifest.ts';
import type { Context, Skill, SkillResult } from '../../../skills/_kit/skill.ts';
import { outlastingStop } from '../../../skills/_kit/stopping.ts';
import type { ScheduledProgram } from '../../../state/config/commands.ts';
import { isHiddenUrl } from '../../../state/config/hidden-urls.ts';
import { right } from '../../../state/contract.ts';
import { briefPending, type PendingItem } from '../../../state/files/brief-pending.ts';
import { resolveSource } from '../../../state/home.ts';
import { capture, closeAfterExit } from './capture.ts';
import { cleanerFor } from './plain-text.ts';

const LONGEST_OUTPUT = 8000;
const LONGEST_COMPLAINT = 600;
const MOST_BRIEF_LINES = 20;
const LONGEST_BRIEF_LINE = 300;

const ofOthers = (items: PendingItem[], name: string) => items.filter(({ id }) => !id.startsWith(`${name}:`));

export const replaceOwnItems = right(briefPending, 'replaces its own', (before, after, actor) =>
  isDeepStrictEqual(
    { ...before, items: ofOthers(before.items, actor) },
    { ...after, items: ofOthers(after.items, actor) },
  ),
);

function environmentOf({ secrets: named }: ScheduledProgram, { secrets, home }: Context): NodeJS.ProcessEnv {
  const hidden = secrets.inEnvironment();
  const granted = named.map((name) => {
    const value = secrets.get(name);
    if (!value) throw new Error(`${name} is not set. Set it with \`daybell secret set ${name}\`.`);
    return [name, value];
  });
  const others = Object.entries(process.env).filter(([name]) => !hidden.has(name));
  return { ...Object.fromEntries([...others, ...granted]), DAYBELL_HOME: home };
}

async function outputOf(command: ScheduledProgram, context: Context): Promise<string> {
  const { home } = context;
  const expanded = (word: string) => (/^~(\/|$)/.test(word) ? resolveSource(home, word) : word);
  const argv = typeof command.run === 'string' ? ['/bin/sh', '-c', command.run] : command.run.map(expanded);
  if (argv.some(isHiddenUrl))
    throw new Error('it has a URL, which no copy of the configuration holds. Mend its line in config.yaml.');
  const [program = '', ...rest] = argv;
  // It shares this process's group, which is what the runner ends at the time limit.
  const child = spawn(program.includes('/') ? resolveSource(home, program) : program, rest, {
    cwd: home,
    env: environmentOf(command, context),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr] = [capture('head', child.stdout), capture('tail', child.stderr)];
  closeAfterExit(child);

  // Staying alive gives the program its moment to tidy up.
  const { code, killer, isStopped } = await outlastingStop(async (wasStopped) => {
    const [code, killer] = await once(child, 'close').catch((error) => {
      const remedy = codeOf(error) === 'ENOENT' ? 'Give its full path' : 'Check that it is executable';
      throw new Error(`${quote(program)} could not be started (${codeOf(error)}). ${remedy}.`);
    });
    return { code, killer, isStopped: wasStopped() };
  });

  const clean = cleanerFor(context);
  if (code !== 0 || isStopped) {
    const tail = [...stderr(clean).text.trim()].slice(-LONGEST_COMPLAINT).join('');
    throw new Error(`it ended with ${killer ?? `exit code ${code}`}${tail ? `: ${tail}` : '.'}`);
  }
  const { text, isCut } = stdout(clean);
  // The first line keeps its indentation, for a table's sake.
  const whole = text.trimEnd().replace(/^\s*\n/, '');
  const shown = shortened(whole, LONGEST_OUTPUT);
  return isCut || shown !== whole ? `${shown}\n(The rest of the output was cut.)` : shown;
}

function briefLines(output: string): string[] {
  const lines = output.split('\n').filter((line) => line.trim());
  const more = lines.length - MOST_BRIEF_LINES;
  const shown = lines.slice(0, MOST_BRIEF_LINES).map((line) => shortened(line, LONGEST_BRIEF_LINE));
  return more > 0 ? [...shown, `and ${count(more, 'more line')}`] : shown;
}

async function run(command: ScheduledProgram, context: Context): Promise<SkillResult> {
  const { name, section } = command;
  const { dryRun, runKey, state, send } = context;
  if (dryRun) {
    const line = typeof command.run === 'string' ? command.run : JSON.stringify(command.run);
    return { summary: `Would run: ${context.secrets.redact(line)}`, data: { executed: false } };
  }
  const output = await outputOf(command, context);
  if (section) {
    const fresh = briefLines(output).map((text, line) => ({
      id: itemId(name, runKey, String(line)),
      section,
      text,
    }));
    await state.update(briefPending, (pending) => ({
      ...pending,
      items: [...ofOthers(pending.items, name), ...fresh],
    }));
  } else if (output) await send({ key: runKey, text: output, urgency: 'alert' });

  const summary = !output ? 'It printed nothing.' : section ? `For the next brief:\n${output}` : output;
  return { summary, wakeAgent: output !== '', data: { executed: true, output } };
}

export function commandSkill(command: ScheduledProgram): Skill {
  const { name, schedule } = command;
  const manifest = defineSkill({ name, schedule, writes: [replaceOwnItems] });
  return { ...manifest, load: async () => ({ run: (context) => run(command, context) }) };
}
