// Cuts an .ics file into its components without parsing them, so that each can be skipped or can
// fail on its own.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decode } from '../../../state/read-file.ts';

export interface Block {
  /** The lines between BEGIN and END, still folded and undecoded. */
  text: string;
  offset: number;
}

export interface RawCalendar {
  header: string;
  zones: Block[];
  events: Block[];
}

/**
 * A file's UTF-8 bytes, one to a character. Lines are decoded only once unfolded, because a fold may
 * fall inside a letter, and only when needed, which halves the memory that a large calendar takes.
 */
export function undecoded(bytes: Buffer): string {
  return (getBOMEncoding(bytes) ? Buffer.from(decode(bytes)) : bytes).toString('latin1');
}

const MARKER = /(?:^[ \t]*|[\r\n])(BEGIN|END): ?(VCALENDAR|VEVENT|VTIMEZONE)[ \t]*(?![^\r\n])/gi;

const MOST_EVENTS = 250_000;
// Two for each event, and room for the zones and calendars around them.
const MOST_MARKERS = 3 * MOST_EVENTS;

/** `complete` is false when the file stops before END:VCALENDAR. */
export function scan(text: string): { calendars: RawCalendar[]; complete: boolean } {
  let markers = 0;
  let events = 0;
  const calendars: RawCalendar[] = [];
  let calendar: RawCalendar | undefined;
  let previous = { marker: '', offset: 0, end: 0 };

  for (const match of text.matchAll(MARKER)) {
    const marker = `${match[1]}:${match[2]}`.toUpperCase();
    if (++markers > MOST_MARKERS || (marker === 'BEGIN:VEVENT' && ++events > MOST_EVENTS))
      throw new Error(`it has more than the limit of ${MOST_EVENTS} events. Split it`);
    const block = { text: text.slice(previous.end, match.index), offset: previous.offset };
    // Either of its two markers is enough to save an event.
    if (previous.marker === 'BEGIN:VEVENT' || marker === 'END:VEVENT') calendar?.events.push(block);
    else if (previous.marker === 'BEGIN:VTIMEZONE') calendar?.zones.push(block);
    else if (calendar && block.text) calendar.header += block.text;

    if (marker === 'BEGIN:VCALENDAR' || (!calendar && marker.startsWith('BEGIN'))) {
      calendar = { header: '', zones: [], events: [] };
      calendars.push(calendar);
    }
    previous = { marker, offset: match.index + 1, end: match.index + match[0].length };
  }
  return { calendars, complete: previous.marker === 'END:VCALENDAR' };
}

/** Gives the line numbers of offsets, which must be asked for in rising order. */
export function lineFinder(text: string): (offset: number) => number {
  const breaks = /\r{0,2}\n|\r/g;
  let line = 1;
  let next = breaks.exec(text);
  return (offset) => {
    for (; next && next.index < offset; next = breaks.exec(text)) line++;
    return line;
  };
}
