// Fits a message's text to a channel: cut into parts, numbered, and kept from reading as markup.
import { shortened } from '../../../rules/wording.ts';
import type { Part } from '../channel.ts';

const LONGEST_HEADING = 60;

export interface Limit {
  most: number;
  /** The size of two texts joined must be the sum of their sizes. */
  sizeOf(text: string): number;
}

export const utf16Units = (most: number): Limit => ({ most, sizeOf: (text) => text.length });

const fits = (text: string, { most, sizeOf }: Limit) => sizeOf(text) <= most;

function cutLine(line: string, limit: Limit): string[] {
  if (fits(line, limit)) return [line];
  const graphemes = new Intl.Segmenter('en');
  const pieces: string[] = [];
  for (let rest = line; rest !== '';) {
    let room = limit.most;
    let end = 0;
    for (const codePoint of rest) {
      room -= limit.sizeOf(codePoint);
      if (room < 0 && end > 0) break;
      end += codePoint.length;
    }
    // The segmenter sees only this piece and the next code point: the whole line would be quadratic.
    // A grapheme larger than a part starts at 0, and is cut between code points.
    end = graphemes.segment(rest.slice(0, end + 2)).containing(end)?.index || end;
    // A word or link stays whole, unless that would leave most of the part empty.
    const afterSpace = rest.slice(0, end).lastIndexOf(' ') + 1;
    if (end < rest.length && afterSpace > end / 2) end = afterSpace;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return pieces;
}

/** Takes a part's last section off it, if that is short, so that a heading stays with its lines. */
function takeLastSection(lines: string[], next: string, limit: Limit): string[] {
  const start = lines.lastIndexOf('') + 1;
  const section = lines.slice(start);
  const isShort = section.join('').length < lines.slice(0, start).join('').length;
  const canMove = isShort && section[0]?.trim() && fits([...section, next].join('\n'), limit);
  return canMove ? lines.splice(start) : [];
}

/** The heading that a line comes under: the first line of a later section, or of a text that is one list. */
function headingsOf(lines: string[]): (string | undefined)[] {
  let heading: string | undefined;
  return lines.map((line, index) => {
    if (lines[index - 1]) return heading;
    const isHeading = !line.startsWith('• ') && (index > 0 || lines[1]?.startsWith('• '));
    heading = isHeading ? shortened(line, LONGEST_HEADING) : undefined;
    return undefined;
  });
}

/** Only white space at a cut is lost, so a blank text has no parts. `headings` has one for each line. */
export function split(
  text: string,
  limit = utf16Units(Infinity),
  headings: (string | undefined)[] = [],
): string[] {
  const parts: string[][] = [];
  let last: string[] | undefined;
  let room = 0;
  for (const [row, line] of text.split('\n').entries()) {
    for (const [index, piece] of cutLine(line, limit).entries()) {
      room -= limit.sizeOf(`\n${piece}`);
      if (last && index === 0 && room >= 0) last.push(piece);
      else if (piece.trim() === '') last = undefined;
      else {
        const carried = last && index === 0 ? takeLastSection(last, piece, limit) : [];
        const heading = carried.length === 0 && headings[row] && `${headings[row]} (continued)`;
        if (heading && fits(`${heading}\n${piece}`, limit)) carried.push(heading);
        last = [...carried, piece];
        room = limit.most - limit.sizeOf(last.join('\n'));
        parts.push(last);
      }
    }
  }
  return parts.map((part) => part.join('\n').trimEnd());
}

/** A notification is read on its own, so one that continues a list repeats the list's heading. */
export function splitIntoNotifications(text: string, limit: Limit): string[] {
  return split(text, limit, headingsOf(text.split('\n')));
}

/** Numbered, since a list of notifications shows the newest first. */
export function titleOf({ index, count }: Part): string {
  return count > 1 ? `Daybell (${index + 1}/${count})` : 'Daybell';
}
