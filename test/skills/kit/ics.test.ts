import * as fc from 'fast-check';
import t from 'tap';
import { addDays } from '../../../rules/time.ts';
import { daysFrom, eventJson, inDayOrder } from '../../../skills/_kit/calendar/event.ts';
import { readIcs } from '../../../skills/_kit/calendar/ics.ts';
import { calendar, event } from '../../support/calendars.ts';
import { makeCalendar } from '../../tools/bench/make-calendar.ts';

const read = (content, date, zone = 'UTC', options = {}) =>
  readIcs(Buffer.from(content), daysFrom(date, zone), options);

function agenda(content, date, zone) {
  const { events, faults } = read(content, date, zone);
  return [
    ...events
      .sort(inDayOrder)
      .map(eventJson)
      .map(({ start, title }) => `${start.replace(':00Z', '')} ${title}`),
    ...faults.map(({ text }) => text),
  ];
}

const berlin = (name, time) => `${name};TZID=Europe/Berlin:${time}`;

t.test(
  'a weekly all-day event from Monday 4 January is on Monday only, in Los Angeles and in Auckland',
  async (t) => {
    const bins = calendar(
      event('Bins', 'DTSTART;VALUE=DATE:20270104', 'DTEND;VALUE=DATE:20270105', 'RRULE:FREQ=WEEKLY'),
    );
    for (const zone of ['America/Los_Angeles', 'Pacific/Auckland']) {
      t.same(
        ['10', '11', '12'].map((day) => agenda(bins, `2027-01-${day}`, zone)),
        [[], ['2027-01-11 Bins'], []],
        zone,
      );
    }
  },
);

t.test('a daily 20:00 event with one instance moved to 17:00 is only at 17:00 that day', async (t) => {
  for (const id of [
    berlin('RECURRENCE-ID', '20270106T200000'),
    'RECURRENCE-ID:20270106T190000Z',
    'RECURRENCE-ID:20270106T200000',
    'RECURRENCE-ID;VALUE=DATE:20270106',
  ]) {
    const ics = calendar(
      event('Early walk', 'UID:walk', id, berlin('DTSTART', '20270106T170000')),
      event('Walk', 'UID:walk', berlin('DTSTART', '20270101T200000'), 'RRULE:FREQ=DAILY'),
    );
    t.same(agenda(ics, '2027-01-06', 'Europe/Berlin'), ['2027-01-06T16:00 Early walk'], id);
    t.same(agenda(ics, '2027-01-07', 'Europe/Berlin'), ['2027-01-07T19:00 Walk']);
  }
});

t.test('exclusions, extra dates, cancellations and ends', async (t) => {
  const ics = calendar(
    event(
      'Run',
      'UID:run',
      berlin('DTSTART', '20270104T070000'),
      'DURATION:PT1H',
      'RRULE:FREQ=DAILY;UNTIL=20270110',
      'EXDATE:20270105T060000Z',
      'EXDATE;VALUE=DATE:20270106',
      'RDATE;VALUE=PERIOD:20270112T230000Z/PT2H',
    ),
    event(
      'Run',
      'UID:run',
      berlin('RECURRENCE-ID', '20270107T070000'),
      berlin('DTSTART', '20270107T070000'),
      'STATUS:Cancelled',
    ),
    event('Run', 'UID:run', berlin('RECURRENCE-ID', '20270108T070000'), berlin('DTSTART', '20270301T070000')),
  );
  const days = Array.from({ length: 70 }, (_, index) => addDays('2027-01-01', index));
  t.same(
    days.filter((day) => agenda(ics, day).length > 0).map((day) => day.slice(5)),
    ['01-04', '01-09', '01-10', '01-12', '01-13', '03-01'],
  );
});

