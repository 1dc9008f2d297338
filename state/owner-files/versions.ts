// Compares versions of a file line by line. Latin-1 gives each byte a character, whatever the encoding.

const NEW_LINE = 0x0a;

function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Ignores line breaks, in UTF-16 too, since a last line may since have been given one. */
function keyOf(line: string): string {
  return line.replace(/[\0\r\n]/g, '');
}

/** How many more of each line `after` has than `before`. */
function difference(before: Buffer, after: Buffer): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of linesOf(after).map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const key of linesOf(before).map(keyOf)) counts.set(key, (counts.get(key) ?? 0) - 1);
  return new Map(counts.entries().filter(([, count]) => count !== 0));
}

function endsLine(bytes: Buffer): boolean {
  return bytes.length === 0 || bytes.at(-1) === NEW_LINE;
}

/** What `after` has at its end, if that is its only change. */
export function addition(before: Buffer, after: Buffer): Buffer | undefined {
  return after.subarray(0, before.length).equals(before) ? after.subarray(before.length) : undefined;
}

/** The whole lines of `before` from its first change to its last, and what `after` has in their place. */
function changedLines(before: Buffer, after: Buffer): [Buffer, Buffer] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  head = before.subarray(0, head).lastIndexOf(NEW_LINE) + 1;
  let tail = 0;
  while (tail < shortest - head && before[before.length - 1 - tail] === after[after.length - 1 - tail])
    tail++;
  const tailStartsLine = (bytes: Buffer) => endsLine(bytes.subarray(0, bytes.length - tail));
  while (tail > 0 && !(tailStartsLine(before) && tailStartsLine(after))) tail--;
  return [before.subarray(head, before.length - tail), after.subarray(head, after.length - tail)];
}

/** `current` with the change from `before` to `after`, unless the lines that it touches have changed too. */
export function rebase(before: Buffer, after: Buffer, current: Buffer): Buffer | undefined {
  if (![before, after, current].every(endsLine)) return undefined;
  const ours = addition(before, after);
  if (ours) return current.length > 0 ? Buffer.concat([current, ours]) : undefined;
  const theirs = addition(before, current);
  if (theirs) return Buffer.concat([after, theirs]);

  const [old, changed] = changedLines(before, after);
  const at = current.indexOf(old);
  const isUnique = (bytes: Buffer) => bytes.indexOf(old) === bytes.lastIndexOf(old);
  if (at < 0 || !endsLine(current.subarray(0, at)) || !isUnique(before) || !isUnique(current))
    return undefined;
  return Buffer.concat([current.subarray(0, at), changed, current.subarray(at + old.length)]);
}

/** Whether `current` shows no trace of the change from `before` to `after`. */
export function isUndone(before: Buffer, after: Buffer, current: Buffer): boolean {
  if (addition(after, current)) return false;
  const since = difference(before, current);
  // A formatter may have put a date or an id beside a new line.
  const added = [...since].flatMap(([line, count]) => (count > 0 ? ` ${line} ` : []));
  const made = [...difference(before, after)].filter(([line]) => line !== '');
  return (
    made.length > 0 &&
    made.every(([line, count]) =>
      count < 0 ? (since.get(line) ?? 0) >= 0 : !added.some((other) => other.includes(` ${line} `)),
    )
  );
}

/** Makes in `target` the change from `before` to `after`. A new line follows the line that it followed. */
export function carryOver(before: Buffer, after: Buffer, target: Buffer): Buffer {
  const left = difference(before, after);
  const take = (line: string, sign: number) => {
    const count = left.get(keyOf(line)) ?? 0;
    if (Math.sign(count) === sign) left.set(keyOf(line), count - sign);
    return Math.sign(count) === sign;
  };
  const kept = linesOf(target).filter((line) => !take(line, -1));
  const places = new Map(kept.map((line, index) => [keyOf(line), index + 1]));
  const slots = [[], ...kept.map((line) => [line])];
  let place = 0;
  for (const line of linesOf(after)) {
    if (take(line, 1)) slots[place]?.push(line);
    else place = places.get(keyOf(line)) ?? place;
  }
  const lines = slots.flat();
  const ended = lines.map((line, index) =>
    index === lines.length - 1 ? line : line.replace(/(?<!\n)$/, '\n'),
  );
  return Buffer.from(ended.join(''), 'latin1');
}
