// What passes between the runner and the process that runs one skill.
import type { Outcome } from '../../rules/run-record.ts';
import type { Context, Finished, ScheduledRun } from '../../skills/_kit/skill.ts';
import type { ActivityEvent } from '../../state/activity.ts';
import type { Settings } from '../../state/config/settings.ts';

export interface Job {
  skill: string;
  home: string;
  now: number;
  zone: string;
  settings: Settings;
  dryRun: boolean;
  runKey: string;
  scheduled?: ScheduledRun;
  steps: Context['steps'];
}

export interface JobResult {
  outcome: Outcome;
  /** Why it did not succeed. */
  detail?: string;
  finished?: Finished;
  /** The texts that it queued, as far as is known. */
  sent: string[];
  events?: ActivityEvent[];
}

/** A place for one run of one skill. It is started early, to load while the steps before it run. */
export interface Host {
  /** Never rejects: whatever becomes of the skill is an outcome. */
  run(job: Job, timeLimit: number, signal?: AbortSignal): Promise<JobResult>;
  /** Ends a host that was given no job. */
  dismiss(): void;
}

export type StartHost = (skill: string) => Host;

/** The runner starts Daybell again with this and a skill's name as its argument, to host that skill. */
export const HOST_PREFIX = 'host-';
