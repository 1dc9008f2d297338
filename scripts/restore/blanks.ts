// A backup has a blank where a secret stood. The file that is being replaced may still have the line whole.

import { BLANK } from '../../rules/secret-filter.ts';
import { COMMENT_LEFT_OUT } from '../../skills/backup/config-copy.ts';
import { asText } from '../../skills/backup/file-copy.ts';
import { LEFT_OUT } from '../../state/config/fields.ts';

const ANY_BLANK = new RegExp(`${RegExp.escape(BLANK)}|${LEFT_OUT}|${COMMENT_LEFT_OUT}`);

/** Whether the line is these pieces with something between each. */
function fits(line: string, [first = '', ...rest]: readonly string[]): boolean {
  const last = rest.pop() ?? '';
  if (!line.startsWith(first) || !line.endsWith(last)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = line.indexOf(piece, at + 1);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at < line.length - last.length;
}

/**
 * Gives the saved file with what blanks can be filled, and the numbers of the lines that still have one.
 * `asSaved` gives what a backup would hold of a file now.
 */
export function fillBlanks(saved: Buffer, present: Buffer | undefined, asSaved: (bytes: Buffer) => Buffer) {
  const { text, toBytes } = asText(saved);
  if (!ANY_BLANK.test(text)) return { content: saved, blankLines: [] };
  const presentCopy = present && asSaved(present);
  if (present && presentCopy?.equals(saved)) return { content: present, blankLines: [] };

  const lines = text.split('\n');
  const timesSaved = Map.groupBy(lines, (line) => line);
  const presentLines = present ? asText(present).text.split('\n') : [];
  const copyLines = presentCopy ? asText(presentCopy).text.split('\n') : [];
  const byCopy = Map.groupBy(presentLines, (_, index) => copyLines[index]);
  const unsaved = presentLines.filter((line) => !timesSaved.has(line));
  const originals = new Map<string, string[]>();
  for (const [line, times] of timesSaved) {
    if (!ANY_BLANK.test(line)) continue;
    const pieces = line.split(ANY_BLANK);
    const sure = byCopy.get(line)?.filter((other) => fits(other, pieces)) ?? [];
    // The secret may be unknown by now. Then only a line that nothing else could be is taken.
    const fitting = sure.length > 0 ? sure : unsaved.filter((other) => fits(other, pieces));
    const isOnlyChoice = fitting.length === times.length && /\w/.test(pieces.join(''));
    originals.set(line, sure.length > 0 || isOnlyChoice ? fitting : []);
  }
  const filled = lines.map((line) => originals.get(line)?.shift() ?? line);
  const wasThere = new Set(presentLines);
  const isNewBlank = (line: string) => ANY_BLANK.test(line) && !wasThere.has(line);
  const blankLines = filled.flatMap((line, index) => (isNewBlank(line) ? index + 1 : []));
  return { content: toBytes(filled.join('\n')), blankLines };
}
