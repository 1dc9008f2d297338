// What a skill's commands are given: no more of the home than the skill's manifest declares.

import type { State } from '../../state/contract.ts';
import type { taskTz } from '../../state/files/task-tz.ts';
import type { Answer } from './command.ts';
import type { Manifest } from './manifest.ts';
import type { Context, Finished } from './skill.ts';

type Mishaps = Required<Pick<Answer, 'warnings' | 'failures'>>;

export interface CommandContext<Skill extends Manifest = Manifest>
  extends Pick<
    Context<Skill>,
    'skill' | 'home' | 'now' | 'clock' | 'zone' | 'settings' | 'secrets' | 'options' | 'dryRun'
  > {
  /** The date where the owner is. */
  today: string;
  state: State<
    Skill['reads'][number] | Skill['writes'][number]['file'] | typeof taskTz,
    NonNullable<Skill['ownerWrites']>[number]['file']
  >;
  /** Runs the skill, and delivers what is waiting. */
  runNow(): Promise<Mishaps>;
  /** Runs the skill if it has work, and delivers what it sent. */
  runIfWanted(): Promise<Mishaps>;
  /** Runs the skill without sending or changing anything. `detail` says why it did not finish. */
  preview(): Promise<{ finished?: Finished; detail?: string }>;
  /** Why scheduled work will not happen, if nothing is running the schedule. */
  whyHalted(): Promise<string | undefined>;
}
