// Recognises a secret without holding it, so that it stays blanked when it is changed, removed or out of reach.
import type { Form } from './secret-forms.ts';

const HEAD_LENGTH = 4;
const DIGEST = /^(\d+) (\d+) (\d+) (anywhere|whole-url|word|announced)$/;

/** FNV-1a, which spares each tick loading node:crypto. */
export function checksum(text: string, start = 0, length = text.length): number {
  let sum = 0x811c9dc5;
  for (let at = start; at < start + length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}

/** Twelve bits from the first letters, which rule out nearly every place in a text. */
const headAt = (text: string, start: number) => checksum(text, start, HEAD_LENGTH) & 0xfff;

/** A digest is one line: a form's head, length and checksum, and where it counts. */
export function digestsOf(forms: readonly Form[]): Set<string> {
  const long = forms.filter(({ text }) => text.length >= HEAD_LENGTH);
  return new Set(
    long.map(({ text, counts }) => `${headAt(text, 0)} ${text.length} ${checksum(text)} ${counts}`),
  );
}

/** Gives a function that finds the forms in a text that have one of these digests. */
export function formFinder(digests: readonly string[]): (text: string) => Form[] {
  const parsed = digests.flatMap((line) => {
    const [, head, length, sum, counts] = DIGEST.exec(line) ?? [];
    return counts
      ? { head: Number(head), length: Number(length), sum: Number(sum), counts: counts as Form['counts'] }
      : [];
  });
  const byHead = Map.groupBy(parsed, ({ head }) => head);
  return (text) => {
    const found = new Map<object, Form>();
    for (let at = 0; byHead.size > 0 && at <= text.length - HEAD_LENGTH; at++)
      for (const digest of byHead.get(headAt(text, at)) ?? [])
        if (at + digest.length <= text.length && checksum(text, at, digest.length) === digest.sum)
          found.set(digest, { text: text.slice(at, at + digest.length), counts: digest.counts });
    return [...found.values()];
  };
}
