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

/** Counts what one part is given, and says whether it all still fits. */
function meter(limits: Limit[]): (text: string) => boolean {
  const totals = limits.map((limit) => ({ limit, used: 0 }));
  return (text) => {
    for (const total of totals) total.used += total.limit.sizeOf(text);
    return totals.every(({ limit, used }) => used <= limit.most);
  };
}

function cutLine(line: string, limits: Limit[]): string[] {
  if (meter(limits)(line)) return [line];
  const graphemes = new Intl.Segmenter('en');
  const pieces: string[] = [];
  for (let rest = line; rest !== '';) {
    const fits = meter(limits);
    let end = 0;
    for (const codePoint of rest) {
      if (!fits(codePoint) && end > 0) break;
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
function takeLastSection(lines: string[], next: string, limits: Limit[]): string[] {
  const start = lines.lastIndexOf('') + 1;
  const section = lines.slice(start);
  const isShort = section.join('').length < lines.slice(0, start).join('').length;
  const canMove = isShort && section[0]?.trim() && meter(limits)([...section, next].join('\n'));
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

function splitLines(lines: string[], headings: (string | undefined)[], limits: Limit[]): string[] {
  const parts: string[][] = [];
  let last: { lines: string[]; fits: (text: string) => boolean } | undefined;
  for (const [row, line] of lines.entries()) {
    for (const [index, piece] of cutLine(line, limits).entries()) {
      if (index === 0 && last?.fits(`\n${piece}`)) last.lines.push(piece);
      else if (piece.trim() === '') last = undefined;
      else {
        const carried = last && index === 0 ? takeLastSection(last.lines, piece, limits) : [];
        const heading = carried.length === 0 && headings[row] && `${headings[row]} (continued)`;
        if (heading && meter(limits)(`${heading}\n${piece}`)) carried.push(heading);
        last = { lines: [...carried, piece], fits: meter(limits) };
        last.fits(last.lines.join('\n'));
        parts.push(last.lines);
      }
    }
  }
  return parts.map((part) => part.join('\n').trimEnd());
}

/** Only white space at a cut is lost, so a blank text has no parts. */
export function split(text: string, ...limits: Limit[]): string[] {
  return splitLines(text.split('\n'), [], limits);
}

/** A notification is read on its own, so one that continues a list repeats the list's heading. */
export function splitIntoNotifications(text: string, limit: Limit): string[] {
  const lines = text.split('\n');
  return splitLines(lines, headingsOf(lines), [limit]);
}

/** Numbered, since a list of notifications shows the newest first. */
export function titleOf({ index, count }: Part): string {
  return count > 1 ? `Daybell (${index + 1}/${count})` : 'Daybell';
}
