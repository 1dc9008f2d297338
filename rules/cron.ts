// Five-field cron expressions, as crontab(5) reads them. They match wall times, and know no zone.
import { validateDetailed } from 'node-cron';
import { UsageError } from './errors.ts';
import { DAY, existingDay, HOUR, MINUTE, startOfDay } from './time.ts';
import { quote } from './wording.ts';

export interface Cron {
  /** Each in order. */
  minutes: number[];
  hours: number[];
  days: number[];
  months: number[];
  weekdays: number[];
  /** When neither day field starts with "*", a day needs to match only one of them. */
  eitherDay: boolean;
}

const NICKNAMES = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);
const LEAP_YEAR = 2000;

const FIELDS = {
  minute: { name: 'minute', least: 0, most: 59 },
  hour: { name: 'hour', least: 0, most: 23 },
  dayOfMonth: { name: 'day of month', least: 1, most: 31 },
  month: { name: 'month', least: 1, most: 12 },
  dayOfWeek: { name: 'day of week', least: 0, most: 7 },
};

/** node-cron gets one field at a time, because it would refuse "30 feb mon", which runs on Mondays. */
function valuesOf(key: keyof typeof FIELDS, text: string): number[] {
  const { name, least, most } = FIELDS[key];
  const values = text.split(',').flatMap((part) => {
    // node-cron does not know that 5/15 is short for 5-59/15.
    const spelledOut = part.replace(/^(\w+)\//, `$1-${most}/`);
    const alone = Object.keys(FIELDS).map((each) => (each === key ? spelledOut : '*'));
    const found = validateDetailed(alone.join(' ')).fields?.[key];
    // It would take */90 for every hour, and it leaves words such as L for its own scheduler.
    const isStepTooLong = Number(part.split('/')[1]) > most + 1 - least;
    if (found?.every(Number.isInteger) && !isStepTooLong) return found as number[];
    throw new UsageError(
      `${quote(part)} does not fit a cron expression's ${name} field. Use *, numbers from ${least} to ${most}, ranges like 1-5, or steps like */2.`,
    );
  });
  return [...new Set(values)].sort((a, b) => a - b);
}

function parse(expression: string): Cron {
  const plain = expression.trim().toLowerCase();
  const fields = (NICKNAMES.get(plain) ?? plain).split(/\s+/);
  const [minute = '', hour = '', day = '', month = '', weekday = ''] = fields;
  if (fields.length !== 5) {
    throw new UsageError(
      `${quote(expression)} is not a cron expression. Give five fields (minute, hour, day of month, month, day of week), like "30 7 * * mon-fri".`,
    );
  }
  const cron = {
    minutes: valuesOf('minute', minute),
    hours: valuesOf('hour', hour),
    days: valuesOf('dayOfMonth', day),
    months: valuesOf('month', month),
    weekdays: valuesOf('dayOfWeek', weekday),
    eitherDay: ![day, weekday].some((field) => /^[*?]/.test(field)),
  };
  // Every date falls on each day of the week in some year, so only the date can be impossible.
  if (!cron.eitherDay && !cron.months.some((m) => existingDay(LEAP_YEAR, m, cron.days[0] as number)))
    throw new UsageError(`${quote(expression)} would never run: its months have no such day. Change one.`);
  return cron;
}

const parsed = new Map<string, Cron>();

export function parseCron(expression: string): Cron {
  return parsed.getOrInsertComputed(expression, parse);
}

function isOn({ days, months, weekdays, eitherDay }: Cron, midnight: number): boolean {
  const date = new Date(midnight);
  if (!months.includes(date.getUTCMonth() + 1)) return false;
  const [byDate, byWeekday] = [days.includes(date.getUTCDate()), weekdays.includes(date.getUTCDay())];
  return eitherDay ? byDate || byWeekday : byDate && byWeekday;
}

/** The nearest matching wall time strictly after `wall` or, with a direction of -1, before it. */
export function nextMatch(cron: Cron, wall: number, direction: 1 | -1 = 1): number {
  const nearest = (values: number[], instantOf: (value: number) => number) =>
    direction > 0
      ? values.find((value) => instantOf(value) > wall)
      : values.findLast((value) => instantOf(value) < wall);
  const furthestMinute = cron.minutes.at(direction > 0 ? -1 : 0) as number;
  for (let day = startOfDay(wall); ; day += direction * DAY) {
    const at = (hour: number, minute: number) => day + hour * HOUR + minute * MINUTE;
    const hour = isOn(cron, day) ? nearest(cron.hours, (each) => at(each, furthestMinute)) : undefined;
    if (hour !== undefined) return at(hour, nearest(cron.minutes, (each) => at(hour, each)) as number);
  }
}
