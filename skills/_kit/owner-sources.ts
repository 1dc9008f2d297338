// Everything that the owner has configured, read together. Nothing here throws for a source: it is named.
// Secrets are taken out here as well as on the way out, so that what is read matches what was stored of it.
import type { Settings } from '../../state/config/settings.ts';
import { accountsOf } from './accounts.ts';
import { type Agenda, joinDays, readSources } from './calendar/agenda.ts';
import type { Days } from './calendar/event.ts';
import type { Context } from './skill.ts';
import type { SourceProblem, SourceRequest } from './sources.ts';
import { readTasks, type Task } from './tasks/lists.ts';

export type Reader = Pick<Context, 'home' | 'now' | 'settings' | 'secrets' | 'dryRun'>;

export function requestOf({ home, now, secrets, dryRun }: Reader): SourceRequest {
  return { home, now, secrets, keepCopies: !dryRun };
}

async function accountReader(settings: Settings) {
  const accounts = accountsOf(settings);
  return { accounts, reader: accounts.length > 0 ? await import('./account-reader.ts') : undefined };
}

export async function readAllEvents(
  context: Reader,
  day: Days,
  uids?: readonly string[],
  withTravel?: boolean,
): Promise<Agenda> {
  const { settings } = context;
  const request = { ...requestOf(context), day, owner: settings.emails, uids, withTravel };
  const { accounts, reader } = await accountReader(settings);
  const read = await Promise.all([
    readSources(settings.calendars, request),
    ...accounts.map((account) => reader?.readAccountCalendars(account, request) ?? []),
  ]);
  return context.secrets.filter().data(joinDays(read.flat()));
}

/** The events that the owner means to attend. */
export async function readOwnerDay(context: Reader, day: Days, { withTravel = false } = {}): Promise<Agenda> {
  const agenda = await readAllEvents(context, day, undefined, withTravel);
  return { ...agenda, events: agenda.events.filter(({ declined }) => !declined) };
}

export async function readAllTasks(
  context: Reader,
  zone: string,
): Promise<{ tasks: Task[]; problems: SourceProblem[] }> {
  const { accounts, reader } = await accountReader(context.settings);
  const remote = await Promise.all(
    accounts.flatMap((account) => reader?.readAccountTasks(account, zone, requestOf(context)) ?? []),
  );
  const read = [readTasks(context.home, context.settings.tasks), ...remote];
  return {
    tasks: context.secrets.filter().data(read.flatMap(({ tasks }) => tasks)),
    problems: read.flatMap(({ problems }) => problems),
  };
}
