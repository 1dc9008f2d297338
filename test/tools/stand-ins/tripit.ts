// Writes made-up trips as TripIt's feed has them, for the demo, the benchmark and the tests.
import { DateTime } from 'luxon';
import { addDays } from '../../../rules/time.ts';

interface Local {
  date: string;
  time: string;
  zone: string;
}

type Plan = [name: string, start: Local, end: Local];

export interface MadeUpTrip {
  number: number;
  title: string;
  place: string;
  days: [first: string, last: string];
  flights?: Plan[];
  stays?: Plan[];
}

const momentOf = ({ date, time, zone }: Local) => DateTime.fromISO(`${date}T${time}`, { zone });
const stamp = (moment: DateTime) => moment.toUTC().toFormat("yyyyLLdd'T'HHmmss'Z'");
const clock = (moment: DateTime) => moment.toFormat("ccc, LLL d'\n'h:mm a ZZZZ");
const escaped = (text: string) => text.replace(/[,;]/g, '\\$&').replaceAll('\n', '\\n');

export function tripItTrip({ number, title, place, days, flights = [], stays = [] }: MadeUpTrip): string[] {
  const event = (uid: string, summary: string, description: string, ...lines: string[]) =>
    [
      'BEGIN:VEVENT',
      `UID:${uid}@tripit.com`,
      `SUMMARY:${escaped(summary)}`,
      `DESCRIPTION:${escaped(description)}`,
      ...lines,
      'END:VEVENT',
    ].join('\r\n');
  const item = (summary: string, text: string, start: DateTime, end = start.plus({ hours: 1 })) =>
    event(
      `item-${number}-${stamp(start)}`,
      summary,
      `https://www.tripit.com/trip/show/id/${number}\n\n${clock(start)}\n${text}`,
      `DTSTART:${stamp(start)}`,
      `DTEND:${stamp(end)}`,
    );
  return [
    event(
      `trip-${number}`,
      title,
      `https://www.tripit.com/trip/show?id=${number}`,
      `LOCATION:${escaped(place)}`,
      `DTSTART;VALUE=DATE:${days[0].replaceAll('-', '')}`,
      `DTEND;VALUE=DATE:${addDays(days[1], 1).replaceAll('-', '')}`,
    ),
    ...flights.map(([name, from, to]) =>
      item(name, `[Flight] ${name}\n\n${clock(momentOf(to))}\nArrive`, momentOf(from), momentOf(to)),
    ),
    ...stays.flatMap(([name, from, to]) => [
      item(`Check-in: ${name}`, `[Lodging] Arrive ${name}`, momentOf(from)),
      item(`Check-out: ${name}`, `[Lodging] Depart ${name}`, momentOf(to)),
    ]),
  ];
}

export function tripItFeed(events: readonly string[]): string {
  return ['BEGIN:VCALENDAR', 'VERSION:2.0', ...events, 'END:VCALENDAR', ''].join('\r\n');
}
