// A frequent traveller's TripIt feed, from three months back to a year ahead.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { localDate } from '../../../../rules/local-time.ts';
import { addDays } from '../../../../rules/time.ts';
import type { Fixture } from '../../stand-ins/fixture.ts';
import { type MadeUpTrip, tripItFeed, tripItTrip } from '../../stand-ins/tripit.ts';
import { MORNING, ZONE } from '../homes.ts';
import { seededRandom } from '../random.ts';

const PLACES = [
  ['Boston', 'BOS', 'America/New_York'],
  ['Seattle', 'SEA', 'America/Los_Angeles'],
  ['Austin', 'AUS', 'America/Chicago'],
] as const;

export async function workload(home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  const random = seededRandom(4);
  const trips = Array.from({ length: 40 * scale }, (_, number): MadeUpTrip => {
    const [place, code, zone] = PLACES[random(PLACES.length)] ?? PLACES[0];
    const first = addDays(localDate(MORNING, ZONE), random(450) - 90);
    const last = addDays(first, 2 + random(4));
    const there = (date: string, time: string) => ({ date, time, zone });
    const here = (date: string, time: string) => ({ date, time, zone: ZONE });
    const flights: MadeUpTrip['flights'] = [
      [`UA${number} DEN to ${code}`, here(first, '08:00'), there(first, '13:00')],
      [`UA${number} ${code} to DEN`, there(last, '17:00'), here(last, '21:00')],
    ];
    const stays: MadeUpTrip['stays'] = [
      [`${place} Inn`, there(first, '15:00'), there(addDays(last, -random(2)), '11:00')],
    ];
    const booked = [{}, { flights }][random(10)] ?? { flights, stays };
    return { number, title: place, place, days: [first, last], ...booked };
  });
  writeFileSync(join(home, 'itinerary.ics'), tripItFeed(trips.flatMap(tripItTrip)));
  return { config: 'travel: { itinerary: itinerary.ics }\n', size: `${trips.length} trips` };
}
