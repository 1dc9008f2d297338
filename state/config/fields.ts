// The building blocks of the configuration's schema. Every YAML scalar reaches them as text.
import { closest } from 'fastest-levenshtein';
import * as z from 'zod/mini';
import { messageOf, UsageError } from '../../rules/errors.ts';
import { parseTime } from '../../rules/typed-dates.ts';
import { quote, suggestion } from '../../rules/wording.ts';
import { findZone, unknownZone } from '../../rules/zone-names.ts';

type Parsing = z.core.ParsePayload;

export function complain(context: Parsing, message: string, path: string[] = []): void {
  context.issues.push({ code: 'custom', input: context.value, path, message });
}

/** Keys match whatever their letter case, and whether joined by "-", "_" or a space. */
export function looseKey(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, '');
}

function isBlank(value: unknown): boolean {
  return value === null || (typeof value === 'string' && /^(~|null)?$/i.test(value));
}

function unknownKey(typed: string, keys: readonly string[]): string {
  if (typed.includes(':')) return 'A key needs a space after its colon. Add one.';
  if (keys.length === 0) return 'This section has no keys. Remove this one.';
  // Only a plain word is repeated: anything else could be a pasted secret.
  const unknown = /^[\p{L}_ -]{1,40}$/u.test(typed) ? `Unknown key ${quote(typed)}` : 'Unknown key';
  const nearest = `${unknown}. The nearest valid key is "${closest(typed.slice(0, 40).toLowerCase(), keys)}".`;
  if (/token|password|secret/i.test(typed))
    return `${nearest} Secrets go in secrets.env: see \`daybell secret set --help\`.`;
  const all = keys.length > 1 && keys.length <= 10 ? ` The keys here are ${keys.join(', ')}.` : '';
  return suggestion(typed.toLowerCase(), keys)
    ? nearest
    : `${nearest}${all} Does it belong under another key, or at another indentation?`;
}

const features = new WeakSet<object>();
export const isFeature = (schema: object) => features.has(schema);

/** What a field takes, in JSON Schema's words, where its parser would hide that. */
export const HINTS = new WeakMap<object, z.core.JSONSchema.BaseSchema>();

/** A mapping with known keys. A key with nothing after it counts as absent, unless it is a feature. */
export function section<Shape extends z.core.$ZodShape>(shape: Shape) {
  const keys = Object.keys(shape);
  const withProperKeys = (value: unknown, context: Parsing) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const known: Record<string, unknown> = {};
    for (const [typed, content] of Object.entries(value)) {
      const key = keys.find((valid) => looseKey(valid) === looseKey(typed));
      if (key && !(key in known)) {
        if (!isBlank(content) || features.has(shape[key] as object)) known[key] = content;
        continue;
      }
      const message = key ? `${key} is set twice. Keep one.` : unknownKey(typed, keys);
      complain(context, message, [typed]);
    }
    return known;
  };
  const error = `Expected keys here, not a single value: lines of "key: value", with a space after the colon. Valid keys: ${keys.join(', ')}.`;
  return z.pipe(
    z.transform(withProperKeys),
    z.object(shape, { error }) as z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>>,
  );
}

const YES = /^(true|yes|on)$/i;
const NO = /^(false|no|off)$/i;

/** A section that switches something on by being there. `off` switches it off. */
export function feature<Shape extends z.core.$ZodShape>(shape: () => Shape) {
  const spelledOut = (value: unknown) =>
    isBlank(value) || YES.test(String(value)) ? {} : NO.test(String(value)) ? undefined : value;
  const schema = z.optional(
    z.pipe(
      z.transform(spelledOut),
      z.lazy(() => z.optional(section(shape()))),
    ),
  );
  features.add(schema);
  return schema;
}

