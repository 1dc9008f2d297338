import { type Cron, nextMatch, parseCron } from './cron.ts';
import { localDate, wallAt, whenClocksReach, whenWallIsReached } from './local-time.ts';
import { addDays, DAY, HOUR, iso, MINUTE } from './time.ts';
import { count } from './wording.ts';

interface IntervalSchedule {
  everyMinutes: number;
}

interface Zoned {
  /**
   * Whose clocks count: `current` (where the owner is, and the default), `home`, or a zone's name.
   * The first two are resolved before these rules see it.
   */
  zone?: string;
}

export interface DailySchedule extends Zoned {
  at: string;
  /** The local time at which an occurrence lapses. Without it, it is owed until the next one. */
  owedUntil?: string;
}

export interface CronSchedule extends Zoned {
  /** Five fields. An occurrence is owed until the next one. */
  cron: string;
}

export type Schedule = IntervalSchedule | DailySchedule | CronSchedule;

export interface Occurrence {
  /** The intended local date of a daily run, local time of a cron run, or the UTC start of an interval. */
  id: string;
  dueAt: number;
  lapsesAt: number;
}

export function isDaily(schedule: Schedule | undefined): schedule is DailySchedule {
  return schedule !== undefined && 'at' in schedule;
}

export function isCron(schedule: Schedule | undefined): schedule is CronSchedule {
  return schedule !== undefined && 'cron' in schedule;
}

export function fixedZoneOf(schedule: Schedule | undefined): string | undefined {
  return schedule && 'zone' in schedule ? schedule.zone : undefined;
}

/** The zone that a schedule keeps, when the owner is in `current`. */
export function zoneOf(schedule: Schedule, current: string): string {
  return fixedZoneOf(schedule) ?? current;
}

export function occurrenceOn(date: string, schedule: DailySchedule, current: string): Occurrence {
  const { at, owedUntil, zone = current } = schedule;
  const dueAt = whenClocksReach(date, at, zone);
  // An owner may move a run past its usual deadline. It is then owed for an hour.
  const lapsesAt = owedUntil
    ? Math.max(whenClocksReach(date, owedUntil, zone), dueAt + HOUR)
    : whenClocksReach(addDays(date, 1), at, zone);
  return { id: date, dueAt, lapsesAt };
}

function occurrenceAt(wall: number, dueAt: number, cron: Cron, zone: string): Occurrence {
  const next = nextMatch(cron, wall);
  const lapsesAt = whenWallIsReached(next, zone);
  // Times that the clocks skip all come at once, and the last stands for them.
  return lapsesAt > dueAt
    ? { id: iso(wall).slice(0, 16), dueAt, lapsesAt }
    : occurrenceAt(next, dueAt, cron, zone);
}

function latestMatch(cron: Cron, now: number, zone: string): Occurrence {
  // Just after they are turned back, the clocks have already shown later times than they do now.
  const turnedBack = Math.max(0, wallAt(now - DAY, zone) + DAY - wallAt(now, zone));
  let wall = nextMatch(cron, wallAt(now - turnedBack, zone) + turnedBack + 1, -1);
  while (whenWallIsReached(wall, zone) > now) wall = nextMatch(cron, wall, -1);
  return occurrenceAt(wall, whenWallIsReached(wall, zone), cron, zone);
}

/** The most recent occurrence whose time has come. */
export function latestOccurrence(schedule: Schedule, now: number, current: string): Occurrence {
  const zone = zoneOf(schedule, current);
  if (isCron(schedule)) return latestMatch(parseCron(schedule.cron), now, zone);
  if (!isDaily(schedule)) {
    const length = schedule.everyMinutes * MINUTE;
    const dueAt = Math.floor(now / length) * length;
    return { id: iso(dueAt), dueAt, lapsesAt: dueAt + length };
  }
  // The search starts from tomorrow, because some zones turn their clocks back across midnight.
  let occurrence = occurrenceOn(addDays(localDate(now, zone), 1), schedule, zone);
  while (occurrence.dueAt > now) occurrence = occurrenceOn(addDays(occurrence.id, -1), schedule, zone);
  return occurrence;
}

export function occurrenceAfter({ id, lapsesAt }: Occurrence, schedule: Schedule, zone: string): Occurrence {
  if (isDaily(schedule)) return occurrenceOn(addDays(id, 1), schedule, zone);
  if (!isCron(schedule)) return latestOccurrence(schedule, lapsesAt, zone);
  const cron = parseCron(schedule.cron);
  return occurrenceAt(nextMatch(cron, Date.parse(`${id}Z`)), lapsesAt, cron, zoneOf(schedule, zone));
}

export function describeSchedule(schedule: Schedule): string {
  if ('everyMinutes' in schedule) return `every ${count(schedule.everyMinutes, 'minute')}`;
  const when = isDaily(schedule) ? `daily at ${schedule.at}` : `by cron "${schedule.cron}"`;
  return schedule.zone ? `${when} (${schedule.zone})` : when;
}
