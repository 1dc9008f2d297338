// The instant that a day and a time of day mean, where the owner is.
import { UsageError } from '../../rules/errors.ts';
import { localDate, localTime, wallAt, whenClocksReach } from '../../rules/local-time.ts';
import { addDays, DAY, MINUTE, wallOf } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import { datesOf, either, notOneDay } from './days.ts';
import type { Mention } from './mentions.ts';
import { formatDue } from './wording.ts';

export interface Due {
  at: number;
  /** Why it is at that time, if the sentence does not say. */
  note?: string;
}

const MOST_YEARS = 10;
const PARTS_OF_DAY = { morning: '09:00', afternoon: '15:00', evening: '18:00', night: '20:00' };
type PartOfDay = keyof typeof PARTS_OF_DAY;
const NIGHT_ENDS = '05:00';
/** From this hour on, "7:30" is read as a 24-hour clock shows it. */
const WAKING_HOUR = '07:00';
/** With am or pm, or with a leading zero. */
const SAYS_WHICH_HALF = /\d ?[ap]\.?m?\b|(?:^|[ t])0\d(?:[:.h]\d\d|$)|\dt\d/;

/** The times of day that a clock reading can mean. */
function timesOf({ text, parts }: Mention, part: PartOfDay | undefined): string[] {
  const hour = parts.get('hour') ?? 0;
  const at = (hours: number) =>
    [hours, parts.get('minute')].map((digits) => String(digits).padStart(2, '0')).join(':');
  if (hour === 0 || hour > 12 || SAYS_WHICH_HALF.test(text)) return [at(hour)];
  const [early, late] = [at(hour % 12), at((hour % 12) + 12)];
  if (part === 'night' && early < NIGHT_ENDS) return [early];
  if (hour === 12) return [late];
  return part ? [part === 'morning' ? early : late] : [early, late];
}

function onTheClock(mentions: readonly Mention[], words: string, now: number, zone: string): Due {
  const day = mentions.find(({ hasDay }) => hasDay);
  const clock = mentions.find(({ hasClock }) => hasClock);
  const part = /morning|afternoon|evening|(?<!mid)night/.exec(words)?.[0] as PartOfDay | undefined;
  const keepsTime = day?.counts && !part && !/tomorrow/.test(words);
  const times = clock
    ? timesOf(clock, part)
    : [keepsTime ? localTime(now, zone) : PARTS_OF_DAY[part ?? 'morning']];

  const isSmallHours = day && part === 'night' && times.every((time) => time < NIGHT_ENDS);
  if (day && !isSmallHours && /midnight/.test(words)) throw either(words, ['00:00', '23:59']);
  const today = localDate(now, zone);
  // A night's small hours are on the next date, unless it is tonight and they have begun.
  const dates =
    isSmallHours && /tonight/.test(words)
      ? datesOf(undefined, today)
      : !day && /\bthis (?!night)/.test(words)
        ? [today]
        : datesOf(day, today).map((date) => addDays(date, isSmallHours ? 1 : 0));

  const offset = clock?.offset;
  const readings = times.map((time) => {
    const instants = dates.map((date) =>
      offset === undefined ? whenClocksReach(date, time, zone) : wallOf(date, time) - offset * MINUTE,
    );
    return { time, at: instants.find((instant) => instant > now) ?? Math.max(...instants) };
  });
  const [first, rival] = readings.filter(({ at }) => at > now);
  if (!first && !clock && dates.includes(today))
    throw new UsageError(`${quote(words)} needs a time of day, such as "5pm" or "in 2 hours".`);
  if (!first) return { at: Math.max(...readings.map(({ at }) => at)) };
  const { time, at } = first;
  if (rival && !(/\d[:.h]\d\d/.test(words) && time >= WAKING_HOUR && at < rival.at))
    throw either(
      words,
      ['am', 'pm'].map((half) => time.replace(/^0|:00$/g, '') + half),
    );

  if (offset === undefined && localTime(at, zone) !== time)
    return { at, note: `The clocks skip ${time} that day.` };
  return { at, note: clock || keepsTime ? undefined : `No hour was given, so it is at ${time}.` };
}

/** `mentions` hold at most one day and one time of day. */
export function resolve(mentions: readonly Mention[], now: number, zone: string): Due {
  const words = mentions.map(({ text }) => text).join(' ');
  if (mentions.some(({ isSeveral }) => isSeveral))
    throw new UsageError(`${quote(words)} is more than one time. Give one.`);
  if (mentions.some(({ hasDay, parts }) => !hasDay && parts.isCertain('month'))) throw notOneDay(words);
  if (mentions.some(({ wall }) => !(wall - now <= MOST_YEARS * 366 * DAY)))
    throw new UsageError(`${quote(words)} is further off than the limit of ${MOST_YEARS} years.`);

  const elapsed = mentions.find(({ counts }) => counts === 'time');
  const due = elapsed
    ? { at: now + elapsed.wall - wallAt(now, zone) }
    : onTheClock(mentions, words, now, zone);
  if (due.at > now) return due;
  throw new UsageError(
    `${quote(words)} is ${formatDue(due.at, zone)} (${zone}), which has passed. Give a later time, or the year.`,
  );
}
