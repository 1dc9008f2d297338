// Splits the text of a log into entries and prose. Joining the pieces gives the text back exactly.
import { codeFenceTracker } from '../_kit/markdown.ts';

/** Another time at which an entry was noted. */
export interface Mention {
  /** Absent on the entry's own day. */
  date?: string;
  time: string;
  /** That note had only the start of what the entry says. */
  isPart: boolean;
}

export interface Entry {
  kind: 'entry';
  /** The bullet and its indented lines, as written. */
  raw: string;
  minute: number;
  /** As it was written, such as "9:14 pm". */
  time: string;
  mentions: Mention[];
  /** What it says, without the bullet, times and source. */
  text: string;
  /** The bracketed words after the time. */
  labels: string[];
}

export interface DatedEntry {
  date: string;
  entry: Entry;
}

export type Piece = Entry | { kind: 'prose'; raw: string };

const TIME = /(\d\d?):(\d\d)(?::\d\d)?(?: ?([ap])m\b)?(?: (?:UTC|GMT)\b)?/i;
const ENTRY = new RegExp(
  String.raw`^[-*+•]\s+(${TIME.source})(?:\s*[-–—:](?=\s))?\s*((?:\[[\w -]{1,30}\](?!\()\s*)*)`,
  'i',
);
const MENTION = new RegExp(String.raw`^(in part )?(?:(\d{4}-\d\d-\d\d) )?(${TIME.source})$`, 'i');
const MENTIONS = / \(also noted ([^()]+)\)(?=\s*$)/;

/** An entry's first line without its closing "(also noted …)", and the times in that. */
function splitMentions(line: string): { rest: string; mentions: Mention[] } {
  const parts = MENTIONS.exec(line)?.[1]?.split(', ') ?? [];
  const mentions = parts.flatMap((part) => {
    const [, inPart, date, time] = MENTION.exec(part) ?? [];
    return time ? { date, time, isPart: inPart !== undefined } : [];
  });
  return mentions.length === parts.length
    ? { rest: line.replace(MENTIONS, ''), mentions }
    : { rest: line, mentions: [] };
}

const mentionText = ({ date, time, isPart }: Mention) =>
  [isPart && 'in part', date, time].filter(Boolean).join(' ');

/** Adds `mentions`, oldest first. One that the entry shows already was added by a night that was cut short. */
export function withMentions(entry: Entry, mentions: readonly Mention[]): Entry {
  if (mentions.length === 0) return entry;
  const shown = Map.groupBy(entry.mentions, mentionText);
  const added = mentions.filter((mention) => !shown.get(mentionText(mention))?.pop());
  const order = ({ date, time }: Mention) => `${date ?? 'today'} ${String(minuteOf(time)).padStart(4, '0')}`;
  const times = [...entry.mentions, ...added]
    .sort((a, b) => order(a).localeCompare(order(b)))
    .map(mentionText)
    .join(', ');
  const raw = entry.raw.replace(
    /^[^\r\n]*/,
    (line) => `${splitMentions(line).rest.trimEnd()} (also noted ${times})`,
  );
  return parseLog(raw)[0] as Entry;
}

function minuteOf(time: string): number {
  const [, hour, minute, half] = TIME.exec(time) ?? [];
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return hours * 60 + Number(minute);
}

function parseEntry(line: string): Entry | undefined {
  const [prefix, time = '', , , , labels = ''] = ENTRY.exec(line) ?? [];
  if (!prefix) return undefined;
  const { rest, mentions } = splitMentions(line);
  return {
    kind: 'entry',
    raw: line,
    minute: minuteOf(time),
    time,
    mentions,
    text: rest.slice(prefix.length),
    labels: labels.match(/[\w-][\w -]*/g) ?? [],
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
  return piece.kind === 'entry' && piece.labels.some((label) => label.toLowerCase() === SUMMARY_LABEL);
}
