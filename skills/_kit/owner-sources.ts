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

// Most homes have no account, and are spared loading the code that reads one.
const accountReader = () => import('./account-reader.ts');

export async function readAllEvents(
  context: Reader,
  day: Days,
  uids?: readonly string[],
  withTravel?: boolean,
): Promise<Agenda> {
  const { settings } = context;
  const request = { ...requestOf(context), day, owner: settings.emails, uids, withTravel };
  const read = await Promise.all([
    readSources(settings.calendars, request),
    ...accountsOf(settings).map(async (account) =>
      (await accountReader()).readAccountCalendars(account, request),
    ),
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
  const remote = await Promise.all(
    accountsOf(context.settings).map(async (account) =>
      (await accountReader()).readAccountTasks(account, zone, requestOf(context)),
    ),
  );
  const read = [readTasks(context.home, context.settings.tasks), ...remote];
  return {
    tasks: context.secrets.filter().data(read.flatMap(({ tasks }) => tasks)),
    problems: read.flatMap(({ problems }) => problems),
  };
}
