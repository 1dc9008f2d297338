// The one rule for what is due. `start`, `tick`, `simulate`, `status` and `why` all ask it.
import { localDate } from './local-time.ts';
import { LONGEST_BACKOFF, type RunRecord } from './run-record.ts';
import {
  isCron,
  isDaily,
  latestOccurrence,
  type Occurrence,
  occurrenceOn,
  type Schedule,
  zoneOf,
} from './schedule.ts';
import { addDays, MINUTE } from './time.ts';

/** A run that starts later than this after its time is called late. */
export const LATE_AFTER = 15 * MINUTE;

export type Standing = 'due' | 'running' | 'retrying' | 'done' | 'missed' | 'not-owed';

export interface Verdict {
  standing: Standing;
  occurrence: Occurrence;
}

function hasDone(record: RunRecord, occurrence: string): boolean {
  return record.done.some((run) => run.occurrence === occurrence);
}

/** After a flight west, an occurrence that a later one has already covered is not caught up. */
function isOvertaken(schedule: Schedule, record: RunRecord, now: number, { id }: Occurrence): boolean {
  if (isDaily(schedule)) return !schedule.owedUntil && hasDone(record, addDays(id, 1));
  // Successes in the future came from a wrong clock, and ids that end in Z from an interval schedule. Neither counts.
  return (
    isCron(schedule) &&
    record.done.some(
      ({ occurrence, at }) => occurrence > id && !occurrence.endsWith('Z') && Date.parse(at) <= now,
    )
  );
}

/** Each kind of schedule has ids of its own length, so an id of another length came from an earlier schedule. */
function ranUnderEarlierSchedule({ done }: RunRecord, now: number, { id, dueAt }: Occurrence): boolean {
  return done.some(
    ({ occurrence, at }) =>
      occurrence.length !== id.length && dueAt <= Date.parse(at) && Date.parse(at) <= now,
  );
}

function standingOf(
  schedule: Schedule,
  record: RunRecord,
  now: number,
  zone: string,
  occurrence: Occurrence,
): Standing {
  const { attempt } = record;
  if (attempt?.claim) return 'running';
  if (hasDone(record, occurrence.id)) return 'done';

  const since = Math.min(Date.parse(record.since), now);
  if (now >= occurrence.lapsesAt) return since < occurrence.lapsesAt ? 'missed' : 'not-owed';
  if ((isDaily(schedule) || isCron(schedule)) && occurrence.id < localDate(since, zone)) return 'not-owed';
  if (isOvertaken(schedule, record, now, occurrence) || ranUnderEarlierSchedule(record, now, occurrence))
    return 'not-owed';

  const wait =
    attempt?.occurrence === occurrence.id && attempt.retry_at ? Date.parse(attempt.retry_at) - now : 0;
  // A wait longer than any backoff was set under a wrong clock.
  return wait > 0 && wait <= LONGEST_BACKOFF ? 'retrying' : 'due';
}

export function judge(schedule: Schedule, record: RunRecord, now: number, zone: string): Verdict {
  const occurrence = latestOccurrence(schedule, now, zone);
  return { standing: standingOf(schedule, record, now, zoneOf(schedule, zone), occurrence), occurrence };
}

export interface DateSpan {
  first: string;
  last: string;
}

/** The dates since the last success whose deadline passed with no run. */
export function missedDates(
  schedule: Schedule,
  record: RunRecord,
  now: number,
  zone: string,
): DateSpan | undefined {
  if (!isDaily(schedule) || !schedule.owedUntil) return undefined;
  const latest = latestOccurrence(schedule, now, zone);
  const last = now >= latest.lapsesAt ? latest.id : addDays(latest.id, -1);

  const since = Date.parse(record.since);
  const firstDay = localDate(since, zoneOf(schedule, zone));
  const firstOwed = since < occurrenceOn(firstDay, schedule, zone).lapsesAt ? firstDay : addDays(firstDay, 1);
  const lastDone = record.done
    // A skill may have had another kind of schedule before.
    .map((run) => run.occurrence.slice(0, 10))
    .sort()
    .findLast((date) => date <= latest.id);
  const first = lastDone && lastDone >= firstOwed ? addDays(lastDone, 1) : firstOwed;
  return first <= last ? { first, last } : undefined;
}
