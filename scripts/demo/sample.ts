// A made-up week: home in Chicago, and an overnight flight to Berlin on its second day.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths, PRIVATE_FOLDER } from '../../state/home.ts';

export const HOME_ZONE = 'America/Chicago';
export const AWAY_ZONE = 'Europe/Berlin';

function hasGit(): boolean {
  return spawnSync('git', ['version']).status === 0;
}

/** `date(n)` is the nth day after the demo's first. */
export function writeSample(home: string, date: (day: number) => string): void {
  const compact = (day: number) => date(day).replaceAll('-', '');
  const at = (zone: string, day: number, time: string) => `;TZID=${zone}:${compact(day)}T${time}00`;
  const chicago = at.bind(null, HOME_ZONE);
  const berlin = at.bind(null, AWAY_ZONE);
  const events: [title: string, start: string, end: string, ...more: string[]][] = [
    ['Team stand-up', chicago(0, '0930'), chicago(0, '0945'), 'RRULE:FREQ=DAILY'],
    ['Design review', chicago(0, '1400'), chicago(0, '1500'), 'LOCATION:Room 4A'],
    ['Dentist', chicago(0, '1430'), chicago(0, '1515'), 'LOCATION:12 Elm Street'],
    ['Flight to Berlin', chicago(1, '1800'), berlin(2, '1030'), 'LOCATION:O’Hare Terminal 5'],
    ['Systems conference', `;VALUE=DATE:${compact(2)}`, `;VALUE=DATE:${compact(5)}`],
    ['Speakers’ dinner', berlin(2, '1900'), berlin(2, '2130'), 'LOCATION:Markthalle'],
    ['Give the talk', berlin(3, '1100'), berlin(3, '1145'), 'LOCATION:Hall B'],
  ];
  const lines = events.flatMap(([title, start, end, ...more], index) => [
    'BEGIN:VEVENT',
    `UID:demo-${index}@example.com`,
    `SUMMARY:${title}`,
    `DTSTART${start}`,
    `DTEND${end}`,
    ...more,
    'END:VEVENT',
  ]);

  const paths = homePaths(home);
  mkdirSync(paths.calendars, PRIVATE_FOLDER);
  writeFileSync(
    join(paths.calendars, 'sample.ics'),
    ['BEGIN:VCALENDAR', 'VERSION:2.0', ...lines, 'END:VCALENDAR', ''].join('\r\n'),
  );
  writeFileSync(join(home, 'itinerary.ics'), 'BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n');
  writeFileSync(
    paths.todo,
    `(A) Send the invoice due:${date(-3)}\nPrint the slides due:${date(0)}\nFind a piano teacher\n`,
  );
  writeFileSync(
    paths.config,
    `home_zone: ${HOME_ZONE}
travel:
  itinerary: itinerary.ics
  stays: [{ zone: ${AWAY_ZONE}, from: "${date(2)} 10:30", to: ${date(6)} }]
# This machine's disk is no part of the story.
heartbeat: { disk_warn_percent: 101, disk_critical_percent: 101 }
${hasGit() ? 'backup:' : ''}
`,
  );
}
