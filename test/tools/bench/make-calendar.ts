// A made-up work calendar for 2018 to 2027: mostly single meetings with guests and notes, and about
// one in twelve a series with skipped and moved occurrences.
import { DAY, iso, MINUTE } from '../../../rules/time.ts';
import { seededRandom } from './random.ts';

const ZONES = ['Europe/Paris', 'Europe/Paris', 'America/Denver', 'Asia/Singapore'];
const SUBJECTS = [
  'Forecast',
  'Révision du contrat',
  'Interview',
  'Supplier call',
  '週次会議',
  'Training',
  'Site visit',
];
const RULES = [
  { rule: 'FREQ=DAILY', step: 1 },
  { rule: 'FREQ=WEEKLY', step: 7 },
  { rule: 'FREQ=WEEKLY', step: 7 },
  { rule: 'FREQ=WEEKLY;INTERVAL=2', step: 14 },
  { rule: 'FREQ=MONTHLY', step: 0 },
];

const compact = (wall: number) => iso(wall).replace(/[-:Z]/g, '');

export function makeCalendar(size: number, seed: number): string {
  const random = seededRandom(seed);
  const events: string[] = [];

  const add = (uid: string, timing: string[]) => {
    const guests = Array.from(
      { length: random(6) },
      (_, guest) =>
        `ATTENDEE;ROLE=REQ-PARTICIPANT;PARTSTAT=ACCEPTED;RSVP=TRUE;CN=Guest ${guest}:mailto:guest${guest}@example.com`,
    );
    const lines = [
      'BEGIN:VEVENT',
      ...timing,
      'DTSTAMP:20270101T000000Z',
      `UID:${uid}`,
      ...guests,
      `DESCRIPTION:${'Points to cover\\, in no order\\nand who follows up. '.repeat(random(9))}`,
      `LOCATION:Room ${random(40)}`,
      'STATUS:CONFIRMED',
      `SUMMARY:${SUBJECTS[random(SUBJECTS.length)]}`,
      'END:VEVENT',
    ];
    events.push(lines.map((line) => line.replace(/.{74}(?=.)/g, '$&\r\n ')).join('\r\n'));
  };

  while (events.length < size) {
    const uid = `${seed}-${events.length}-${random(1e9)}@example.com`;
    const day = Date.UTC(2018, 0, 1) + random(3652) * DAY;
    const start = day + (16 + random(20)) * 30 * MINUTE;
    const zone = ZONES[random(ZONES.length)];
    const local = (name: string, wall: number) => `${name};TZID=${zone}:${compact(wall)}`;
    const span = (from: number) => [local('DTSTART', from), local('DTEND', from + 45 * MINUTE)];

    const kind = random(12);
    if (kind > 1) add(uid, [`DTSTART:${compact(start)}Z`, `DTEND:${compact(start + 60 * MINUTE)}Z`]);
    else if (kind === 1)
      add(uid, [
        `DTSTART;VALUE=DATE:${compact(day).slice(0, 8)}`,
        `DTEND;VALUE=DATE:${compact(day + (1 + random(4)) * DAY).slice(0, 8)}`,
      ]);
    else {
      const { rule, step } = RULES[random(RULES.length)] as (typeof RULES)[number];
      const end =
        ['', `;COUNT=${8 + random(30)}`][random(5)] ??
        `;UNTIL=${compact(start + (120 + random(600)) * DAY)}Z`;
      const nth = (index: number) => start + index * step * DAY;
      add(uid, [
        ...span(start),
        `RRULE:${rule}${end}`,
        ...(step ? [1, 4].map((index) => local('EXDATE', nth(index))) : []),
      ]);
      for (const index of [2, 5, 6].slice(0, step ? Math.min(random(4), size - events.length) : 0)) {
        add(uid, [...span(nth(index) + 90 * MINUTE), local('RECURRENCE-ID', nth(index))]);
      }
    }
  }
  return [
    'BEGIN:VCALENDAR',
    'VERSION:2.0',
    'PRODID:-//Daybell//Benchmark//EN',
    ...events,
    'END:VCALENDAR',
    '',
  ].join('\r\n');
}
