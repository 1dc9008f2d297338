// The options that every command takes, turned into a home and a clock.
import { realpathSync, statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { UsageError } from '../../rules/errors.ts';
import { existingDay } from '../../rules/time.ts';
import { quote } from '../../rules/wording.ts';
import { resolveSource } from '../../state/home.ts';

export interface CommonOptions {
  home?: string;
  json?: boolean;
  now?: string;
}

export interface Invocation {
  home: string;
  /** It was given, and so may have been mistyped. */
  isHomeNamed: boolean;
  json: boolean;
  /** The instant given as --now. */
  pretendNow?: number;
  /** The path that starts Daybell. */
  program: string;
}

const INSTANT = /^(\d{4})-(\d\d)-(\d\d)T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/;

function parseNow(typed: string): number {
  const [text = '', year, month, day] = INSTANT.exec(typed.toUpperCase()) ?? [];
  const instant = Date.parse(text);
  if (Number.isNaN(instant) || existingDay(Number(year), Number(month), Number(day)) === undefined) {
    throw new UsageError(`--now ${quote(typed)} is not an instant. Write it like 2027-01-04T08:00:00Z.`);
  }
  return instant;
}

function findHome(given: string | undefined, program: string, writes: boolean): string {
  if (given === '') throw new UsageError('--home is empty. Give it a folder.');
  const home = resolveSource('.', given ?? (process.env.DAYBELL_HOME || '~/.daybell'));
  if (statSync(home, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`The home ${home} is not a folder. Choose another with --home.`);
  }
  const checkout = resolve(dirname(realpathSync.native(program)), '..');
  if (writes && (home + sep).startsWith(checkout + sep)) {
    throw new UsageError(
      `The home ${home} is inside Daybell's own folder, where an upgrade or a commit could take it. Choose another.`,
    );
  }
  return home;
}

export function invocationOf(
  { home, json = false, now }: CommonOptions,
  program: string,
  writes: boolean,
): Invocation {
  if (writes && now !== undefined && home === undefined) {
    throw new UsageError(
      'This command writes, so --now needs an explicit --home. A trial must not spoil the real home.',
    );
  }
  return {
    home: findHome(home, program, writes),
    isHomeNamed: home !== undefined,
    json,
    pretendNow: now === undefined ? undefined : parseNow(now),
    program,
  };
}
