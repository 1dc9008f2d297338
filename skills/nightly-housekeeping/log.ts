// The text of a log as entries and prose. Joining the pieces gives the text back exactly.
import { codeFenceTracker } from '../_kit/markdown.ts';

export interface Entry {
  kind: 'entry';
  /** The bullet and its indented lines, as written. */
  raw: string;
  minute: number;
  /** What it says, without the bullet, time and source. */
  text: string;
  /** The bracketed words after the time, in lower case. */
  labels: string[];
}

export interface Prose {
  kind: 'prose';
  raw: string;
}

export type Piece = Entry | Prose;

const ENTRY =
  /^[-*+•]\s+(\d\d?):(\d\d)(?::\d\d)?(?: ?([ap])m\b)?(?: (?:UTC|GMT)\b)?(?:\s*[-–—:](?=\s))?\s*((?:\[[\w -]{1,30}\](?!\()\s*)*)/i;

function parseEntry(line: string): Entry | undefined {
  const [prefix, hour, minute, half, labels = ''] = ENTRY.exec(line) ?? [];
  if (!prefix) return undefined;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return {
    kind: 'entry',
    raw: line,
    minute: hours * 60 + Number(minute),
    text: line.slice(prefix.length),
    labels: labels.toLowerCase().match(/[\w-][\w -]*/g) ?? [],
  };
}

/** An entry is a bullet that starts with a time. Everything else is prose. */
export function parseLog(text: string): Piece[] {
  const pieces: Piece[] = [];
  const isCode = codeFenceTracker();
  for (const line of text.match(/[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g) ?? []) {
    const last = pieces.at(-1);
    if (last?.kind === 'entry' && /^[ \t\u00a0]\s*\S/.test(line)) {
      last.raw += line;
      last.text += line;
    } else {
      pieces.push((isCode(line) ? undefined : parseEntry(line)) ?? { kind: 'prose', raw: line });
    }
  }
  return pieces;
}

export function joinLog(pieces: readonly Piece[]): string {
  return pieces.map(({ raw }) => raw).join('');
}

export function entriesOf(pieces: readonly Piece[]): Entry[] {
  return pieces.filter((piece) => piece.kind === 'entry');
}

export function endLine(text: string): string {
  return text === '' || /[\r\n]$/.test(text) ? text : `${text}\n`;
}

export function withEntry(log: string, date: string, time: string, text: string): string {
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim());
  const words = lines.join('\n  ').trim();
  // "PM wants the report" must not make 09:00 the evening.
  const dash = /^(?:[ap]m|UTC|GMT)\b/i.test(words) ? '- ' : '';
  return `${endLine(log) || `# ${date}\n\n`}- ${time} ${dash}${words}\n`;
}

export const SUMMARY_LABEL = 'daybell';

export function isSummary(piece: Piece): piece is Entry {
  return piece.kind === 'entry' && piece.labels.includes(SUMMARY_LABEL);
}