t.test('a change to this and later occurrences follows the series through a clock change', async (t) => {
  const ics = calendar(
    event('Choir', 'UID:choir', berlin('DTSTART', '20270104T190000'), 'RRULE:FREQ=WEEKLY'),
    event(
      'Late choir',
      'UID:choir',
      'RECURRENCE-ID;RANGE=THISANDFUTURE:20270201T180000Z',
      'DTSTART:20270202T190000Z',
    ),
  );
  t.same(
    ['01-25', '04-05', '04-06'].map((day) => agenda(ics, `2027-${day}`)),
    [['2027-01-25T18:00 Choir'], [], ['2027-04-06T18:00 Late choir']],
  );
});

t.test('versions, twins and changes without a series', async (t) => {
  const ics = calendar(
    event('Old time', 'UID:a', 'SEQUENCE:1', 'DTSTART:20270104T090000Z'),
    event('New time', 'UID:a', 'SEQUENCE:2', 'DTSTART:20270604T090000Z'),
    event('One', 'UID:b', 'DTSTART:20270104T100000Z'),
    event('One', 'UID:b', 'DTSTART:20270104T100000Z'),
    event('Two', 'UID:b', 'DTSTART:20270104T110000Z'),
    event('Guest', 'UID:c', 'RECURRENCE-ID:20270103T120000Z', 'DTSTART:20270104T120000Z'),
  );
  t.same(agenda(ics, '2027-01-04'), [
    '2027-01-04T10:00 One',
    '2027-01-04T11:00 Two',
    '2027-01-04T12:00 Guest',
  ]);
});

t.test('what a series leaves behind when it is changed is not shown', async (t) => {
  const daily = (...lines) => event('Series', 'UID:s', berlin('DTSTART', '20270101T090000'), ...lines);
  const moved = (id, ...lines) =>
    event('Moved', 'UID:s', berlin('RECURRENCE-ID', id), berlin('DTSTART', '20270104T140000'), ...lines);
  for (const [name, parts, expected] of [
    [
      'ended before it began',
      [event('E', berlin('DTSTART', '20270104T090000'), 'RRULE:FREQ=WEEKLY;UNTIL=20270103T225959Z')],
      [],
    ],
    [
      'cut short',
      [daily('RRULE:FREQ=DAILY;COUNT=2', 'SEQUENCE:2'), moved('20270104T090000', 'SEQUENCE:1')],
      [],
    ],
    [
      'cancelled',
      [daily('RRULE:FREQ=DAILY', 'SEQUENCE:2', 'STATUS:CANCELLED'), moved('20270104T090000', 'SEQUENCE:1')],
      [],
    ],
    [
      'only retitled',
      [daily('RRULE:FREQ=DAILY', 'SEQUENCE:2'), moved('20270104T090000', 'SEQUENCE:1')],
      ['2027-01-04T13:00 Moved'],
    ],
    [
      'named by its midnight',
      [daily('RRULE:FREQ=DAILY'), moved('20270104T000000')],
      ['2027-01-04T13:00 Moved'],
    ],
    [
      'a bare cancellation',
      [
        daily('RRULE:FREQ=DAILY'),
        event('', 'UID:s', berlin('RECURRENCE-ID', '20270104T090000'), 'STATUS:CANCELLED'),
      ],
      [],
    ],
    [
      'an older copy',
      [
        daily('RRULE:FREQ=DAILY', 'EXDATE:20270104', 'DTSTAMP:20270102T000000Z'),
        daily('RRULE:FREQ=DAILY', 'DTSTAMP:20270101T000000Z'),
      ],
      [],
    ],
    ['a cancelled invitation', ['METHOD:CANCEL', daily('RRULE:FREQ=DAILY')], []],
    [
      'all-day, ended at the last second of the day before',
      [
        'X-WR-TIMEZONE:America/New_York',
        event('E', 'DTSTART:20261221', 'RRULE:FREQ=WEEKLY;UNTIL=20270104T045959Z'),
      ],
      [],
    ],
  ]) {
    t.same(agenda(calendar(...parts), '2027-01-04'), expected, name);
  }
});

