// Which wall times a repeat rule (RFC 5545, 3.3.10) gives within a span.
//
// ical.js's iterator cannot start in the middle of a series, never returns from a rule such as
// "daily on 30 February", and is wrong for 29 February, week numbers and most uses of BYSETPOS.
import { DAY, HOUR, MINUTE, SECOND, startOfDay } from '../../../rules/time.ts';
import type { Spend } from './budget.ts';
import type { Span } from './event.ts';
import type { Rule } from './rule.ts';

const WEEK = 7 * DAY;
const FIXED_LENGTHS = { SECONDLY: SECOND, MINUTELY: MINUTE, HOURLY: HOUR, DAILY: DAY, WEEKLY: WEEK };
// 4 January 1970 was a Sunday.
const A_SUNDAY = 3 * DAY;
const STEPS_TO_OPEN_A_PERIOD = 8;

/** Numbers the rule's periods: its years, months, weeks and so on. */
function periodsOf({ frequency, weekStart }: Rule) {
  if (frequency === 'YEARLY' || frequency === 'MONTHLY') {
    const months = frequency === 'YEARLY' ? 12 : 1;
    return {
      numberOf: (wall: number) =>
        Math.floor(((new Date(wall).getUTCFullYear() - 1970) * 12 + new Date(wall).getUTCMonth()) / months),
      startOf: (period: number) => Date.UTC(1970, period * months),
    };
  }
  const length = FIXED_LENGTHS[frequency];
  const origin = A_SUNDAY + weekStart * DAY;
  return {
    numberOf: (wall: number) => Math.floor((wall - origin) / length),
    startOf: (period: number) => origin + period * length,
  };
}

/** Whether `day` is in the nth `unit` of [first, next), counting from the end when nth is negative. */
function isNth(nth: number, day: number, first: number, next: number, unit: number): boolean {
  return nth === (nth > 0 ? Math.floor((day - first) / unit) + 1 : -Math.ceil((next - day) / unit));
}

function fallsOn(rule: Rule, day: number): boolean {
  const date = new Date(day);
  const [year, month, weekday] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDay()];
  if (rule.months && !rule.months.includes(month + 1)) return false;

  const inMonth = (nth: number, unit: number) =>
    isNth(nth, day, Date.UTC(year, month), Date.UTC(year, month + 1), unit);
  const inYear = (nth: number, unit: number) =>
    isNth(nth, day, Date.UTC(year, 0), Date.UTC(year + 1, 0), unit);
  const isNthWeekday = (nth: number) =>
    rule.frequency === 'YEARLY' && !rule.months ? inYear(nth, WEEK) : !isLong(rule) || inMonth(nth, WEEK);
  const inWeek = (nth: number) => {
    // A week belongs to the year that holds its fourth day.
    const fourth = day + (3 - ((weekday - rule.weekStart + 7) % 7)) * DAY;
    const owner = new Date(fourth).getUTCFullYear();
    return isNth(nth, fourth, Date.UTC(owner, 0), Date.UTC(owner + 1, 0), WEEK);
  };
  return (
    (rule.weekdays?.some((by) => by.weekday === weekday && (by.nth === 0 || isNthWeekday(by.nth))) ?? true) &&
    (rule.monthDays?.some((nth) => inMonth(nth, DAY)) ?? true) &&
    (rule.yearDays?.some((nth) => inYear(nth, DAY)) ?? true) &&
    (rule.weeks?.some(inWeek) ?? true)
  );
}

function isLong({ frequency }: Rule): boolean {
  return frequency === 'YEARLY' || frequency === 'MONTHLY';
}

/** A rule that names no days takes them from the series' start. */
function withDefaultDays(rule: Rule, start: Date): Rule {
  if (rule.weekdays || rule.monthDays || rule.yearDays) return rule;
  if (rule.frequency === 'WEEKLY' || rule.weeks)
    return { ...rule, weekdays: [{ weekday: start.getUTCDay(), nth: 0 }] };
  if (!isLong(rule)) return rule;
  const months = rule.months ?? (rule.frequency === 'YEARLY' ? [start.getUTCMonth() + 1] : undefined);
  return { ...rule, months, monthDays: [start.getUTCDate()] };
}

/** The rule's times of day in a period. A part as long as the period or longer filters; a shorter one expands. */
function timesOfDay(rule: Rule, start: number, period: Span): number[] {
  const values = (listed: number[] | undefined, unit: number, whole: number) => {
    const readFrom = (wall: number) => Math.floor((wall - startOfDay(wall)) / unit) % whole;
    if (period.to - period.from > unit) return (listed ?? [readFrom(start)]).map((value) => value * unit);
    return !listed || listed.includes(readFrom(period.from)) ? [readFrom(period.from) * unit] : [];
  };
  const [minutes, seconds] = [values(rule.minutes, MINUTE, 60), values(rule.seconds, SECOND, 60)];
  return values(rule.hours, HOUR, 24)
    .flatMap((hour) => minutes.flatMap((minute) => seconds.map((second) => hour + minute + second)))
    .sort((a, b) => a - b);
}

function* candidates(rule: Rule, start: number, span: Span, spend: Spend): Generator<number> {
  const { numberOf, startOf } = periodsOf(rule);
  const first = numberOf(start);
  const skipped = Math.max(0, Math.floor((numberOf(span.from) - first) / rule.interval));

  for (let number = first + skipped * rule.interval; startOf(number) < span.to; number += rule.interval) {
    const period = { from: startOf(number), to: startOf(number + 1) };
    // BYSETPOS counts within the whole period. Otherwise only the days in the span matter.
    const days = rule.positions
      ? period
      : { from: Math.max(period.from, span.from), to: Math.min(period.to, span.to) };
    const times = timesOfDay(rule, start, period);
    const walls: number[] = [];
    spend(times.length + STEPS_TO_OPEN_A_PERIOD);
    for (let day = startOfDay(days.from); day < days.to; day += DAY) {
      const falls = fallsOn(rule, day);
      spend(falls ? times.length : 1);
      if (falls) for (const time of times) walls.push(day + time);
    }
    const picked = rule.positions
      ?.flatMap((nth) => walls.at(nth > 0 ? nth - 1 : nth) ?? [])
      .sort((a, b) => a - b);
    yield* new Set((picked ?? walls).filter((wall) => wall >= start && wall >= span.from && wall < span.to));
  }
}

/** UNTIL is left to the caller, which knows the zone. The start always counts as the first of COUNT. */
export function wallTimes(written: Rule, start: number, span: Span, spend: Spend): number[] {
  const rule = withDefaultDays(written, new Date(start));
  const inSpan = [...candidates(rule, start, span, spend)];
  if (rule.count === undefined || inSpan.length === 0) return inSpan;

  let left = rule.count - 1;
  for (const _ of candidates(rule, start, { from: start + 1, to: span.from }, spend))
    if (--left <= 0) return [];
  return inSpan.filter((wall) => wall === start || left-- > 0);
}
