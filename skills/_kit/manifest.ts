// What a skill declares: when it runs, what it may read and write, and what it adds to Daybell.
import type * as z from 'zod/mini';
import { isDaily, type Schedule } from '../../rules/schedule.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Settings } from '../../state/config/settings.ts';
import { type Access, type Right, type State, wholeFile } from '../../state/contract.ts';
import { addMessages } from '../../state/files/outbox.ts';
import { setOwnDate, taskTz } from '../../state/files/task-tz.ts';
import type { StateFile } from '../../state/state-file.ts';
import type { Hooks } from './hooks.ts';

/** In a chain, this stands for whichever other skills are due at that point. */
export const WHATEVER_IS_DUE = '<due>';

/** What `isWanted` and `isIdle` are given, before any process is started. */
export interface Precheck<File extends StateFile, Options> {
  home: string;
  now: number;
  zone: string;
  settings: Settings;
  options: Options;
  state: Pick<State<File | typeof taskTz, never>, 'read'>;
}

export interface BriefSection {
  heading: string;
  /** The field that holds its lines in the brief's JSON. */
  field: string;
  /** It goes above the tasks, and not below. */
  isUrgent?: boolean;
  /** The state files that `load` needs. */
  reads?: readonly StateFile[];
  /** A file whose default export gives the lines. Without it, they are `data.lines` of the skill's run as a step of the brief. */
  load?(): Promise<object>;
}

export interface Manifest<
  Read extends StateFile = StateFile,
  Written extends StateFile = StateFile,
  Options = unknown,
  Decided extends StateFile = StateFile,
> {
  name: string;
  /** Built-in skills are listed, and the steps of a chain run, from the lowest number to the highest. */
  order?: number;
  /** Its code, which is loaded only in the process that runs it. An owner's skill exports `run` instead. */
  run?(): Promise<object>;
  /** Without one, the skill runs only in a chain, on an event or by hand. */
  schedule?: Schedule;
  /** How an unscheduled skill comes to run, for `daybell why`. */
  runsWhen?: string;
  /** Asked on every tick, in the runner's process, so it must be quick. True runs the skill at once. */
  isWanted?(context: Precheck<Read | Written, Options>): Promise<boolean>;
  /** It is in no chain, and runs in any tick that finds it wanted. Two ticks may run it at once. */
  runsOnItsOwn?: boolean;
  /** What `status` says when it has been wanted for some minutes and has not run. */
  whenOverdue?: string;
  /** Asked in the same way before it runs as a step of a chain. True spares the step its process. */
  isIdle?(context: Precheck<Read | Written, Options>): Promise<boolean>;
  /** Steps to run first, in order. One that fails stops nothing. */
  chain?: readonly string[];
  /** It joins that skill's chain, and so runs before it. */
  stepOf?: string;
  /** It runs after that skill, whether or not that succeeded. */
  laterStepOf?: string;
  /** The next brief names a failure, and the heartbeat waits for a second day. A step that joins a chain does so unasked. */
  reportsInBrief?: boolean;
  /** Skills that go first when they are due at the same time. */
  after?: readonly string[];
  /** In milliseconds. `defineSkill` gives a minute unless told. */
  timeLimit: number;
  /** The schema of the skill's own section in config.yaml. */
  options?: z.ZodMiniType<Options>;
  /** The key of that section, where it is not the skill's name. */
  optionsKey?: string;
  reads: readonly Read[];
  /** For the skills that check and copy the whole home. `context.readable` then lists every file. */
  readsEveryFile?: boolean;
  writes: readonly Right<Written>[];
  /** Files that it may change at will. Those of an owner's skill are kept in state/skills/<name>/. */
  owns?: readonly Written[];
  /** The files of its commands, by each command's first word. One is loaded only when it is needed. */
  commands?: Record<string, () => Promise<object>>;
  /** What its commands may change, as the owner. Without this, they have the skill's own rights. */
  ownerWrites?: readonly Right<Decided>[];
  brief?: {
    /** The tool that someone else needs, to see what this skill puts in the brief. Without it, only the owner does. */
    guardedBy?: string;
    /** A section of its own. Findings that the night queues need none. */
    section?: BriefSection;
  };
  /** Files that add to `doctor`, `status`, the dashboard and the like. One is loaded only when it is needed. */
  hooks?: { [Name in keyof Hooks | 'restore']?: () => Promise<object> };
  /** The title of its card on the dashboard, and the file without which that card is unknown. */
  panel?: { title?: string; file: StateFile };
  /** The option with which `daybell activity` picks out one of its subjects. */
  activityOption?: { name: string; help: string };
}

export function defineSkill<
  const Reads extends readonly StateFile[] = [],
  const Writes extends readonly Right[] = [],
  Options = undefined,
  const Owns extends readonly StateFile[] = [],
  const OwnerWrites extends readonly Right[] = Writes,
>(
  manifest: Omit<
    Manifest<Reads[number], Writes[number]['file'] | Owns[number], Options>,
    'reads' | 'writes' | 'owns' | 'ownerWrites' | 'timeLimit'
  > & { reads?: Reads; writes?: Writes; owns?: Owns; ownerWrites?: OwnerWrites; timeLimit?: number },
) {
  const { reads = [], writes = [], timeLimit = MINUTE } = manifest;
  return { ...manifest, reads, writes, timeLimit } as Manifest<
    Reads[number],
    Writes[number]['file'] | Owns[number],
    Options,
    OwnerWrites[number]['file']
  >;
}

/** What the manifest declares, and what every skill has. */
export function accessOf({ name, schedule, reads, writes, owns = [] }: Manifest): Access {
  return {
    actor: name,
    reads: [taskTz, ...reads],
    writes: [addMessages, ...(isDaily(schedule) ? [setOwnDate] : []), ...writes, ...owns.map(wholeFile)],
  };
}