t.test('zones under Outlook’s labels and IANA’s older names', async (t) => {
  for (const [zone, hour] of [
    ['(UTC-05:00) Eastern Time (US & Canada)', 13],
    ['(UTC-07:00) Arizona', 16],
    ['Amsterdam, Berlin', 7],
    ['Japan', 0],
    ['EST5EDT', 13],
  ]) {
    const { events } = read(calendar(event('E', `DTSTART;TZID="${zone}":20270705T090000`)), '2027-07-05');
    t.same(
      events.map(({ start }) => new Date(start).getUTCHours()),
      [hour],
      zone,
    );
  }
});

t.test('ends are exclusive, and an event of no length is on the day it starts', async (t) => {
  const ics = calendar(
    event('Until midnight', 'DTSTART:20270103T220000Z', 'DTEND:20270104T000000Z'),
    event('At midnight', 'DTSTART:20270104T000000Z'),
    event('Course', 'DTSTART:20261201T090000Z', 'DURATION:P8W'),
    event('Holiday', 'DTSTART:20270104', 'DTEND:20270104', 'RRULE:'),
    event(
      'Outlook day',
      berlin('DTSTART', '20270104T000000'),
      berlin('DTEND', '20270105T000000'),
      'X-MICROSOFT-CDO-ALLDAYEVENT:TRUE',
    ),
  );
  t.same(agenda(ics, '2027-01-04'), [
    '2027-01-04 Holiday',
    '2027-01-04 Outlook day',
    '2026-12-01T09:00 Course',
    '2027-01-04T00:00 At midnight',
  ]);
});

const observance = (kind, start, from, to, rule) => [
  `BEGIN:${kind}`,
  `DTSTART:${start}`,
  `TZOFFSETFROM:${from}`,
  `TZOFFSETTO:${to}`,
  `RRULE:FREQ=YEARLY;${rule}`,
  `END:${kind}`,
];
const OWN_ZONE = [
  'BEGIN:VTIMEZONE',
  'TZID:Büro\\, Mitte',
  ...observance('STANDARD', '16010101T030000', '+0200', '+0100', 'BYDAY=-1SU;BYMONTH=10'),
  ...observance('DAYLIGHT', '16010101T020000', '+0100', '+0200', 'BYDAY=-1SU;BYMONTH=3'),
  'END:VTIMEZONE',
];

t.test('noon in Berlin, however the zone is named', async (t) => {
  for (const zone of [
    'europe/berlin',
    '/mozilla.org/20050126_1/Europe/Berlin',
    'W. Europe Standard Time',
    '"Büro, Mitte"',
    '(UTC+01:00) Amsterdam, Berlin, Bern',
    'CET',
  ]) {
    const ics = calendar(
      ...OWN_ZONE,
      event('Noon', `DTSTART;TZID=${zone}:20260101T120000`, 'RRULE:FREQ=DAILY'),
    );
    t.same(
      ['03-27', '03-28'].flatMap((day) => agenda(ics, `2027-${day}`)),
      ['2027-03-27T11:00 Noon', '2027-03-28T10:00 Noon'],
      zone,
    );
  }
  const floating = event('Noon', 'DTSTART:20270104T120000');
  t.same(agenda(calendar('X-WR-TIMEZONE:Europe/Berlin', floating), '2027-01-04'), ['2027-01-04T11:00 Noon']);
  t.same(agenda(calendar(floating), '2027-01-04', 'Asia/Tokyo'), ['2027-01-04T03:00 Noon']);
});

t.test('Exchange writes the days of an all-day series as local midnight in UTC', async (t) => {
  const ics = calendar(
    ...OWN_ZONE,
    event(
      'Duty',
      'DTSTART;VALUE=DATE:20270104',
      'RRULE:FREQ=DAILY;UNTIL=20270106T230000Z',
      'EXDATE:20270104T230000Z',
    ),
  );
  t.same(
    ['04', '05', '06', '07', '08'].map((day) => agenda(ics, `2027-01-${day}`).length),
    [1, 0, 1, 1, 0],
  );
});

