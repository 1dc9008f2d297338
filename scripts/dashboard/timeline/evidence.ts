import type { PlannedRun } from '../../../rules/forecast.ts';
import type { RunRecord } from '../../../rules/run-record.ts';
import type { Schedule } from '../../../rules/schedule.ts';
import type { Stay } from '../../../rules/whereabouts.ts';
import type { ActivityEntry } from '../../../state/activity.ts';
import type { Day } from './days.ts';

/** What the timeline knows of a skill that has a schedule. */
export interface Evidence {
  now: number;
  days: readonly Day[];
  track: readonly Stay[];
  schedule: Schedule;
  record: RunRecord;
  log: readonly ActivityEntry[];
  heartbeats: readonly { dueAt: number; startedAt: number; zone: string }[];
  /** The runs until now on a machine that never slept. */
  expected: readonly PlannedRun[];
  /** The runs from now on. */
  planned: readonly PlannedRun[];
}
