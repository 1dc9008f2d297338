import ICAL from 'ical.js';
import { quote } from '../../../rules/wording.ts';
import { parseStamp } from './stamp.ts';

type Frequency = 'SECONDLY' | 'MINUTELY' | 'HOURLY' | 'DAILY' | 'WEEKLY' | 'MONTHLY' | 'YEARLY';

export type Rule = ReturnType<typeof parseRule>;

// A part that is not understood could be the one that ends the series, so it is not passed over.
const KNOWN_PART =
  /^(FREQ|INTERVAL|COUNT|UNTIL|WKST|BY(SECOND|MINUTE|HOUR|DAY|MONTHDAY|YEARDAY|WEEKNO|MONTH|SETPOS)|X-[\w-]+)=|^RSCALE=GREGORIAN$|^SKIP=OMIT$/;

function parseRecur(parts: readonly string[]): ICAL.Recur | undefined {
  try {
    return parts.every((part) => KNOWN_PART.test(part)) ? ICAL.Recur.fromString(parts.join(';')) : undefined;
  } catch {
    return undefined;
  }
}

export function parseRule(text: string) {
  const parts = text
    .toUpperCase()
    .replace(/[\s\\]/g, '')
    .split(';')
    .filter((part) => part && !part.endsWith('='));
  const until = parts.find((part) => part.startsWith('UNTIL='));
  const recur = parseRecur(parts.filter((part) => part !== until));
  if (!recur?.freq) throw new Error(`the repeat rule ${quote(text)} is not understood`);

  const by = recur.parts as Record<string, number[] | undefined> & { BYDAY?: string[] };
  return {
    frequency: recur.freq as Frequency,
    interval: recur.interval,
    count: recur.count && recur.count > 0 ? recur.count : undefined,
    until: until ? parseStamp(until.slice('UNTIL='.length)) : undefined,
    // Weekdays count from Sunday, which is 0.
    weekStart: recur.wkst - 1,
    weekdays: by.BYDAY?.map((day) => ({
      weekday: ICAL.Recur.icalDayToNumericDay(day.slice(-2)) - 1,
      // This is 0 for every such weekday, and negative when it counts from the end.
      nth: Number(day.slice(0, -2)),
    })),
    months: by.BYMONTH,
    monthDays: by.BYMONTHDAY,
    yearDays: by.BYYEARDAY,
    weeks: by.BYWEEKNO,
    hours: by.BYHOUR,
    minutes: by.BYMINUTE,
    seconds: by.BYSECOND,
    positions: by.BYSETPOS,
  };
}
