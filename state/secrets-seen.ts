// secrets.seen has a digest of every secret that the home has had, one a line. It is never backed up.
import { appendFileSync } from 'node:fs';
import { type Digest, digestOf, SHORTEST_DIGESTED } from '../rules/secret-digests.ts';
import type { Form } from '../rules/secret-forms.ts';
import { homePaths, PRIVATE_FILE } from './home.ts';
import { readBytes } from './read-file.ts';

function linesFor(forms: readonly Form[]): Set<string> {
  const digests = forms.filter(({ text }) => text.length >= SHORTEST_DIGESTED).map(digestOf);
  return new Set(digests.map(({ head, length, sum, counts }) => `${head} ${length} ${sum} ${counts}`));
}

export function readSeen(home: string): string {
  return String(readBytes(homePaths(home).secretsSeen) ?? '');
}

export function addSeen(home: string, forms: readonly Form[]): void {
  const added = [...linesFor(forms).difference(new Set(readSeen(home).split('\n')))];
  // The break goes first, so that a line torn by a full disk cannot swallow the next.
  if (added.length > 0)
    appendFileSync(homePaths(home).secretsSeen, `\n${added.join('\n')}`, { mode: PRIVATE_FILE, flush: true });
}

/** The digests in `seen` of forms other than the `current` ones. */
export function retiredDigests(seen: string, current: readonly Form[]): Digest[] {
  if (!seen) return [];
  return [...new Set(seen.split('\n')).difference(linesFor(current))].flatMap((line) => {
    const [, head, length, sum, counts] =
      /^(\d+) (\d+) (\d+) (anywhere|whole-url|word|announced)$/.exec(line) ?? [];
    return counts ? ({ head: Number(head), length: Number(length), sum: Number(sum), counts } as Digest) : [];
  });
}
