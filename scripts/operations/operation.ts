// An operation is one thing that the owner can ask for, apart from how they ask.

import type * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { localDate } from '../../rules/local-time.ts';
import type { Session } from '../session.ts';

export interface Answer {
  json: unknown;
  /** Made only when it is wanted. */
  text(): string;
  /** Worth knowing, though the operation did its job. */
  warnings?: string[];
  /** It did not do all of its job. */
  failures?: string[];
  /** The id of what it changed, for the activity log. */
  subject?: string;
}

/** Who will read the answer. An operation that draws on several things leaves out what they may not see. */
export interface Audience {
  /** The conversation's id. The command line has none. */
  id?: string;
  /** The owner, with every tool and nobody else listening. */
  seesAll: boolean;
  may(tool: string): boolean;
}

const AT_HOME: Audience = { seesAll: true, may: () => true };

/** A fault in what was asked. It tells of nothing that is stored, so whoever asked may read it. */
export class InputError extends UsageError {}

export interface Operation {
  (session: Session, input: unknown, audience?: Audience): Promise<Answer>;
  input: z.ZodMiniType;
}

export function parseInput<Input extends z.ZodMiniType>(schema: Input, input: unknown): z.output<Input> {
  const parsed = schema.safeParse(input, {
    error: (issue) => (issue.code === 'invalid_type' ? `Give a ${issue.expected}.` : undefined),
  });
  if (parsed.success) return parsed.data;
  throw new InputError(
    parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'),
  );
}

export function operation<Input extends z.ZodMiniType>(
  schema: Input,
  perform: (session: Session, input: z.output<Input>, audience: Audience) => Promise<Answer>,
): Operation {
  const checked = async (session: Session, input: unknown, audience = AT_HOME) =>
    perform(session, parseInput(schema, input), audience);
  return Object.assign(checked, { input: schema });
}

/** Left-aligned columns, two spaces apart. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export async function todayOf(session: Session): Promise<string> {
  const now = session.clock();
  return localDate(now, await session.zone(now));
}