t.test('files as they are really saved', async (t) => {
  const clean = calendar(
    event(
      '会議\\, Café',
      'DTSTART:20270104T090000Z',
      'BEGIN:VALARM',
      'SUMMARY:Alarm',
      'DURATION:P9D',
      'END:VALARM',
    ),
  );
  const bytes = Buffer.from(clean);
  const inLetter = bytes.indexOf('議') + 1;
  for (const [name, content] of Object.entries({
    clean,
    BOM: `\ufeff${clean}`,
    'UTF-16': Buffer.from(`\ufeff${clean}`, 'utf16le'),
    LF: clean.replaceAll('\r\n', '\n'),
    CR: clean.replaceAll('\r\n', '\r'),
    'blank lines': `\n\n${clean.replaceAll('\r\n', '\r\n\r\n')}`,
    'trailing spaces': clean.replaceAll('\r\n', '  \r\n'),
    'lower case': clean.replace(/[A-Z]{2,}|\d[TZ]/g, (word) => word.toLowerCase()),
    'a title line': `My calendar\n${clean}`,
    'leading spaces': `  ${clean}`,
    'no last line break': clean.trimEnd(),
    'an ISO date': clean.replace('20270104T090000Z', '2027-01-04T10:00+01:00'),
    'a fold inside a letter': Buffer.concat([
      bytes.subarray(0, inLetter),
      Buffer.from('\r\n '),
      bytes.subarray(inLetter),
    ]),
    'a stray line': clean.replace('DTSTART', 'text that lost its fold\r\nDTSTART'),
    'no END:VEVENT': clean.replace('END:VEVENT\r\n', ''),
    'two calendars': calendar() + clean,
  })) {
    t.same(agenda(content, '2027-01-04'), ['2027-01-04T09:00 会議, Café'], name);
  }
});

t.test('one unreadable event is named, with its line, and costs no other', async (t) => {
  for (const [lines, cause] of [
    [['DTSTART:next week'], /"next week" is not a date/],
    [['DTSTART:20270230T090000Z'], /is not a date/],
    [[], /no DTSTART/],
    [['DTSTART;TZID=Moon/Base:20270104T090000'], /time zone "Moon\/Base" is unknown/],
    [['DTSTART:20270104T090000Z', 'DURATION:P1M'], /not a duration/],
    [['DTSTART:20200101T090000Z', 'RRULE:FREQ=OFTEN'], /not understood/],
    [['DTSTART:20200101T090000Z', 'RRULE:FREQ=SECONDLY'], /limit of/],
    [['DTSTART:19000101T090000Z', 'RRULE:FREQ=MINUTELY;COUNT=999999999'], /limit of/],
  ]) {
    const [good, fault, ...rest] = agenda(
      calendar(event('Bad', ...lines), event('Good', 'DTSTART:20270104T100000Z')),
      '2027-01-04',
    );
    t.same([good, rest], ['2027-01-04T10:00 Good', []]);
    t.match(fault, /^line 3: the event "Bad" was skipped: .*Fix or delete it/);
    t.match(fault, cause);
  }
});

t.test('a file that is cut short, is no calendar, or is past a limit says so', async (t) => {
  const whole = calendar(event('A', 'DTSTART:20270104T100000Z'), event('B', 'DTSTART:20270104T110000Z'));
  t.match(agenda(whole.slice(0, -40), '2027-01-04'), [
    '2027-01-04T10:00 A',
    /^line \d+: the file stops early/,
  ]);
  for (const content of ['', '<html>Sign in</html>'])
    t.throws(() => read(content, '2027-01-04'), /not a calendar/);
  const many = (count, ...lines) =>
    calendar(Array.from({ length: count }, () => event('E', ...lines)).join('\n'));
  t.throws(() => read(many(10_001, 'DTSTART:20270104'), '2027-01-04'), /limit of 10000 events on one day/);
  t.throws(
    () => read(many(100, 'DTSTART:19000101T000000Z', 'RRULE:FREQ=HOURLY;COUNT=99999999'), '2027-01-04'),
    /Split the calendar/,
  );
});

