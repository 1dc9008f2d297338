// A short cut: most events in a calendar plainly cannot touch a given day, and need no parsing.
// In doubt, an event is kept. A property test holds the result to that of parsing everything.
import { DAY, existingDay } from '../../../rules/time.ts';
import type { Days } from './event.ts';
import { unfold } from './properties.ts';
import type { Block } from './scan.ts';

// Covers the widest gap between two zones, and a date that stands for a whole day.
const MARGIN = 3 * DAY;

// This also matches the start of any line that is folded within its name.
const TIMING_LINE =
  /[\r\n](?:(?:DTSTART|DTEND|DURATION|RRULE|RDATE|RECURRENCE-ID)[:;][^\r\n]*(?:[\r\n]{1,6}[ \t][^\r\n]*)*|[DR][A-Z-]{0,12}[\r\n]{1,6}[ \t])/gi;
const VALUE = /:(\d{4})(\d\d)(\d\d)(?:T\d{6}Z?)?$/;
const UNTIL = /[:;]UNTIL=(\d{4})(\d\d)(\d\d)/;

function dayIn(line: string, pattern: RegExp): number {
  const match = pattern.exec(line);
  return (match && existingDay(Number(match[1]), Number(match[2]), Number(match[3]))) ?? Number.NaN;
}

export function mayTouch(day: Days, { text }: Block): boolean {
  const lines: Record<string, string | undefined> = {};
  for (const line of text.match(TIMING_LINE) ?? []) {
    const end = line.search(/[:;]/);
    const name = line.slice(1, end).toUpperCase();
    if (end < 0 || lines[name] !== undefined) return true;
    lines[name] = unfold(line);
  }
  const { DTSTART = '', DTEND, DURATION, RRULE, RDATE, 'RECURRENCE-ID': replaces = '' } = lines;
  if (RDATE || /RANGE/i.test(replaces)) return true;

  // A date that cannot be read is NaN, which is neither before nor after anything.
  const start = dayIn(DTSTART, VALUE);
  const isShort = !DURATION || /:PT(1?\dH)?(\d{1,3}M)?(\d{1,4}S)?$/.test(DURATION);
  const length = DTEND ? Math.max(0, dayIn(DTEND, VALUE) - start) : isShort ? 2 * DAY : Number.NaN;
  const lastStart = RRULE ? Math.max(start, dayIn(RRULE, UNTIL)) : start;
  return !(start > day.walls.to + MARGIN || lastStart + length < day.walls.from - MARGIN);
}
