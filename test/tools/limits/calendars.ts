// Limits on calendars and itineraries.
import { MIB } from '../../../state/read-file.ts';
import { filled, type Limit, times } from './limit.ts';

const event = (title: string, lines: string) =>
  `BEGIN:VEVENT\nUID:${title}\nSUMMARY:${title}\n${lines}\nEND:VEVENT\n`;
const [HEAD, TAIL] = ['BEGIN:VCALENDAR\n', '\nEND:VCALENDAR\n'];
const calendar = (events: readonly string[]) => HEAD + events.join('') + TAIL;
const stamp = (day: number, hour = 9, second = 0) =>
  new Date(Date.UTC(2027, 0, day, hour, 0, second)).toJSON().replace(/[-:]|\.000/g, '');

const today = (n: number) => event(`Today ${n}`, `DTSTART:${stamp(15)}`);
const past = (n: number) =>
  event(`Past ${n}`, `DTSTART:${stamp(-(n % 3000))}\nDESCRIPTION:${'a'.repeat(180)}`);
const ofBytes = (size: number) => filled(size, HEAD + today(0), past, TAIL);
/** Counting its occurrences up to today takes about that many steps. */
const counted = (n: number, steps: number) =>
  event(`Today ${n}`, `DTSTART:${stamp(15 - steps)}\nRRULE:FREQ=YEARLY;BYDAY=FR;COUNT=9999999`);

const agenda = (name: string, most: number, refusal: RegExp, write: (size: number) => string): Limit => ({
  name: `calendar, ${name}`,
  most,
  refusal,
  trial: (size) => ({ files: { 'a.ics': write(size) }, args: ['agenda', 'a.ics'], shows: 'Today 0' }),
});

const itinerary = (events: readonly string[]) => ({
  'config.yaml': 'home_zone: UTC\ntravel: { itinerary: a.ics }',
  'a.ics': calendar(events),
});
const flight = (n: number) =>
  event(
    `Flight ${n} LHR to JFK`,
    `DTSTART:${stamp(20, n)}\nDTEND:${stamp(20, n, 1800)}\nGEO:40.6;-73.8\nDESCRIPTION:[Flight] LHR to JFK`,
  );
const trip = (n: number) =>
  event(
    `trip-${n}@tripit.com`,
    `DTSTART:${stamp(20 + (n % 300)).slice(0, 8)}\nDURATION:P3D\nDESCRIPTION:trip/show/id/${n}`,
  );

export const CALENDAR_LIMITS: Limit[] = [
  agenda('bytes', 64 * MIB, /larger than the limit/, ofBytes),
  agenda('events', 250_000, /limit of 250000 events/, (size) => {
    return calendar(times(size, (n) => (n ? event(`${n}`, `DTSTART:${stamp(-(n % 3000))}`) : today(0))));
  }),
  agenda('events on a day', 10_000, /limit of 10000 events/, (size) => calendar(times(size, today))),
  agenda('repeats in a day', 1500, /limit of 1500 times/, (size) => {
    return calendar([
      event('Today 0', `DTSTART:${stamp(15)}\nRRULE:FREQ=MINUTELY;BYSECOND=0,20,40;COUNT=${size}`),
    ]);
  }),
  // A step is not exactly a day, so these two go by tenths of the limit, and start a little below it.
  agenda('20,000s of steps for an event', 10, /limit of 200000 steps/, (size) => {
    return calendar([counted(0, size * 20_000 - 10_000)]);
  }),
  agenda('300,000s of steps', 10, /limit of 3000000 steps/, (size) => {
    return calendar(times(size * 3 - 1, (n) => counted(n, 100_000)));
  }),
  {
    name: 'calendar, bytes downloaded',
    most: 64 * MIB,
    refusal: /64 MiB/,
    trial: (size, url) => ({
      files: { 'config.yaml': `home_zone: UTC\ncalendars: ${url}/a.ics` },
      served: { '/a.ics': ofBytes(size) },
      args: ['agenda'],
      shows: 'Today 0',
    }),
  },
  {
    name: 'itinerary, journeys for the zone',
    most: 2000,
    refusal: /limit of 2000 journeys/,
    trial: (size) => ({ files: itinerary(times(size, flight)), args: ['run', 'tz-sync'], shows: 'UTC' }),
  },
  {
    name: 'itinerary, travel events',
    most: 5000,
    refusal: /limit of 5000 journeys/,
    trial: (size) => ({
      files: itinerary([trip(0), ...times(size - 1, flight)]),
      args: ['trips', '--json'],
      shows: 'trip-0@',
    }),
  },
  {
    name: 'itinerary, trips',
    most: 1000,
    refusal: /1,?000 trips/,
    trial: (size) => ({ files: itinerary(times(size, trip)), args: ['trips', '--json'], shows: 'trip-999@' }),
  },
];