/** A list. One item may stand alone, without its dash. */
export function list<Item extends z.ZodMiniType>(item: Item, most: number) {
  return z.pipe(
    z.transform((value): unknown => (Array.isArray(value) ? value : [value])),
    z
      .array(item)
      .check(z.maxLength(most, `At most ${most} entries are allowed here. Remove some.`)) as z.ZodMiniType<
      z.output<Item>[]
    >,
  );
}

export const text = z
  .string({
    error: ({ input, path }) =>
      input === undefined
        ? `"${String(path?.at(-1))}" is missing here. Add it.`
        : 'Expected a single value here.',
  })
  .check(z.trim());

/** Text that passes a test. The error does not repeat it, so it suits a value that may be a secret. */
export const textThat = (passes: (value: string) => boolean, error: string) =>
  text.check(z.refine(passes, error));

/** Runs a parser that throws, and reports what it says as an issue of this field. */
export function attempt<Value>(context: Parsing, parse: () => Value, path: string[] = []): Value {
  try {
    return parse();
  } catch (error) {
    complain(context, messageOf(error), path);
    return z.NEVER;
  }
}

export function typed<Value>(parse: (typed: string) => Value, hint?: z.core.JSONSchema.BaseSchema) {
  const parsed = z.transform((value: string, context) => attempt(context, () => parse(value)));
  const schema = z.pipe(text, parsed);
  if (hint) HINTS.set(schema, hint);
  return schema;
}

export function parseZone(name: string): string {
  const found = findZone(name);
  if (!found) throw new UsageError(unknownZone(name));
  return found;
}

export const zone = typed(parseZone);

export const hours = typed((span) => {
  const [from, to, extra] = span.split(/[-–—]|\bto\b/i);
  if (!from || !to || extra)
    throw new UsageError(`${quote(span)} is not a span of hours. Write it like 22:00-07:00.`);
  const parsed = { from: parseTime(from), to: parseTime(to) };
  const isOf24Hours = [from, to].some((time) => /^\s*0\d/.test(time)) || parsed.from >= '13:00';
  if (parsed.to < parsed.from && !isOf24Hours && !/[ap]/i.test(from))
    throw new UsageError(
      `${quote(span)} could mean the night or the day. Write it like 22:00-07:00, or 9am-5pm.`,
    );
  return parsed;
});

export function wholeNumber(least: number, most: number) {
  const parse = (digits: string) => {
    const value = Number(/^(\d+) ?%?$/.exec(digits)?.[1]);
    if (value >= least && value <= most) return value;
    throw new UsageError(`${quote(digits)} is not a whole number from ${least} to ${most}.`);
  };
  return typed(parse, { type: ['integer', 'string'], minimum: least, maximum: most });
}

export function isUrl(value: string): boolean {
  return /^(https?|webcals?):\/\//i.test(value) && URL.canParse(value);
}

export function decimal(least: number, most: number) {
  const parse = (digits: string) => {
    const plain = digits.replace(',', '.').replace('\u2212', '-').replace(/°$/, '');
    const value = Number(/^[-+]?\d+(\.\d+)?$/.exec(plain)?.[0]);
    if (value >= least && value <= most) return value;
    throw new UsageError(`${quote(digits)} is not a number from ${least} to ${most}.`);
  };
  return typed(parse, { type: ['number', 'string'], minimum: least, maximum: most });
}

export function choice<const Word extends string>(...words: Word[]) {
  const parse = (word: string) => {
    const chosen = words.find((valid) => valid === word.toLowerCase());
    if (!chosen) throw new UsageError(`${quote(word)} is not one of: ${words.join(', ')}.`);
    return chosen;
  };
  return typed(parse, { enum: words });
}

export const yesOrNo = typed((word) => {
  if (!YES.test(word) && !NO.test(word)) throw new UsageError(`${quote(word)} is neither true nor false.`);
  return YES.test(word);
});

/**
 * This stands for a secret in a backup of config.yaml. YAML would read "[secret]" as a list,
 * and the hash of a short password could be reversed by guessing.
 */
export const LEFT_OUT = 'secret-left-out';
