// Schemas for what the owner's code hands over, with errors that a person can act on.
import * as z from 'zod/mini';

export function exactly<Shape extends z.core.$ZodShape>(shape: Shape) {
  const keys = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === 'unrecognized_keys' ? `Not a key here. Use: ${keys}.` : `Give an object with: ${keys}.`,
  });
}

export function wholeFrom(least: number, most: number, unit = '') {
  const error = `Give a whole number${unit} from ${least} to ${most}.`;
  return z.int(error).check(z.minimum(least, error), z.maximum(most, error));
}

export function textUpTo(most: number) {
  const error = `Give text of 1 to ${most} characters.`;
  return z.string(error).check(z.minLength(1, error), z.maxLength(most, error));
}

export const flag = z.optional(z.boolean('Give true or false.'));

export function listUpTo<Item extends z.ZodMiniType>(most: number, item: Item, error = 'Give a list.') {
  return z.array(item, error).check(z.maxLength(most, `Give at most ${most}.`));
}

export function firstIssue(what: string, { issues: [issue] }: z.core.$ZodError) {
  const keys = [
    ...(issue?.path ?? []),
    ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : []),
  ];
  return { keys, text: `${[what, ...keys].join('.')}: ${issue?.message}` };
}
