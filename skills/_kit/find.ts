// Finds the one item that the owner means, by its id or by words.
import { UsageError } from '../../rules/errors.ts';
import { oneLine, quote, suggestion, table } from '../../rules/wording.ts';
import { fold, hasWords } from '../../rules/words.ts';

const MOST_LISTED = 10;
// Any short id is within a letter or two of any other.
const SHORTEST_TYPO = 4;

export interface Search<Item> {
  /** What is sought, such as "open task". */
  what: string;
  /** What to do when nothing matches. */
  remedy: string;
  idOf(item: Item): string;
  /** Other names that count only in full, such as an order's number. */
  namesOf?(item: Item): (string | null | undefined)[];
  /** What tells it from the others that match. Without this, its title. */
  labelOf?(item: Item): string;
  /** Its title, in which words are looked for. */
  textOf?(item: Item): string;
}

/** An id beats a whole name, which beats words. More than one match is refused. */
export function findOne<Item>(typed: string, items: readonly Item[], search: Search<Item>): Item {
  const { what, remedy, idOf, namesOf, textOf, labelOf = textOf } = search;
  const wanted = fold(typed);
  const tests = [
    (item: Item) => fold(idOf(item)) === wanted,
    (item: Item) =>
      [textOf?.(item), ...(namesOf?.(item) ?? [])].some((name) => name && fold(name) === wanted),
    (item: Item) => textOf && hasWords(fold(textOf(item)), wanted),
  ];
  const test = tests.find((test) => items.some(test));
  const found = test ? items.filter(test) : [];
  if (found.length === 1) return found[0] as Item;
  if (found.length === 0) {
    const hint = wanted.length < SHORTEST_TYPO ? '' : suggestion(wanted, items.map(idOf));
    throw new UsageError(`No ${what} matches ${quote(typed)}.${hint} ${remedy}`);
  }
  const choices = found.slice(0, MOST_LISTED).map((item) => [idOf(item), oneLine(labelOf?.(item) ?? '')]);
  throw new UsageError(
    `More than one ${what} matches ${quote(typed)}. Give the id of one:\n${table(choices)}`,
  );
}
