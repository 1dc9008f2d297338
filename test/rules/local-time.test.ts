import * as fc from 'fast-check';
import { IANAZone } from 'luxon';
import t from 'tap';
import { formatSpan, whenClocksReach } from '../../rules/local-time.ts';
import { isHeld } from '../../rules/quiet-hours.ts';
import { iso } from '../../rules/time.ts';
import { whereabouts } from '../../rules/whereabouts.ts';
import { findZone, unknownZone } from '../../rules/zone-names.ts';
import { offsetsOf } from '../../rules/zone-offsets.ts';

t.test('offsets agree with Intl in every zone', async (t) => {
  const zones = [
    ...Intl.supportedValuesOf('timeZone'),
    ...['UTC', 'Asia/Kolkata', 'Europe/Kyiv', 'Etc/GMT+5', 'Etc/GMT-14'].map(findZone),
  ];
  const instants = await fc.sample(
    fc.integer({ min: 1_000_000, max: 2_100_000 }).map((n) => n * 1e6),
    { seed: 1, numRuns: 40 },
  );
  const wrong = zones.filter((zone) =>
    instants.some((at) => offsetsOf(zone)(at) !== IANAZone.create(zone).offset(at) * 60_000),
  );
  t.same(wrong, []);
});

t.test('a skipped time comes at the end of the gap, and a repeated one at its first showing', async (t) => {
  for (const [date, time, zone, expected] of [
    ['2027-03-14', '02:30', 'America/New_York', '2027-03-14T07:00:00Z'],
    ['2027-11-07', '01:30', 'America/New_York', '2027-11-07T05:30:00Z'],
    ['2027-09-05', '00:00', 'America/Santiago', '2027-09-05T04:00:00Z'],
    ['2027-04-03', '23:00', 'America/Santiago', '2027-04-04T02:00:00Z'],
    ['2027-03-27', '23:00', 'America/Nuuk', '2027-03-28T01:00:00Z'],
    ['2027-10-03', '02:15', 'Australia/Lord_Howe', '2027-10-02T15:30:00Z'],
    ['2027-01-04', '08:00', 'Asia/Kathmandu', '2027-01-04T02:15:00Z'],
  ]) {
    t.equal(iso(whenClocksReach(date, time, zone)), expected, `${time} on ${date} in ${zone}`);
  }
});

t.test('zone names are read in any letter case, and abbreviations are refused', async (t) => {
  t.equal(findZone('america/new york'), 'America/New_York');
  t.equal(findZone('America/New_york'), 'America/New_York');
  t.equal(findZone('US/Central'), 'America/Chicago');
  t.equal(findZone('asia/kolkata'), 'Asia/Kolkata');
  for (const name of ['IST', 'BST', '', 'Mars/Olympus', 'Europe/Atlantis', '../etc/passwd'])
    t.equal(findZone(name), undefined, name);
  t.match(unknownZone('berlin'), 'Did you mean Europe/Berlin?');
  t.match(unknownZone('America/Chicgo'), 'Did you mean America/Chicago?');
});

t.test('the zone is the pin, else the stay, else the journey, else home', async (t) => {
  const stay = (zone, from, to) => ({
    zone,
    from: Date.parse(`2027-01-${from}:00Z`),
    to: Date.parse(`2027-01-${to}:00Z`),
  });
  const stays = [
    stay('Asia/Tokyo', '16T06', '20T00'),
    stay('Europe/Berlin', '10T09', '15T18'),
    stay('Europe/London', '12T08', '13T08'),
    stay('Europe/Paris', '25T00', '26T00'),
  ];
  const at = (time, pin = null) =>
    Object.values(
      whereabouts({ home: 'America/Chicago', pin, stays }, Date.parse(`2027-01-${time}:00Z`)),
    ).slice(0, 2);
  t.same(at('10T08'), ['America/Chicago', 'home']);
  t.same(at('10T09'), ['Europe/Berlin', 'stay']);
  t.same(at('12T12'), ['Europe/London', 'stay'], 'a side trip');
  t.same(at('13T08'), ['Europe/Berlin', 'stay']);
  t.same(at('15T18'), ['Asia/Tokyo', 'transit'], 'no snap back to home between flights');
  t.same(at('24T23'), ['America/Chicago', 'home'], 'the next trip does not reach back to the days at home');
  t.same(at('26T00'), ['America/Chicago', 'home']);
  t.same(at('12T12', 'UTC'), ['UTC', 'pin']);
});

t.test('quiet hours hold alerts only, and may cross midnight', async (t) => {
  const held = (from, to, time, urgency = 'alert') =>
    isHeld({ urgency }, { from, to }, Date.parse(`2027-01-04T${time}Z`), 'UTC');
  t.same(
    ['22:59', '23:00', '06:59', '07:00'].map((time) => held('23:00', '07:00', time)),
    [false, true, true, false],
  );
  t.same(
    ['12:59', '13:00', '15:00'].map((time) => held('13:00', '15:00', time)),
    [false, true, false],
  );
  t.notOk(held('23:00', '09:00', '08:00', 'timely'));
});

t.test('spans are told in one unit', async (t) => {
  t.same([60e3, 119 * 60e3, 26 * 3600e3, 72 * 3600e3].map(formatSpan), [
    '1 minute',
    '119 minutes',
    '26 hours',
    '3 days',
  ]);
});
