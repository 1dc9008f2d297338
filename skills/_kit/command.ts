// One declaration of a command gives its command line, its help, its chat form and its MCP tool.
import * as z from 'zod/mini';
import type { Guarded } from '../../rules/tiers.ts';
import { parseInput } from './inputs.ts';

export interface Answer {
  json: unknown;
  /** Made only when it is wanted. */
  text(): string;
  /** `json` as text, where that can be had without building it. */
  jsonText?(): string;
  /** Worth knowing, though the command did its job. */
  warnings?: string[];
  /** It did not do all of its job. */
  failures?: string[];
  /** The id of what it changed, for the activity log. */
  subject?: string;
}

export interface Terminal {
  json: boolean;
  /** A person is there to answer a question. */
  canAsk: boolean;
  print(text: string): void;
  warn(text: string): void;
}

/** Who will read the answer. A command that draws on several things leaves out what they may not see. */
export interface Audience {
  /** The conversation's id, in chat and MCP. */
  id?: string;
  /** Only on the command line. */
  terminal?: Terminal;
  /** The owner, with every tool and nobody else listening. */
  seesAll: boolean;
  may(tool: string): boolean;
}

export const THE_OWNER: Audience = { seesAll: true, may: () => true };

export interface ChatForm {
  /** Such as "/task <text>". Its last input takes the rest of the message. Without it, as on the command line. */
  usage?: string;
  /** For /help, where the command's own summary is too long for a phone. */
  summary?: string;
  /** Inputs to give when the message does not. */
  defaults?: object;
  /** Words such as "tomorrow" count from when the message was sent, however late it arrives. */
  isReadAsSent?: boolean;
  /** The answer was laid out for a phone already. */
  keepsLayout?: boolean;
  /** An answer with `confirm.command` in its JSON gets buttons, to send that command or not. */
  asksFirst?: boolean;
  /** Words the answer for chat. */
  reply?(answer: { text: string; json: never }, now: number): string;
}

/** How chat and MCP may call a command, through the gate. */
export interface Tool extends Guarded {
  /** For an agent. Without it, the command's summary. */
  description?: string;
  /** Agents never get it, whatever their tier. */
  isChatOnly?: boolean;
  /** The command's inputs that only the owner's own terminal may give. */
  omits?: readonly string[];
  /** Its answers and errors quote what this other tool lists, so a caller without that one is told less. */
  quotes?: string;
  /** What such a caller is told, where "Done." could be untrue. */
  withoutQuotes?(json: never): { text: string; json: object } | undefined;
  /** How it is typed in chat. */
  chat?: ChatForm | readonly ChatForm[];
}

/** What the command line shows of a command. */
export interface Usage {
  /** Its fixed words, then its arguments: "task done <task...>". */
  usage: string;
  summary: string;
  /** Without it, the help shows the usage with its required arguments. */
  example?: string;
  /** It runs when its group is named alone. */
  isDefault?: boolean;
  /** The arguments and options. */
  input: z.ZodMiniObject;
}

export interface Command<Context = never> extends Usage {
  /** Without it, the command can only read. `removes` means that it ends or overwrites something, and `schedule` is for a tick. */
  changes?: 'adds' | 'removes' | 'schedule';
  /** The option with which it only reads after all. Without this, `dryRun`. */
  readsOnlyWith?: string;
  /** With a broken config.yaml and a last good one: go on, or go on and exit with 2. Without it, it is refused. */
  whenConfigIsBroken?: 'warn' | 'fail';
  /** Ctrl-C then ends its skills in good order. */
  runsSkills?: boolean;
  /** The state has passed the secret filter already, so a command that must be quick is spared it. */
  showsOnlyState?: boolean;
  /** It writes its own entry in the activity log. */
  logsItself?: boolean;
  /** Without it, neither chat nor MCP can reach the command. */
  tool?: Tool;
  /** The name under which a button on the dashboard may run it. */
  action?: string;
  /** It is not on the command line. */
  isToolOnly?: boolean;
  run(context: Context, input?: unknown, audience?: Audience): Promise<Answer>;
}

/** A file of commands. If they share their first word, `summary` describes that group. */
export interface Commands<Entry = Command> {
  summary?: string;
  default: readonly Entry[];
}

export function command<Context, Input extends z.ZodMiniObject = z.ZodMiniObject<Record<never, never>>>(
  declared: Omit<Command, 'input' | 'run'> & {
    input?: Input;
    run(context: Context, input: z.output<Input>, audience: Audience): Promise<Answer>;
  },
): Command<Context> {
  const input = declared.input ?? (z.object({}) as Input);
  return {
    ...declared,
    input,
    run: async (context, typed = {}, audience = THE_OWNER) =>
      declared.run(context, parseInput(input, typed), audience),
  };
}
