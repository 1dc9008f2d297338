// Five-field cron expressions, as crontab(5) reads them. They match wall times, and know no zone.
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
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec';
const WEEKDAYS = 'sun mon tue wed thu fri sat';
const LEAP_YEAR = 2000;

function valuesOf(field: string, what: string, least: number, most: number, names = ''): number[] {
  const numberOf = (word: string) => {
    const index = names.split(' ').indexOf(word);
    return index >= 0 ? least + index : Number(word);
  };
  const values = field.split(',').flatMap((part) => {
    const [, star, from, to, step] = /^(?:(\*)|(\d+|[a-z]+)(?:-(\d+|[a-z]+))?)(?:\/(\d+))?$/.exec(part) ?? [];
    const first = star ? least : numberOf(from ?? '?');
    const end = to ? numberOf(to) : star || step ? most : first;
    // Sunday is both 0 and 7, so that fri-sun is a range.
    const last = names === WEEKDAYS && end === 0 && first > 0 ? 7 : end;
    const stride = Number(step ?? 1);
    if (!(least <= first && first <= last && last <= most && stride >= 1 && stride <= most + 1 - least)) {
      throw new UsageError(
        `${quote(part)} does not fit a cron expression's ${what} field. Use *, numbers from ${least} to ${most}, rising ranges like 1-5, or steps like */2.`,
      );
    }
    return Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, n) => first + n * stride);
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
    minutes: valuesOf(minute, 'minute', 0, 59),
    hours: valuesOf(hour, 'hour', 0, 23),
    days: valuesOf(day, 'day of month', 1, 31),
    months: valuesOf(month, 'month', 1, 12, MONTHS),
    weekdays: valuesOf(weekday, 'day of week', 0, 7, WEEKDAYS).map((number) => number % 7),
    eitherDay: !day.startsWith('*') && !weekday.startsWith('*'),
  };
  // Every date falls on each day of the week in some year, so only the date can be impossible.
  if (!cron.eitherDay && !cron.months.some((m) => existingDay(LEAP_YEAR, m, cron.days[0] as number)))
    throw new UsageError(`${quote(expression)} would never run: its months have no such day. Change one.`);
  return cron;
}

const parsed = new Map<string, Cron>();

export function parseCron(expression: string): Cron {
  const cron = parsed.get(expression) ?? parse(expression);
  parsed.set(expression, cron);
  return cron;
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
