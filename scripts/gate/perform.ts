// Runs a tool that was allowed, and keeps from its answer what the caller may not learn.

import { messageOf, UsageError } from '../../rules/errors.ts';
import { quote } from '../../rules/wording.ts';
import type { Audience } from '../../skills/_kit/command.ts';
import { InputError } from '../../skills/_kit/inputs.ts';
import { shortPath } from '../../skills/_kit/sources.ts';
import type { Session } from '../runner/session.ts';
import { type HostedTool, toolFields } from './tools.ts';

export interface Done {
  outcome: 'done';
  /** The answer, with its warnings and failures below it. */
  text: string;
  json: unknown;
  warnings: string[];
  failures: string[];
  /** For the activity log, not for the caller. */
  subject?: string;
}

export interface Failed {
  outcome: 'failed';
  text: string;
  /** What was asked for is at fault, not Daybell or a service. */
  isUsage: boolean;
}

const LARGEST_INPUT = 16_000;

// A source's faults name its path, and quote what it holds.
const SOME_UNREAD = 'Something could not be read or done, so this may be incomplete.';

function checked(tool: HostedTool, input: object): object {
  const { name } = tool;
  const fields = toolFields(tool).map((field) => field.name);
  const given = Object.entries(input).filter(([, value]) => value !== undefined && value !== null);
  const [unknown] = given.find(([field]) => !fields.includes(field)) ?? [];
  if (unknown !== undefined)
    throw new InputError(
      `${name} has no input ${quote(unknown)}. It takes: ${fields.join(', ') || 'nothing'}.`,
    );
  if (JSON.stringify(given).length > LARGEST_INPUT)
    throw new InputError(`That is longer than the limit of ${LARGEST_INPUT} characters.`);
  return Object.fromEntries(given);
}

/** Absolute paths are cut down to their last part. */
function withoutPaths(home: string, fault: string): string {
  return shortPath(home, fault)
    .replaceAll(home, 'the home')
    .replace(/(?<=^|\s)\/(?:[^/\n]*[^/\s]\/)+/g, '');
}

export async function perform(
  session: Session,
  tool: HostedTool,
  input: object,
  audience: Audience,
): Promise<Done | Failed> {
  const { home, secrets } = session;
  const { seesAll, may } = audience;
  const hidesQuotes = tool.quotes !== undefined && !may(tool.quotes);
  const told = (faults: string[] = []) =>
    seesAll ? faults.map((fault) => secrets.redact(fault)) : faults.slice(0, 1).map(() => SOME_UNREAD);
  try {
    const answer = await tool.command.run(session, checked(tool, input), audience);
    const { text, json } = hidesQuotes
      ? (tool.withoutQuotes?.(answer.json as never) ?? { text: 'Done.', json: {} })
      : { text: answer.text(), json: answer.json };
    const [warnings, failures] = [told(answer.warnings), told(answer.failures)];
    const whole = [text, ...new Set([...warnings, ...failures])].join('\n\n');
    const filter = secrets.filter();
    const shown = { text: filter.text(whole), json: JSON.parse(filter.json(json ?? null)) };
    return { outcome: 'done', ...shown, warnings, failures, subject: answer.subject };
  } catch (error) {
    const isUsage = error instanceof UsageError;
    const fault = secrets.redact(messageOf(error));
    const failed = (text: string): Failed => ({ outcome: 'failed', text, isUsage });
    if (seesAll || error instanceof InputError) return failed(fault);
    if (!isUsage) return failed(`${tool.name} failed. The owner can see why by trying it.`);
    return failed(
      hidesQuotes
        ? `${tool.name} changed nothing. Check what you gave it. The reason is not shown without ${tool.quotes}.`
        : withoutPaths(home, fault),
    );
  }
}
