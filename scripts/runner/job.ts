// What passes between the runner and the process that runs one skill.
import type { Outcome } from '../../rules/run-record.ts';
import type { Context, Finished, OwnSkill, ScheduledRun } from '../../skills/_kit/skill.ts';
import type { ActivityEvent } from '../../state/activity.ts';
import type { Settings } from '../../state/config/settings.ts';
import type { PendingItem } from '../../state/files/brief-pending.ts';
import type { OwnFile } from '../../state/files/own-skills.ts';

export interface Job {
  skill: string;
  home: string;
  now: number;
  zone: string;
  settings: Settings;
  configText?: string;
  dryRun: boolean;
  byHand?: boolean;
  runKey: string;
  scheduled?: ScheduledRun;
  steps: Context['steps'];
  /** It is set for an owner's skill or command. A `manifest` job only loads a skill, and answers with what it declares. */
  own?: OwnSkill['kind'] | 'manifest';
  /** One of the owner's commands to run, in place of its skill. */
  command?: { usage: string; input: object; asker: { id?: string; seesAll: boolean } };
  ownSkills: readonly OwnSkill<OwnFile>[];
}

export interface JobResult {
  outcome: Outcome;
  /** Why it did not succeed. */
  detail?: string;
  /** Its occurrence is not to be tried again. */
  isFinal?: boolean;
  finished?: Finished;
  /** The texts that it queued, as far as is known. */
  sent: string[];
  events?: ActivityEvent[];
  /** The lines that a dry run of an owner's skill would have queued for the brief. */
  wouldQueue?: PendingItem[];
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

/** The owner's skills and commands are hosted under these names, in place of their own. */
export const OWN_HOSTS = { skill: 'own-skill', command: 'own-command' };
export const isOwnHost = (name: string) => Object.values(OWN_HOSTS).includes(name);

/** A failure that another attempt would only repeat. */
export class FinalFailure extends Error {}
