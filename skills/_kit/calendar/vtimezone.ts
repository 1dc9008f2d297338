// The offsets of a zone that only the calendar itself defines.
import { DAY } from '../../../rules/time.ts';
import type { Offsets } from '../../../rules/zone-offsets.ts';
import type { Spend } from './budget.ts';
import { Properties } from './properties.ts';
import { wallTimes } from './recurrence.ts';
import { parseRule } from './rule.ts';
import { instantOf, parseOffset, parseStamp } from './stamp.ts';

type Observance = ReturnType<typeof parseObservance>;

function parseObservance(kind: string, text: string) {
  const properties = new Properties(text);
  const after = parseOffset(properties.text('TZOFFSETTO'));
  const before = properties.has('TZOFFSETFROM') ? parseOffset(properties.text('TZOFFSETFROM')) : after;
  const dates = properties
    .all('RDATE')
    .flatMap(({ value }) => value.split(',').map((date) => parseStamp(date).wall));
  const rule = properties.text('RRULE');
  const start = parseStamp(properties.text('DTSTART')).wall;
  return { kind: kind.toUpperCase(), start, before, after, dates, rule: rule ? parseRule(rule) : undefined };
}

/** Its onsets, as wall times, that can matter up to `limit`. */
function onsets(observance: Observance, all: readonly Observance[], limit: number, spend: Spend): number[] {
  const { kind, start, before, dates, rule } = observance;
  spend(all.length + dates.length);
  if (!rule) return [start, ...dates];
  // Exchange leaves an old rule open-ended when a newer one replaces it.
  const replacedAt = all
    .filter((other) => other.kind === kind && other.rule && other.start > start)
    .map((other) => other.start);
  const until = rule.until ? instantOf(rule.until, () => before) + before + 1 : Infinity;
  const to = Math.min(limit, until, ...replacedAt);
  return [start, ...dates, ...wallTimes(rule, start, { from: to - 2 * 366 * DAY, to }, spend)];
}

export function parseVtimezone(text: string, openBudget: () => Spend): Offsets {
  // Splitting on a capture gives: text, kind, text, kind, text…
  const parts = text.split(/[\r\n]BEGIN:(STANDARD|DAYLIGHT)/i);
  const all = parts.flatMap((kind, index) =>
    index % 2 === 1 ? [parseObservance(kind, parts[index + 1] ?? '')] : [],
  );
  const [earliest] = all.toSorted((a, b) => a.start - b.start);
  if (!earliest) throw new Error('its VTIMEZONE has no offsets');

  const changesByYear = new Map<number, { at: number; offset: number }[]>();
  const changesUpTo = (year: number) => {
    const spend = openBudget();
    return all
      .flatMap((observance) =>
        onsets(observance, all, Date.UTC(year + 1, 0, 2), spend).map((wall) => ({
          at: wall - observance.before,
          offset: observance.after,
        })),
      )
      .sort((a, b) => a.at - b.at);
  };
  return (instant) => {
    const changes = changesByYear.getOrInsertComputed(new Date(instant).getUTCFullYear(), changesUpTo);
    return changes.findLast(({ at }) => at <= instant)?.offset ?? earliest.before;
  };
}
