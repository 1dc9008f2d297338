// Runs a tool that was allowed, and keeps from its answer what the caller may not learn.
import { messageOf, UsageError } from '../../rules/errors.ts';
import { quote } from '../../rules/wording.ts';
import { shortPath } from '../../skills/_kit/sources.ts';
import { type Audience, InputError } from '../operations/operation.ts';
import type { Session } from '../session.ts';
import type { Tool } from './tool.ts';

export interface Done {
  outcome: 'done';
  /** The answer, with its warnings and failures below it. */
  text: string;
  json: unknown;
  warnings: string[];
  failures: string[];
}

export interface Failed {
  outcome: 'failed';
  text: string;
  /** What was asked for is at fault, not Daybell or a service. */
  isUsage: boolean;
}

export const LARGEST_INPUT = 16_000;

// A source's faults name its path, and quote what it holds.
const SOME_UNREAD = 'Something could not be read or done, so this may be incomplete.';

function checked({ name, fields = {} }: Tool, input: object): object {
  const given = Object.entries(input).filter(([, value]) => value !== undefined && value !== null);
  const [unknown] = given.find(([field]) => !Object.hasOwn(fields, field)) ?? [];
  if (unknown !== undefined)
    throw new InputError(
      `${name} has no input ${quote(unknown)}. It takes: ${Object.keys(fields).join(', ') || 'nothing'}.`,
    );
  if (JSON.stringify(given).length > LARGEST_INPUT)
    throw new InputError(`That is longer than the limit of ${LARGEST_INPUT} characters.`);
  return Object.fromEntries(given);
}

export async function perform(
  session: Session,
  tool: Tool,
  input: object,
  audience: Required<Audience>,
): Promise<Done | Failed> {
  const { seesAll } = audience;
  const isBlind = tool.quotes !== undefined && !audience.may(tool.quotes);
  const withoutPaths = (text: string) => (seesAll ? text : shortPath(session.home, text));
  const told = (faults: string[] = []) =>
    seesAll
      ? faults.map((fault) => session.secrets.redact(fault))
      : faults.slice(0, 1).map(() => SOME_UNREAD);
  try {
    const operation = await tool.load();
    const answer = await operation(
      session,
      { ...checked(tool, input), ...tool.fixed?.(audience.id) },
      audience,
    );
    const [warnings, failures] = [told(answer.warnings), told(answer.failures)];
    const text = [isBlind ? 'Done.' : withoutPaths(answer.text()), ...new Set([...warnings, ...failures])];
    return { outcome: 'done', text: text.join('\n\n'), json: isBlind ? {} : answer.json, warnings, failures };
  } catch (error) {
    const isUsage = error instanceof UsageError;
    const failed = (text: string): Failed => ({ outcome: 'failed', text, isUsage });
    if (seesAll || error instanceof InputError || (isUsage && !isBlind))
      return failed(withoutPaths(session.secrets.redact(messageOf(error))));
    return failed(
      isUsage
        ? `${tool.name} changed nothing. Check what you gave it: it has to match exactly one thing.`
        : `${tool.name} failed. The owner can see why by trying it.`,
    );
  }
}
