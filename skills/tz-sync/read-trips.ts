import { localDate } from '../../rules/local-time.ts';
import { addDays } from '../../rules/time.ts';
import type { Stay } from '../../rules/whereabouts.ts';
import type { CalendarSource } from '../../state/config/settings.ts';
import { daysFrom } from '../_kit/calendar/event.ts';
import { readItinerary } from '../_kit/itinerary/read.ts';
import type { Reader, SourceProblem } from '../_kit/sources.ts';
import { mayTellOfTravel, tripsIn } from './trips.ts';

const DAYS_EACH_WAY = 120;
const MOST_EVENTS = 2000;

/** `trips` is absent when the calendar could not be read, which is no reason to think the owner is home. */
export async function readTrips(
  context: Reader,
  sources: readonly CalendarSource[],
  home: string,
): Promise<{ trips?: Stay[]; problems: SourceProblem[] }> {
  const day = daysFrom(addDays(localDate(context.now, home), -DAYS_EACH_WAY), home, 2 * DAYS_EACH_WAY);
  const { events, problems } = await readItinerary(context, sources, {
    day,
    isWanted: mayTellOfTravel,
    most: MOST_EVENTS,
  });
  return { trips: events && tripsIn(events, home), problems };
}
