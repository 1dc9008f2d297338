import { judge } from './due.ts';
import { newRecord, type RunRecord, withSuccess } from './run-record.ts';
import { occurrenceAfter, type Schedule, zoneOf } from './schedule.ts';
import { DAY, iso } from './time.ts';
import { type Itinerary, nextMove, whereabouts } from './whereabouts.ts';

export interface PlannedRun {
  occurrence: string;
  at: number;
  zone: string;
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
    const { standing, occurrence } = judge(schedule, record, now, zone);
    if (standing === 'due') {
      yield { occurrence: occurrence.id, at: now, zone };
      record = withSuccess(record, occurrence.id, iso(now));
    } else if (standing === 'running') {
      record = withSuccess(record, record.attempt?.occurrence ?? occurrence.id, iso(now));
    }
    const retryAt = standing === 'retrying' ? Date.parse(record.attempt?.retry_at ?? '') : Infinity;
    now = Math.min(occurrenceAfter(occurrence, schedule, zone).dueAt, nextMove(itinerary, now), retryAt);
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
  const runs: PlannedRun[] = [];
  for (const run of forecast(schedule, newRecord(runUp), itinerary, runUp)) {
    if (run.at >= to) break;
    if (run.at >= from && !done.some(({ occurrence }) => occurrence === run.occurrence)) runs.push(run);
  }
  return runs;
}
