// The difference between two JSON values, and how to take it back from a value that has changed again since.

import { isDeepStrictEqual } from 'node:util';
import { mapValues } from '../rules/records.ts';

type Fields = Record<string, unknown>;

export type Difference =
  | { was?: unknown; is?: unknown }
  | { fields: Record<string, Difference> }
  /** `place` is where an item that was removed stood. `order` is given only if items changed places. */
  | { items: { key: string; place: number; difference: Difference }[]; order?: string[] };

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An item is known by its `id`, or else by its content. Equal ones are numbered. */
function byKey(list: readonly unknown[]): Map<string, unknown> {
  const counts = new Map<string, number>();
  return new Map(
    list.map((item) => {
      const name = JSON.stringify(isFields(item) ? (item.id ?? item) : item);
      const count = counts.get(name) ?? 0;
      counts.set(name, count + 1);
      return [`${count}:${name}`, item];
    }),
  );
}

function listDifference(before: readonly unknown[], after: readonly unknown[]): Difference {
  const [was, is] = [byKey(before), byKey(after)];
  const items = [...new Set([...was.keys(), ...is.keys()])].flatMap((key, place) => {
    const difference = differenceOf(was.get(key), is.get(key));
    return difference ? { key, place, difference } : [];
  });
  const stayed = (keys: Iterable<string>) => [...keys].filter((key) => was.has(key) && is.has(key));
  return isDeepStrictEqual(stayed(was.keys()), stayed(is.keys()))
    ? { items }
    : { items, order: [...was.keys()] };
}

/** Gives undefined if the two are equal. */
export function differenceOf(was: unknown, is: unknown): Difference | undefined {
  if (isDeepStrictEqual(was, is)) return undefined;
  if (Array.isArray(was) && Array.isArray(is)) return listDifference(was, is);
  if (!isFields(was) || !isFields(is)) return { was, is };
  const fields = Object.keys({ ...was, ...is }).flatMap((name) => {
    const difference = differenceOf(was[name], is[name]);
    return difference ? [[name, difference]] : [];
  });
  return { fields: Object.fromEntries(fields) };
}

function revertList(list: readonly unknown[], { items, order }: Extract<Difference, { items: unknown }>) {
  const present = byKey(list);
  const missing = items.filter(({ key }) => !present.has(key));
  const keys = [...present.keys()];
  for (const { key, difference } of items) present.set(key, revert(present.get(key), difference));
  const kept = keys.filter((key) => present.get(key) !== undefined);
  for (const { key, place } of missing) if (present.get(key) !== undefined) kept.splice(place, 0, key);
  if (order) {
    const places = new Map(order.map((key, place) => [key, place]));
    kept.sort((a, b) => (places.get(a) ?? order.length) - (places.get(b) ?? order.length));
  }
  return kept.map((key) => present.get(key));
}

/** Takes back each part of the difference that still stands. Whatever has changed since is left as it is. */
export function revert(value: unknown, difference: Difference): unknown {
  if ('items' in difference) return Array.isArray(value) ? revertList(value, difference) : value;
  if ('fields' in difference) {
    if (!isFields(value)) return value;
    const reverted = mapValues(difference.fields, (part, name) => revert(value[name], part));
    const fields = Object.entries({ ...value, ...reverted });
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  }
  const { was, is } = difference;
  if (isDeepStrictEqual(value, is)) return was;
  // What was removed and has since been made anew gets back the parts that it lacks.
  const emptied = is === undefined && isFields(was) ? {} : Array.isArray(was) && is === undefined ? [] : was;
  const parts = differenceOf(was, emptied);
  return parts ? revert(value, parts) : value;
}
