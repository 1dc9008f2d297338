// The calendars under travel.itinerary, with what they tell of travel.

import type { CalendarSource } from '../../../state/config/settings.ts';
import { joinDays, readSources } from '../calendar/agenda.ts';
import type { CalendarEvent, Days } from '../calendar/event.ts';
import type { Reader, SourceProblem } from '../sources.ts';

/** `events` is absent when some could not be read, which is no reason to think that they are gone. */
export async function readItinerary(
  context: Reader,
  sources: readonly CalendarSource[],
  { day, isWanted, most }: { day: Days; isWanted(event: CalendarEvent): boolean; most: number },
): Promise<{ events?: CalendarEvent[]; problems: SourceProblem[] }> {
  const named = sources.map((source, index) =>
    'url' in source && !source.name ? { ...source, name: `itinerary ${index + 1}` } : source,
  );
  const request = { ...context, day, owner: context.settings.emails, withTravel: true };
  const { events, problems } = joinDays(await readSources(named, request));

  const wanted = events.filter(isWanted);
  if (wanted.length > most) {
    problems.push({
      source: 'itinerary',
      extent: 'whole',
      text: `itinerary: it has more than the limit of ${most} journeys and stays. Use a calendar that holds only travel.`,
    });
  }
  // A fault that belongs to no one event, such as a file that stops early, could hide any trip.
  const isWhole = problems.every(({ extent, uid }) => extent === 'stale' || uid !== undefined);
  return { events: isWhole ? wanted : undefined, problems };
}
