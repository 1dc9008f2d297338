import { closest, distance } from 'fastest-levenshtein';

// Control characters move a terminal's cursor, and direction overrides disguise what follows them.
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Outside text as one inert line, so it cannot pose as a heading or drive a terminal. */
export function oneLine(text: string): string {
  return text.replace(UNSAFE, ' ').replace(/ {2,}/g, ' ').trim();
}

/** A short, quoted sample of what was typed, for an error message. URLs are cut: they can be secrets. */
export function quote(text: string): string {
  return `"${shortened(oneLine(text.slice(0, 200)).replace(/:\/\/\S*/g, '://…'), 60)}"`;
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** " Did you mean …?" when one choice is close to what was typed, else nothing. */
export function suggestion(typed: string, choices: readonly string[]): string {
  if (choices.length === 0 || typed.length > 100) return '';
  const best = closest(typed, choices);
  return distance(typed, best) <= Math.max(2, best.length / 3) ? ` Did you mean ${best}?` : '';
}

export function shortened(text: string, mostLetters: number): string {
  const letters = [...text];
  return letters.slice(0, mostLetters).join('') + (letters.length > mostLetters ? '…' : '');
}

/** "a, b, c and 2 more" */
export function firstThree(names: readonly string[]): string {
  const rest = names.length - 3;
  return names.slice(0, 3).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** For text between tags, not for an attribute. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function withFullStop(text: string): string {
  return text.replace(/(?<![.!?…])$/, '.');
}

/** A usage line without its arguments: "task done". */
export function fixedWords(usage: string): string {
  return usage.replace(/ [<[].*/, '');
}

/** Left-aligned columns, two spaces apart. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const padded = (cell: string, column: number) => cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

export function capitalised(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}
