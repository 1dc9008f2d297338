// Permanent entries are only a guess at what should last, so they reach memory as proposals.

import { addDays, iso, MINUTE } from '../../rules/time.ts';
import { asRead } from '../../state/owner-files/text.ts';
import type { Offer } from '../_kit/memory.ts';
import { importanceOf, TAG } from './importance.ts';
import { entriesOf, isSummary, parseLog } from './log.ts';
import { dailyName, type MemoryFolder } from './memory-folder.ts';
import { parseWeek, weeklyName } from './week.ts';

// Days already filed are read again, so that a run which died after filing them loses nothing.
const DAYS_READ = 7;
const MOST_OFFERS = 1000;

function offersIn(date: string, log: string): Offer[] {
  const inMinute = new Map<number, number>();
  return entriesOf(parseLog(log))
    .filter((entry) => importanceOf(entry) === 'permanent' && !isSummary(entry))
    .map(({ minute, text }) => {
      const place = inMinute.get(minute) ?? 0;
      inMinute.set(minute, place + 1);
      return {
        key: `${date} ${minute} ${place}`,
        status: 'proposed',
        text: asRead(text).replace(TAG, ''),
        evidence: [`your note of ${date} at ${iso(minute * MINUTE).slice(11, 16)}`],
      };
    });
}

/** Reads today's log, the last week's and those just filed, so call it once they are tidy. */
export function permanentEntries(memory: MemoryFolder, today: string, filed: readonly string[]): Offer[] {
  const days = new Set([
    ...filed,
    ...Array.from({ length: DAYS_READ }, (_, ago) => addDays(today, -ago - 1)),
  ]);
  const logs = new Map<string, string>();
  for (const name of new Set([...days].sort().map(weeklyName))) {
    for (const { date, text } of parseWeek(memory.text(name)))
      if (date && days.has(date)) logs.set(date, (logs.get(date) ?? '') + text);
  }
  try {
    logs.set(today, memory.text(dailyName(today)));
  } catch {
    // Tidying has already reported that the log cannot be read, and the other days must not wait for it.
  }
  return [...logs].flatMap(([date, log]) => offersIn(date, log)).slice(-MOST_OFFERS);
}
