// highlights.md lists every permanent entry with its date, one to a line.
import { oneLine } from '../../rules/wording.ts';
import { importanceOf } from './importance.ts';
import { type DatedEntry, endLine } from './log.ts';
import type { MemoryFolder } from './memory-folder.ts';

const NAME = 'highlights.md';

function linesOf(entries: readonly DatedEntry[]): Set<string> {
  const permanent = entries.filter(({ entry }) => importanceOf(entry) === 'permanent');
  return new Set(permanent.map(({ date, entry }) => `- ${date} ${oneLine(entry.raw.slice(1))}`));
}

/** Lines that the owner added, changed or deleted stay that way. */
export function updateHighlights(
  memory: MemoryFolder,
  filed: readonly DatedEntry[],
  repeated: readonly DatedEntry[],
): void {
  const [added, dropped] = [linesOf(filed), linesOf(repeated)];
  if (added.size + dropped.size === 0) return;
  const kept = memory
    .text(NAME)
    .split(/(?<=\n)/)
    .filter((line) => !dropped.has(line.trimEnd()));
  for (const line of kept) added.delete(line.trimEnd());
  const text = added.size > 0 ? endLine(kept.join('')) || '# Highlights\n\n' : kept.join('');
  memory.write(NAME, text + [...added].map((line) => `${line}\n`).join(''));
}
