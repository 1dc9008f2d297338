// What a skill is given when it runs, and what it gives back.

import type * as z from 'zod/mini';
import type { DateSpan } from '../../rules/due.ts';
import type { Urgency } from '../../rules/quiet-hours.ts';
import type { ActivityEvent } from '../../state/activity.ts';
import type { Settings } from '../../state/config/settings.ts';
import type { State } from '../../state/contract.ts';
import type { OwnCommand } from '../../state/files/own-skills.ts';
import type { taskTz } from '../../state/files/task-tz.ts';
import type { Secrets } from '../../state/secrets.ts';
import type { StateFile } from '../../state/state-file.ts';
import type { Manifest } from './manifest.ts';

export interface ScheduledRun {
  occurrence: string;
  dueAt: number;
  lapsesAt: number;
  firstAttemptAt: number;
  missed?: DateSpan;
}

export interface Outgoing {
  /** Sending a key that this skill has sent before does nothing. */
  key: string;
  text: string;
  urgency: Urgency;
  /** When it stops being of use on a remote channel. Without it, after a week. */
  expiresAt?: number;
  /**
   * One for each line of `text`. Quiet hours do not hold the message past a line's `neededBy`, and a
   * line that has expired is left out on a remote channel.
   */
  lines?: { neededBy: number; expiresAt: number }[];
  exceptChannel?: string;
  /** The keys of this skill's earlier messages that this one makes untrue. */
  supersedes?: string[];
  /** Of this skill's messages that wait on one topic, only the newest goes to the channels. */
  topic?: string;
  /** What it concerns, such as a watch's id, for the activity log. */
  subject?: string;
  /** The id of the request that it asks the owner to answer. Chat offers buttons for it. */
  approval?: string;
}

/** One of the owner's own skills or commands. */
export interface OwnSkill<File = StateFile> {
  name: string;
  kind: 'skill' | 'command';
  /** The file that it is written in. */
  source: string;
  /** Why it cannot run. */
  fault?: string;
  feedsBrief?: boolean;
  files: File[];
}

export interface Context<Skill extends Manifest = Manifest> {
  /** The skill's name. */
  skill: string;
  home: string;
  /** When this run started. Skills never read the system's clock. */
  now: number;
  /** `now` and the time that has passed since, for a skill that waits on the network. */
  clock(): number;
  secrets: Secrets;
  /** Where the owner is. */
  zone: string;
  settings: Settings;
  /** The text that `settings` came from. Absent while config.yaml is broken. */
  configText?: string;
  options: z.output<NonNullable<Skill['options']>>;
  /** State and messages are already kept from the disk. A skill must hold back any other effect. */
  dryRun: boolean;
  /** The owner asked for this run, with `daybell run`. */
  byHand?: boolean;
  /** Absent when the skill is run by hand or as a step of a chain. */
  scheduled?: ScheduledRun;
  /** What the steps of its chain gave, by name. One that was idle is absent. */
  steps: Record<string, { data?: object; failure?: string }>;
  readable: readonly StateFile[];
  /** The built-in skills' declarations, for the skills that look after the home. */
  builtIn: readonly Manifest[];
  /** What the owner has added, for the built-in skills that look after the home. */
  ownSkills: readonly OwnSkill[];
  /** The same for every attempt at one occurrence, and new for each run by hand. */
  runKey: string;
  state: State<Skill['reads'][number] | typeof taskTz, Skill['writes'][number]['file']>;
  /** Queues a message, and says whether it was new. */
  send(message: Outgoing): Promise<boolean>;
  /** Adds to this run's entry in the activity log, even if the run then fails. */
  record(event: ActivityEvent): void;
}

export interface Finished {
  /** What happened, in a line. */
  summary: string;
  data: object;
  /** Whether an agent host that runs the skill as a gate should wake its model. */
  wakeAgent?: boolean;
  /** It has recorded a problem that the heartbeat should raise at once. */
  needsAttention?: boolean;
  /** What went wrong without failing the run. It goes in the activity log. */
  warnings?: string[];
}

/** Not a failure: the runner tries again in a minute. */
export interface Waiting {
  waitingFor: string;
}

export type SkillResult = Finished | Waiting;

export interface Skill extends Manifest, Partial<Pick<OwnSkill, 'source' | 'fault'>> {
  /** Absent from a built-in skill. */
  own?: OwnSkill['kind'];
  /** The commands that an owner's skill declared when it was last loaded. */
  ownCommands?: readonly OwnCommand[];
  /** The steps that run after it. */
  thenChain?: readonly string[];
  /** An occurrence is never started twice, whatever became of it. */
  runsOnce?: boolean;
  load(): Promise<{ run(context: Context): Promise<SkillResult> }>;
}
