// Whether the calendars, task lists, itinerary and weather can be read.

import { localDate } from '../../rules/local-time.ts';
import { count } from '../../rules/wording.ts';
import { daysFrom } from '../../skills/_kit/calendar/event.ts';
import { readAllEvents, readAllTasks } from '../../skills/_kit/owner-sources.ts';
import type { Reader, SourceProblem } from '../../skills/_kit/sources.ts';
import { readWeather } from '../../skills/morning-brief/weather.ts';
import { readTrips } from '../../skills/tz-sync/trips.ts';
import type { Session } from '../runner/session.ts';
import { attempt, PASSING_REMEDY, type Result } from './result.ts';

function sourceResults(check: string, problems: readonly SourceProblem[], fine: readonly string[]): Result[] {
  const failures = problems.map(
    ({ text, service }) =>
      `${service?.cause ?? text}${service?.fault === 'passing' ? ` ${PASSING_REMEDY}` : ''}`,
  );
  return [
    ...fine.map((detail): Result => ({ check, status: 'ok', detail })),
    ...failures.map((detail): Result => ({ check, status: 'failed', detail })),
  ];
}

const isFine = (source: string, problems: readonly SourceProblem[]) =>
  !problems.some((problem) => source.startsWith(problem.source));

export async function checkCalendars(reader: Reader, zone: string): Promise<Result[]> {
  const { events, problems, sources } = await readAllEvents(
    reader,
    daysFrom(localDate(reader.now, zone), zone),
  );
  if (sources.length === 0)
    return [{ check: 'calendars', status: 'note', detail: 'There are none. Add one with `daybell init`.' }];
  const fine = sources.filter((source) => isFine(source, problems));
  const names = fine.length > 8 ? count(fine.length, 'calendar') : fine.join(', ');
  const today = events.filter(({ source }) => fine.includes(source)).length;
  return sourceResults(
    'calendars',
    problems,
    fine.length > 0 ? [`${names}: ${count(today, 'event')} today`] : [],
  );
}

export async function checkTasks(reader: Reader, zone: string): Promise<Result[]> {
  const { tasks, problems } = await readAllTasks(reader, zone);
  const open = tasks.filter(({ done, list }) => !done && isFine(list, problems));
  return sourceResults(
    'tasks',
    problems,
    open.length > 0 || problems.length === 0 ? [count(open.length, 'open task')] : [],
  );
}

export async function checkItinerary(session: Session, reader: Reader): Promise<Result[]> {
  const source = session.settings.travel.itinerary;
  if (!source) return [];
  const { trips, problems } = await readTrips(reader, source, (await session.itinerary()).home);
  const fine = trips && problems.length === 0 ? [`${count(trips.length, 'stay')} found`] : [];
  return sourceResults('itinerary', problems, fine);
}

export async function checkWeather(session: Session, { now }: Reader, zone: string): Promise<Result[]> {
  const { weather } = session.settings;
  if (!weather) return [];
  const itinerary = await session.itinerary();
  const day = daysFrom(localDate(now, zone), zone);
  return attempt(session, 'weather', () => readWeather(weather, itinerary, now, day));
}
