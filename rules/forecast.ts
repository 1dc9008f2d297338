import { judge } from './due.ts';
import { newRecord, type RunRecord, withSuccess } from './run-record.ts';
import { isDaily, occurrenceAfter, type Schedule, zoneOf } from './schedule.ts';
import { DAY, iso } from './time.ts';
import { type Itinerary, nextMove, whereabouts } from './whereabouts.ts';

export interface PlannedRun {
  occurrence: string;
  at: number;
  zone: string;
}

/** When every success is earlier than this occurrence, none can stand in the way of a later one. */
function isAllBefore({ done }: RunRecord, id: string, now: number): boolean {
  return done.every(({ occurrence, at }) => occurrence < id && Date.parse(at) <= now);
}

/** The endless list of a skill's runs from `from` on, if the machine stays up and each one succeeds. */
export function* forecast(
  schedule: Schedule,
  stored: RunRecord,
  itinerary: Itinerary,
  from: number,
): Generator<PlannedRun, never> {
  let record = stored;
  let now = from;
  for (;;) {
    const zone = zoneOf(schedule, whereabouts(itinerary, now).zone);
    const move = nextMove(itinerary, now);
    let { standing, occurrence } = judge(schedule, record, now, zone);
    if (standing === 'due') {
      yield { occurrence: occurrence.id, at: now, zone };
      // A frequent schedule has thousands of runs a week, and judging each would take seconds.
      const isCaughtUp = !isDaily(schedule) && isAllBefore(record, occurrence.id, now);
      while (isCaughtUp && occurrence.lapsesAt < move) {
        occurrence = occurrenceAfter(occurrence, schedule, zone);
        now = occurrence.dueAt;
        yield { occurrence: occurrence.id, at: now, zone };
      }
      record = withSuccess(record, occurrence.id, iso(now));
    } else if (standing === 'running') {
      record = withSuccess(record, record.attempt?.occurrence ?? occurrence.id, iso(now));
    }
    const retryAt = standing === 'retrying' ? Date.parse(record.attempt?.retry_at ?? '') : Infinity;
    now = Math.min(occurrenceAfter(occurrence, schedule, zone).dueAt, move, retryAt);
  }
}

export function* until(end: number, runs: Iterable<PlannedRun>): Generator<PlannedRun> {
  for (const run of runs) {
    if (run.at >= end) return;
    yield run;
  }
}

/** The runs in [from, to) on a machine that was already up, so nothing is caught up at `from`. */
export function simulate(
  schedule: Schedule,
  stored: RunRecord | undefined,
  itinerary: Itinerary,
  { from, to }: { from: number; to: number },
): PlannedRun[] {
  const runUp = from - 3 * DAY;
  const done = stored?.done.filter((run) => Date.parse(run.at) < from) ?? [];
  return until(to, forecast(schedule, newRecord(runUp), itinerary, runUp))
    .filter((run) => run.at >= from && !done.some(({ occurrence }) => occurrence === run.occurrence))
    .toArray();
}
