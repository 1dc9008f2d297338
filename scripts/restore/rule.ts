import type { StateFile, ValueOf } from '../../state/state-file.ts';

export type Merge<Value> = (saved: Value, present: Value, now: number) => Value;

export function rule<File extends StateFile>(
  file: File,
  merge: Merge<ValueOf<File>>,
): [string, Merge<unknown>] {
  return [file.name, merge as Merge<unknown>];
}

/** Where both have an item, the second's counts. */
export function union<Item>(
  first: readonly Item[],
  second: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  return [...new Map([...first, ...second].map((item) => [keyOf(item), item])).values()];
}
