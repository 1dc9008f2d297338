// Which of an account's calendars or task lists to read, and whether a failure is one's or the whole account's.

import { quote } from '../../../rules/wording.ts';
import { fold } from '../../../rules/words.ts';
import { faultOf, ServiceError } from '../service-error.ts';

export interface Choice {
  name: string;
  /** Its id, and whatever else the configuration may call it. */
  aliases: (string | undefined)[];
  isDefault: boolean;
}

export interface Failure {
  name: string;
  error: unknown;
}

/** An undefined entry of `listed` is one that could not be understood. `key` is where `wanted` was written. */
export function choose<Entry extends Choice>(
  listed: readonly (Entry | undefined)[],
  wanted: readonly string[] | undefined,
  key: string,
): { chosen: Entry[]; failures: Failure[] } {
  const entries = listed.filter((entry) => entry !== undefined);
  if (!wanted) {
    const error = new ServiceError(`its entry is malformed. Name the others in ${key}`, 'refused');
    return {
      chosen: entries.filter(({ isDefault }) => isDefault),
      failures: entries.length < listed.length ? [{ name: '(no name)', error }] : [],
    };
  }
  const matching = (typed: string) =>
    entries.filter(({ name, aliases }) =>
      [name, ...aliases].some((alias) => alias && fold(alias) === fold(typed)),
    );
  const choices = entries.map(({ name }) => quote(name)).join(', ') || 'none';
  const error = new ServiceError(
    `nothing has that name. Correct ${key}: the account has ${choices}`,
    'refused',
  );
  return {
    chosen: [...new Set(wanted.flatMap(matching))],
    failures: wanted.filter((name) => matching(name).length === 0).map((name) => ({ name, error })),
  };
}

/** Throws when the trouble is the account's, so that a lost grant or an outage is one problem, not many. */
export async function readEach<Entry extends Choice, Content>(
  chosen: readonly Entry[],
  read: (entry: Entry) => Promise<Content>,
): Promise<{ found: (Content & { name: string })[]; failures: Failure[] }> {
  const outcomes = await Promise.all(
    chosen.map((entry) =>
      read(entry).then(
        (content) => ({ found: [{ name: entry.name, ...content }], failures: [] }),
        (error: unknown) => ({ found: [], failures: [{ name: entry.name, error }] }),
      ),
    ),
  );
  const found = outcomes.flatMap((outcome) => outcome.found);
  const failures = outcomes.flatMap((outcome) => outcome.failures);
  const withFault = (fault: string) => failures.find(({ error }) => faultOf(error) === fault);
  const general = withFault('access') ?? (found.length === 0 ? withFault('passing') : undefined);
  if (general) throw general.error;
  return { found, failures };
}
