import * as fc from 'fast-check';
import ICAL from 'ical.js';
import t from 'tap';
import { wallTimes } from '../../../skills/_kit/calendar/recurrence.ts';
import { parseRule } from '../../../skills/_kit/calendar/rule.ts';

const DAY = 86_400_000;
const wall = (text) => Date.parse(`${text.includes('T') ? text : `${text}T09:00`}Z`);
const expand = (rule, start, from, to) => wallTimes(parseRule(rule), start, { from, to }, () => {});

t.test('rules that ical.js gets wrong or never finishes', async (t) => {
  for (const [rule, start, expected] of [
    ['FREQ=YEARLY', '2024-02-29', '2024-02-29 2028-02-29 2032-02-29'],
    ['FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1', '2027-01-30', '2027-01-30 2027-02-28 2027-03-30'],
    ['FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO', '2027-01-04', '2027-01-04 2028-01-03 2029-01-01 2029-12-31'],
    ['FREQ=YEARLY;BYDAY=20MO', '2027-05-17', '2027-05-17 2028-05-15'],
    [
      'FREQ=YEARLY;BYMONTH=11;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1',
      '2027-11-30',
      '2027-11-30 2028-11-30 2029-11-30 2030-11-29',
    ],
    ['FREQ=MONTHLY;INTERVAL=2;BYMONTH=3,4', '2027-01-15', '2027-03-15 2028-03-15'],
    ['FREQ=YEARLY;BYYEARDAY=-1,60', '2027-03-01', '2027-03-01 2027-12-31 2028-02-29'],
    ['freq=weekly; byday=mo, we;', '2027-01-04', '2027-01-04 2027-01-06 2027-01-11'],
  ]) {
    const dates = expected.split(' ').map(wall);
    t.same(expand(rule, wall(start), wall(start), dates.at(-1) + 1), dates, rule);
  }
  t.same(expand('FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30', 0, 0, 3000 * DAY), []);
});

t.test('times within a day', async (t) => {
  const times = (rule) =>
    expand(rule, wall('2020-01-01'), wall('2027-01-04T00:00'), wall('2027-01-05T00:00')).map((at) =>
      new Date(at).toISOString().slice(11, 16),
    );
  t.same(times('FREQ=DAILY;BYHOUR=17,8;BYMINUTE=0,30'), ['08:00', '08:30', '17:00', '17:30']);
  t.same(times('FREQ=HOURLY;INTERVAL=8'), ['01:00', '09:00', '17:00']);
  t.same(times('FREQ=MINUTELY;INTERVAL=20;BYHOUR=9'), ['09:00', '09:20', '09:40']);
});

t.test('a rule that is not understood is refused', async (t) => {
  for (const rule of [
    'FREQ=WEEKLY;UNTL=20270101',
    'FREQ=FORTNIGHTLY',
    'BYDAY=MO',
    'FREQ=YEARLY;RSCALE=CHINESE',
    'FREQ=DAILY;BYDAY=XX',
  ]) {
    t.throws(() => parseRule(rule), /not understood/, rule);
  }
});

t.test('starting mid-series agrees with ical.js walking from the start, on everyday rules', async (t) => {
  const DAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];
  const interval = fc.integer({ min: 1, max: 4 });
  const everyday = fc.oneof(
    interval.map((n) => `FREQ=DAILY;INTERVAL=${n}`),
    fc
      .tuple(interval, fc.subarray(DAYS, { minLength: 1 }), fc.constantFrom('MO', 'SU'))
      .map(([n, days, first]) => `FREQ=WEEKLY;INTERVAL=${n};BYDAY=${days};WKST=${first}`),
    fc
      .tuple(interval, fc.constantFrom(1, 2, 4, -1), fc.constantFrom(...DAYS))
      .map(([n, nth, day]) => `FREQ=MONTHLY;INTERVAL=${n};BYDAY=${nth}${day}`),
    interval.map((n) => `FREQ=MONTHLY;INTERVAL=${n}`),
    fc.integer({ min: 1, max: 12 }).map((month) => `FREQ=YEARLY;BYMONTH=${month};BYDAY=-1SU`),
  );
  let nonEmpty = 0;
  await fc.assert(
    fc.property(
      everyday,
      fc.option(fc.integer({ min: 1, max: 60 })),
      fc.nat(2000),
      fc.nat(500),
      (open, count, startDay, later) => {
        const [start] = expand(open, wall('2020-01-01') + startDay * DAY, 0, wall('2027-01-01'));
        const rule = count ? `${open};COUNT=${count}` : open;
        const [from, to] = [start + later * DAY, start + (later + 45) * DAY];
        const walk = ICAL.Recur.fromString(rule).iterator(ICAL.Time.fromJSDate(new Date(start), true));
        const expected = [];
        for (let next = walk.next(); next && next.toUnixTime() * 1000 < to; next = walk.next())
          expected.push(next.toUnixTime() * 1000);
        const found = expand(rule, start, from, to);
        nonEmpty += Number(found.length > 0);
        return String(found) === String(expected.filter((at) => at >= from));
      },
    ),
    { seed: 2027, numRuns: 500 },
  );
  t.ok(nonEmpty > 150, `${nonEmpty} spans had occurrences`);
});
