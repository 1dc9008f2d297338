import type { Operation } from '../operations/operation.ts';
import type { Invocation } from './invocation.ts';
import type { Conduct } from './perform.ts';

interface Described {
  /** The name, after its group's if it has one, and then its arguments. */
  usage: string;
  summary: string;
  example: string;
  /** It runs when its group is named alone. */
  isDefault?: boolean;
  options?: [flags: string, description: string, required?: 'required'][];
}

/** A command that answers once. */
interface Asking extends Described, Conduct {
  load(): Promise<Operation>;
  /** Arguments that may be typed without quotes, and are joined. */
  words?: string;
  /** The option with which it only reads. Without this, `dryRun`. */
  readsOnlyWith?: string;
  /** It writes its own entry in the activity log. */
  logsItself?: boolean;
}

/** A command that prints as it goes. */
interface Playing extends Described {
  writesHome: boolean;
  /** Resolves to the exit code. */
  play(invocation: Invocation, options: object): Promise<number>;
}

export type CommandSpec = Asking | Playing;
