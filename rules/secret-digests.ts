// Recognises a secret without holding it, so that it stays blanked when it is changed, removed or out of reach.
import type { Form } from './secret-forms.ts';

export const SHORTEST_DIGESTED = 4;

export interface Digest extends Pick<Form, 'counts'> {
  /** Twelve bits from the first letters, which rule out nearly every place in a text. */
  head: number;
  length: number;
  sum: number;
}

/** FNV-1a, which spares each tick loading node:crypto. */
export function checksum(text: string, start = 0, length = text.length): number {
  let sum = 0x811c9dc5;
  for (let at = start; at < start + length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}

const headAt = (text: string, start: number) => checksum(text, start, SHORTEST_DIGESTED) & 0xfff;

export function digestOf({ text, counts }: Form): Digest {
  return { head: headAt(text, 0), length: text.length, sum: checksum(text), counts };
}

/** Gives a function that finds the forms in a text that have one of these digests. */
export function formFinder(digests: readonly Digest[]): (text: string) => Form[] {
  const byHead = Map.groupBy(digests, ({ head }) => head);
  return (text) => {
    const found = new Map<Digest, Form>();
    for (let at = 0; byHead.size > 0 && at <= text.length - SHORTEST_DIGESTED; at++)
      for (const digest of byHead.get(headAt(text, at)) ?? [])
        if (at + digest.length <= text.length && checksum(text, at, digest.length) === digest.sum)
          found.set(digest, { text: text.slice(at, at + digest.length), counts: digest.counts });
    return [...found.values()];
  };
}
