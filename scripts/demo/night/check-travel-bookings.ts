// Two later trips in TripIt's format: one with a night that has no hotel, and one with nothing booked.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Fixture } from '../../stand-ins/fixture.ts';
import { tripItFeed, tripItTrip } from '../../stand-ins/tripit.ts';

export async function sample(home: string, date: (day: number) => string): Promise<Fixture> {
  const at = (day: number, time: string, zone: string) => ({ date: date(day), time, zone });
  const [chicago, denver] = ['America/Chicago', 'America/Denver'];
  const events = [
    ...tripItTrip({
      number: 1,
      title: 'Denver workshop',
      place: 'Denver, CO',
      days: [date(16), date(19)],
      flights: [
        ['UA512 ORD to DEN', at(16, '08:10', chicago), at(16, '09:55', denver)],
        ['UA733 DEN to ORD', at(19, '18:40', denver), at(19, '22:05', chicago)],
      ],
      stays: [['Larimer House', at(16, '15:00', denver), at(18, '11:00', denver)]],
    }),
    ...tripItTrip({ number: 2, title: 'Lisbon', place: 'Lisbon, Portugal', days: [date(40), date(45)] }),
  ];
  writeFileSync(join(home, 'itinerary.ics'), tripItFeed(events));
  return { config: '' };
}
