import * as z from 'zod/mini';
import { orUndefined } from '../rules/errors.ts';
import { findZone } from '../rules/zone-names.ts';

export interface StateFile<Name extends string = string, Value = unknown> {
  /** The file's name in the contract, and its path under state/ unless `path` says otherwise. */
  name: Name;
  path?: string;
  holds: string;
  version: number;
  /** Every file is backed up unless it says `never`. One that is `bookkeeping` causes no backup by changing. */
  backup?: 'bookkeeping' | 'never';
  /** A clock that steps back takes back what skills changed in a file, unless that is a fact whatever the time. */
  undo?: 'never';
  /** Gives the part of the file that is taken back, where that is not all of it. */
  undoable?(value: Value): object;
  schema: z.ZodMiniType<Value>;
  empty: Value;
  /**
   * How the backup's version meets the present one. Without this, it replaces it. No decision of the
   * owner's, and no record that a message was sent, may go backwards.
   */
  restore?(saved: Value, present: Value, now: number): Value;
  /** Filters the items that the owner can remove. `keep` is given whatever identifies each one. */
  removable?(value: Value, keep: (...identity: unknown[]) => boolean): Value;
}

export type ValueOf<File extends StateFile> = z.output<File['schema']>;

export function defineFile<const Name extends string, Value extends object>(
  file: Pick<StateFile<Name, Value>, 'name' | 'schema'> &
    Omit<StateFile<string, NoInfer<Value>>, 'name' | 'schema'>,
): StateFile<Name, Value> {
  return file;
}

// zod's own ISO patterns know every leap year, and take longer to compile than a file takes to read.
const moment = (pattern: RegExp) =>
  z.string().check(z.refine((text) => pattern.test(text) && !Number.isNaN(Date.parse(text))));
export const instantField = moment(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
export const dateField = moment(/^\d{4}-\d\d-\d\d$/);
export const zoneField = z.string().check(z.refine((name) => findZone(name) === name));

export function serialise(file: StateFile, value: unknown): string {
  return `${JSON.stringify({ schema_version: file.version, ...(value as object) }, null, 1)}\n`;
}

export function isOfThisVersion(file: StateFile, bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 40).startsWith(`{\n "schema_version": ${file.version},`);
}

/** The file's value, or undefined if it is damaged. Throws for a newer version, which must be left alone. */
export function deserialise<Value>(
  file: StateFile<string, Value>,
  bytes: Buffer,
  { isTrusted = false } = {},
): Value | undefined {
  const json = orUndefined(() => JSON.parse(bytes.toString()));
  const version = json?.schema_version;
  if (typeof version === 'number' && version > file.version) {
    throw new Error(
      `state/${file.path ?? file.name} was written by a newer Daybell (format ${version}; this one reads ` +
        `${file.version}). It was left untouched. Upgrade Daybell.`,
    );
  }
  if (version !== file.version) return undefined;
  const { schema_version: _, ...value } = json;
  return isTrusted ? (value as Value) : file.schema.safeParse(value).data;
}

/** Merges two lists in a restore. Where both have an item, the second list's is kept. */
export function union<Item extends object>(
  first: readonly Item[],
  second: readonly Item[],
  keyOf = (item: Item): unknown => Reflect.get(item, 'id'),
): Item[] {
  return [...new Map([...first, ...second].map((item) => [keyOf(item), item])).values()];
}
