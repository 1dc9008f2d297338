// A command's inputs: zod schemas that carry their own help.
import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';

/** A fault in what was asked. It tells of nothing that is stored, so whoever asked may read it. */
export class InputError extends UsageError {}

export function parseInput<Input extends z.ZodMiniType>(schema: Input, input: unknown): z.output<Input> {
  const parsed = schema.safeParse(input, {
    error: (issue) => (issue.code === 'invalid_type' ? `Give a ${issue.expected}.` : undefined),
  });
  if (parsed.success) return parsed.data;
  throw new InputError(
    parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'),
  );
}

/** `title` names an option's value in the help, as "date" does in `--due <date>`. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string, title?: string) {
  return schema.check(z.meta({ description, title }));
}

export function option<Schema extends z.ZodMiniType = z.ZodMiniString<string>>(
  title: string,
  description: string,
  schema?: Schema,
) {
  return described(z.optional(schema ?? (z.string() as z.ZodMiniType as Schema)), description, title);
}

export function flag(description: string) {
  return described(z.optional(z.boolean()), description);
}

export interface InputField {
  name: string;
  /** An input without help is given only by Daybell itself, or as an argument. */
  help?: string;
  /** What its value is called. A flag has none. */
  value?: string;
  isRequired: boolean;
  /** As zod names it, such as `string` or `array`. */
  type: string;
}

function typeOf({ def }: z.ZodMiniType): string {
  return 'innerType' in def ? typeOf(def.innerType as z.ZodMiniType) : def.type;
}

export function inputFields({ shape }: z.ZodMiniObject): InputField[] {
  return Object.entries(shape as Record<string, z.ZodMiniType>).map(([name, schema]) => {
    const { description, title = name } = z.globalRegistry.get(schema) ?? {};
    return {
      name,
      help: description,
      value: typeOf(schema) === 'boolean' ? undefined : title,
      isRequired: !['optional', 'default'].includes(schema.def.type),
      type: typeOf(schema),
    };
  });
}