t.test('an invitation is declined only when the owner declined it', async (t) => {
  const guest = (address, answer) => `ATTENDEE;CN="A: B";PARTSTAT=${answer}:mailto:${address}`;
  const declined = (header, lines, owner) =>
    read(calendar(...header, event('E', 'DTSTART:20270104T100000Z', ...lines)), '2027-01-04', 'UTC', {
      owner,
    }).events[0].declined;
  const guests = [guest('Me@Example.com', 'DECLINED'), guest('you@example.com', 'ACCEPTED')];
  t.ok(declined([], guests, ['me@example.com']));
  t.ok(declined(['X-WR-CALNAME:me@example.com'], guests));
  t.ok(declined([], [guests[0]]), 'the only guest, with no organiser');
  t.notOk(declined([], guests, ['you@example.com']));
  t.notOk(declined([], guests), 'the owner is unknown');
  t.notOk(declined([], [guests[0], 'ORGANIZER:mailto:you@example.com']), 'the owner may be the organiser');
});

t.test('the short cut gives what parsing everything gives', async (t) => {
  const near = fc
    .integer({ min: -12, max: 12 })
    .map((days) => addDays('2027-03-14', days).replaceAll('-', ''));
  const stamp = fc
    .tuple(
      fc.constantFrom(
        ':%',
        ':%T233000Z',
        ':%T000000',
        ';TZID=Pacific/Kiritimati:%T003000',
        ';TZID=Pacific/Niue:%T233000',
      ),
      near,
    )
    .map(([form, day]) => form.replace('%', day));
  const maybe = (name, value) =>
    fc.option(
      value.map((text) => name + text),
      { freq: 2 },
    );
  const rule = fc.tuple(
    fc.constantFrom('DAILY', 'WEEKLY'),
    fc.oneof(
      fc.constantFrom('', ';COUNT=3'),
      near.map((day) => `;UNTIL=${day}`),
    ),
  );
  const entry = fc.tuple(
    fc.constantFrom('UID:a', 'UID:b', 'UID:c', 'UID:\r\n a'),
    fc.constantFrom('SEQUENCE:0', 'SEQUENCE:1'),
    stamp.map((text) => `DTSTART${text}`),
    fc.oneof(maybe('DTEND', stamp), maybe('DURATION:', fc.constantFrom('PT19H999M', 'P9D', 'PT200H'))),
    maybe(
      'RRULE:FREQ=',
      rule.map((parts) => parts.join('')),
    ),
    fc.oneof(
      maybe('RDATE', stamp),
      maybe('EXDATE', stamp),
      maybe('RECURRENCE-ID', stamp),
      maybe('RECURRENCE-ID;RANGE=THISANDFUTURE', stamp),
    ),
  );
  let events = 0;
  const agree = (ics, date, zone) => {
    const [quick, plain] = [false, true].map((exhaustive) =>
      read(ics, date, zone, { exhaustive })
        .events.map((found) => JSON.stringify(found))
        .sort(),
    );
    events += plain.length;
    return String(quick) === String(plain);
  };
  const zone = fc.constantFrom('Pacific/Kiritimati', 'America/New_York', 'Pacific/Niue');
  await fc.assert(
    fc.property(fc.array(entry, { minLength: 1, maxLength: 4 }), zone, (entries, zone) =>
      agree(
        calendar(...entries.map((lines, index) => event(`E${index}`, ...lines.filter(Boolean)))),
        '2027-03-14',
        zone,
      ),
    ),
    { seed: 14, numRuns: 2000 },
  );
  const large = makeCalendar(600, 3);
  await fc.assert(
    fc.property(fc.nat(3600), zone, (day, zone) => agree(large, addDays('2018-01-01', day), zone)),
    { seed: 15, numRuns: 25 },
  );
  t.ok(events > 1000, `${events} events were compared`);
});
