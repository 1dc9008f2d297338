import { type Agenda, joinDays, readSources } from './calendar/agenda.ts';
import type { Days } from './calendar/event.ts';
import type { EventQuery } from './calendar/request.ts';
import type { Reader } from './sources.ts';
import { readTasks } from './tasks/lists.ts';

/** Most homes have no account, and are spared loading the code that reads one. */
async function accountReader({ settings: { google, caldav } }: Reader) {
  return google || caldav?.length ? import('./account-reader.ts') : undefined;
}

export async function readAllEvents(
  reader: Reader,
  day: Days,
  wanted?: Pick<EventQuery, 'uids' | 'withTravel'>,
): Promise<Agenda> {
  const request = { ...reader, day, owner: reader.settings.emails, ...wanted };
  const read = await Promise.all([
    readSources(reader.settings.calendars, request),
    accountReader(reader).then((accounts) => accounts?.readAccountCalendars(request) ?? []),
  ]);
  return reader.secrets.filter().data(joinDays(read.flat()));
}

/** The events that the owner means to attend. */
export async function readOwnerDay(reader: Reader, day: Days, { withTravel = false } = {}): Promise<Agenda> {
  const agenda = await readAllEvents(reader, day, { withTravel });
  return { ...agenda, events: agenda.events.filter(({ declined }) => !declined) };
}

export async function readAllTasks(reader: Reader, zone: string) {
  const remote = (await (await accountReader(reader))?.readAccountTasks(reader, zone)) ?? [];
  const read = [readTasks(reader.home, reader.settings.tasks), ...remote];
  return {
    tasks: reader.secrets.filter().data(read.flatMap(({ tasks }) => tasks)),
    problems: read.flatMap(({ problems }) => problems),
  };
}
