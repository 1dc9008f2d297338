// Two later trips as TripIt writes them: one with a night that has no hotel, and one with nothing booked.
import type { DemoStage } from '../_kit/hooks.ts';
import type { Commanding } from './manifest.ts';

export default async function demo(_: Commanding, { date, write }: DemoStage): Promise<string> {
  const day = (number: number) => date(number).replaceAll('-', '');
  const event = (uid: string, title: string, ...lines: string[]) =>
    ['BEGIN:VEVENT', `UID:${uid}@tripit.com`, `SUMMARY:${title}`, ...lines, 'END:VEVENT'].join('\r\n');
  const trip = (title: string, place: string, first: number, last: number) =>
    event(
      `trip-${first}`,
      title,
      `LOCATION:${place}`,
      `DTSTART;VALUE=DATE:${day(first)}`,
      `DTEND;VALUE=DATE:${day(last + 1)}`,
    );
  const item = (title: string, kind: string, on: number, hour: number) =>
    event(
      `item-${on}-${hour}`,
      title,
      `DESCRIPTION:[${kind}] ${title}`,
      `DTSTART;TZID=America/Denver:${day(on)}T${hour}0000`,
      'DURATION:PT2H',
    );
  const events = [
    trip('Denver workshop', 'Denver', 16, 19),
    item('UA512 ORD to DEN', 'Flight', 16, 10),
    item('Check-in: Larimer House', 'Lodging', 16, 15),
    item('Check-out: Larimer House', 'Lodging', 18, 10),
    item('UA733 DEN to ORD', 'Flight', 19, 18),
    trip('Lisbon', 'Lisbon', 40, 45),
  ];
  write('itinerary.ics', ['BEGIN:VCALENDAR', 'VERSION:2.0', ...events, 'END:VCALENDAR', ''].join('\r\n'));
  return '';
}
