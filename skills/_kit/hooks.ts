// What a skill can add to Daybell's own commands and pages. Each is the default export of a file in its folder.
import type { State } from '../../state/contract.ts';
import type { StateFile } from '../../state/state-file.ts';
import type { CommandContext } from './command-context.ts';
import type { Finished } from './skill.ts';

/** One line of `daybell doctor`. `run` resolves to what it found, or throws why it failed. */
export interface Probe {
  check: string;
  /** It is neither a pass nor a failure. */
  isNote?: boolean;
  run(): Promise<string>;
}

export interface StatusPart {
  /** Fields to add to `status --json`. */
  json: object;
  /** Only when something needs the owner. */
  line?: string;
}

/** The marks that a panel can show beside an item. */
export type Mark =
  'on-time' | 'due' | 'running' | 'late' | 'missed' | 'failed' | 'warning' | 'paused' | 'unknown';

export interface PanelItem {
  mark: Mark;
  /** It goes before `text`. */
  link?: { url: string; text: string };
  text: string;
  /** Those that are empty are left out. */
  facts: unknown[];
  /** Each runs the command that declares this `action`, with `input`. */
  buttons: [action: string, label: string][];
  input: Record<string, string>;
}

/** A skill's part of the dashboard. It is plain data, which the dashboard draws and escapes. */
export interface Panel {
  items?: PanelItem[];
  /** What to say when there are no items. Commands go between backticks. */
  empty?: string;
  /** Items that are over, which are folded away. */
  finished?: PanelItem[];
  /** For the top of the page. Any mark but `due` means that Daybell needs the owner. */
  concern?: { mark: Mark; text: string };
  upcoming?: { at: number; what: string }[];
}

export interface DemoStage {
  /** The date so many days after the demo's first. */
  date(day: number): string;
  write(path: string, text: string): void;
  /** Serves these bodies on loopback, by their paths, and resolves to the server's address. */
  serve(bodies: Record<string, string | object>): Promise<string>;
}

export interface Hooks {
  /** `dryRun` is what the skill just gave, if it is a step of a chain and has work. */
  doctor(context: CommandContext, dryRun?: Finished): Promise<Probe[]>;
  status(context: CommandContext): Promise<StatusPart>;
  dashboard(context: CommandContext): Promise<Panel>;
  /** Sets up sample data, and resolves to its lines for config.yaml. */
  demo(context: CommandContext, stage: DemoStage): Promise<string>;
  /** Called once `daybell secret set` has saved a secret of that name. */
  onSecret(context: CommandContext, name: string): Promise<void>;
  /** Lines for the notice that the clock went back. `isEarly` says whether it went back over an instant. */
  onClockCorrected(context: CommandContext, isEarly: (instant: number) => boolean): Promise<string[]>;
  /** Turns what was typed for the skill's option of `daybell activity` into a subject's id. */
  activity(context: CommandContext, typed: string): Promise<string>;
}

/** What the file of a section of the brief is given, after the brief's date. */
export interface SectionContext<File extends StateFile = StateFile> {
  options: unknown;
  state: Pick<State<File, never>, 'read'>;
}

/** What a skill's `restore` hook is given, before anything is written. The home may be broken or gone. */
export interface Restoring {
  skill: string;
  now: number;
  zone: string;
  /** The backup's version of a file, without what the owner has removed since. */
  saved<Value>(file: StateFile<string, Value>): Value;
  /** The home's version, unless it is missing or damaged. */
  present<Value>(file: StateFile<string, Value>): Value | undefined;
}

export interface RestorePart {
  /** Files under state/skills/ to leave as they are. */
  keeps?: StateFile[];
  remarks: string[];
  /** Fields to add to `restore --json`. */
  json?: object;
}
