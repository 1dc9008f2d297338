// What the three service managers have in common.
import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { codeOf } from '../../rules/errors.ts';
import { SECOND } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';

export type Environment = Record<string, string>;

/** What a service starts. Paths are absolute. */
export interface Launch {
  /** The command that starts Node, with its options. */
  node: string[];
  program: string;
  home: string;
  environment: Environment;
}

export interface Plan extends Launch {
  /** It is kept with the other logs, whose size the heartbeat watches. */
  log: string;
}

export interface Manager {
  /** Where the definition is kept. */
  path(): string;
  text(plan: Plan): string;
  notes(plan: Plan): string[];
  /** What the definition that Daybell installed starts, if there is one. */
  read(): Launch | undefined;
  install(text: string): Promise<void>;
  /** Says whether there was anything of Daybell's to remove. */
  uninstall(): Promise<boolean>;
}

/** Every definition holds this, to tell it from one that the owner wrote. */
export const MARK = 'Written by daybell service install';

/** Every definition's command ends with the program, `start` or `tick`, `--home` and the home. */
export function launchOf(command: readonly string[], variables: readonly string[]): Launch {
  const option = command.lastIndexOf('--home');
  if (option < 3) throw new Error('its command has been changed');
  const entries = variables.map((variable) => variable.split(/=(.*)/s, 2));
  return {
    node: command.slice(0, option - 2),
    program: command[option - 2] ?? '',
    home: command[option + 1] ?? '',
    environment: Object.fromEntries(entries),
  };
}

const TIME_LIMIT = 60 * SECOND;

/** Says why a command failed, in its own words where it had any. */
export function reasonOf(name: string, { status, signal, error, stderr }: SpawnSyncReturns<Buffer>): string {
  if (codeOf(error) === 'ENOENT') return `${name} is not installed`;
  return (
    oneLine(String(stderr ?? '')).replace(/\.$/, '') || `it ended with ${codeOf(error) ?? signal ?? status}`
  );
}

export function attempt([name, ...args]: readonly [string, ...string[]], input?: Buffer) {
  const ended = spawnSync(name, args, {
    input,
    timeout: TIME_LIMIT,
    // crontab's complaint is read, so it must be in English. Debian's can be told to list a header too.
    env: { ...process.env, LC_ALL: 'C', CRONTAB_NOHEADER: undefined },
  });
  return { ok: ended.status === 0 && !ended.error, stdout: ended.stdout, reason: reasonOf(name, ended) };
}

export function run(command: readonly [string, ...string[]], input?: Buffer): void {
  const { ok, reason } = attempt(command, input);
  if (!ok) throw new Error(`\`${command.join(' ')}\` failed: ${reason}. Fix that, or choose another --kind.`);
}
