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
}

export interface Operation {
  (session: Session, input: unknown): Promise<Answer>;
  input: z.ZodMiniType;
}

export function parseInput<Input extends z.ZodMiniType>(schema: Input, input: unknown): z.output<Input> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw new UsageError(
    parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'),
  );
}

export function operation<Input extends z.ZodMiniType>(
  schema: Input,
  perform: (session: Session, input: z.output<Input>) => Promise<Answer>,
): Operation {
  const checked = async (session: Session, input: unknown) => perform(session, parseInput(schema, input));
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
