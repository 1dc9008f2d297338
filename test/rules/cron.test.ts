import { Cron } from 'croner';
import * as fc from 'fast-check';
import t from 'tap';
import { nextMatch, parseCron } from '../../rules/cron.ts';
import { judge, missedDates } from '../../rules/due.ts';
import { forecast, simulate } from '../../rules/forecast.ts';
import { newRecord, withSuccess } from '../../rules/run-record.ts';
import { HOUR, iso, MINUTE } from '../../rules/time.ts';
import { whereabouts } from '../../rules/whereabouts.ts';

const at = Date.parse;
const CHICAGO = { home: 'America/Chicago', pin: null, stays: [] };
const runs = (schedule, from, to, itinerary = CHICAGO) =>
  simulate(schedule, undefined, itinerary, { from: at(from), to: at(to) }).map(
    (run) => `${run.occurrence} ${iso(run.at)}`,
  );

function field(least, most) {
  const number = fc.integer({ min: least, max: most });
  const step = fc.integer({ min: 1, max: most - least });
  const range = fc.tuple(number, number).map((ends) => ends.sort((a, b) => a - b).join('-'));
  const part = fc.oneof(
    number.map(String),
    range,
    fc.tuple(range, step).map((parts) => parts.join('/')),
  );
  return fc.oneof(
    fc.constant('*'),
    step.map((n) => `*/${n}`),
    fc.array(part, { minLength: 1, maxLength: 3 }).map(String),
  );
}

t.test('matches agree with croner, forwards and backwards', async (t) => {
  const fields = fc.tuple(field(0, 59), field(0, 23), field(1, 31), field(1, 12), field(0, 6));
  const instant = fc.integer({ min: at('2026-01-01'), max: at('2033-01-01') });
  const agree = (parts, from) => {
    const expression = parts.join(' ');
    // croner needs telling that a day field which starts with "*" makes both apply.
    const domAndDow = parts[2].startsWith('*') || parts[4].startsWith('*');
    const theirs = new Cron(expression, { utcOffset: 0, domAndDow }).nextRuns(3, new Date(from)).map(Number);
    if (theirs.length === 0) return t.throws(() => parseCron(expression), /would never run/);
    const cron = parseCron(expression);
    const [first, second, third] = theirs;
    const ours = [from, first, second].map((wall) => nextMatch(cron, wall));
    return String(ours) === String(theirs) && nextMatch(cron, third, -1) === second;
  };
  await t.resolves(fc.assert(fc.property(fields, instant, agree), { seed: 8, numRuns: 300 }));
});

t.test('names, nicknames, both Sundays and either day', async (t) => {
  t.same(parseCron(' 0  7 * JAN,jul Fri-Sun '), parseCron('0 7 * 1,7 5-7'));
  t.same(parseCron('5/20 22-1 * * *'), parseCron('5,25,45 0,1,22,23 * * *'));
  t.same(parseCron('0 0 30 feb mon').weekdays, [1]);
  t.same(parseCron('@weekly'), parseCron('0 0 * * 7'));
  t.same(runs({ cron: '0 9 13 * fri', zone: 'UTC' }, '2027-01-07', '2027-01-16'), [
    '2027-01-08T09:00 2027-01-08T09:00:00Z',
    '2027-01-13T09:00 2027-01-13T09:00:00Z',
    '2027-01-15T09:00 2027-01-15T09:00:00Z',
  ]);
  t.equal(iso(nextMatch(parseCron('0 0 29 2 *'), at('2096-03-01'))), '2104-02-29T00:00:00Z');
});

t.test('what is not an expression, or would never run, is refused', async (t) => {
  for (const [expression, reason] of [
    ['0 0 7 * * *', /five fields/],
    ['@reboot', /five fields/],
    ['60 * * * *', /"60".*minute field.*0 to 59/],
    ['*/0 * * * *', /minute field/],
    ['*/90 * * * *', /minute field/],
    ['0 0 * * 1#2', /day of week/],
    ['0 0 L * *', /day of month/],
    ['0 0 1, * *', /day of month/],
    ['0 0 * * someday', /day of week/],
    ['0 0 30,31 feb *', /would never run/],
  ])
    t.throws(() => parseCron(expression), reason, expression);
});

t.test('a skipped time runs once after the gap, and a repeated one at the first', async (t) => {
  t.same(runs({ cron: '30 2 * * *' }, '2027-03-14', '2027-03-15'), ['2027-03-14T02:30 2027-03-14T08:00:00Z']);
  t.same(runs({ cron: '*/30 * * * *' }, '2027-03-14T07:30Z', '2027-03-14T08:31Z'), [
    '2027-03-14T01:30 2027-03-14T07:30:00Z',
    '2027-03-14T03:00 2027-03-14T08:00:00Z',
    '2027-03-14T03:30 2027-03-14T08:30:00Z',
  ]);
  t.same(runs({ cron: '*/30 * * * *' }, '2027-11-07T06:00Z', '2027-11-07T08:01Z'), [
    '2027-11-07T01:00 2027-11-07T06:00:00Z',
    '2027-11-07T01:30 2027-11-07T06:30:00Z',
    '2027-11-07T02:00 2027-11-07T08:00:00Z',
  ]);
  t.match(judge({ cron: '*/30 * * * *' }, newRecord(0), at('2027-11-07T07:10Z'), CHICAGO.home), {
    standing: 'due',
    occurrence: { id: '2027-11-07T01:30', lapsesAt: at('2027-11-07T08:00Z') },
  });
});

t.test('a flight west repeats nothing, and a fixed zone ignores it', async (t) => {
  const stays = [{ zone: 'Europe/Berlin', from: at('2027-01-01'), to: at('2027-01-10T12:00Z') }];
  const flying = (schedule) =>
    runs(schedule, '2027-01-10T11:50Z', '2027-01-10T19:11Z', { ...CHICAGO, stays });
  t.same(flying({ cron: '*/5 * * * *' }), [
    '2027-01-10T12:50 2027-01-10T11:50:00Z',
    '2027-01-10T12:55 2027-01-10T11:55:00Z',
    '2027-01-10T13:00 2027-01-10T19:00:00Z',
    '2027-01-10T13:05 2027-01-10T19:05:00Z',
    '2027-01-10T13:10 2027-01-10T19:10:00Z',
  ]);
  t.equal(flying({ cron: '0 * * * *', zone: 'UTC' }).length, 8);
  t.same(flying({ at: '23:00', zone: 'Asia/Tokyo' }), ['2027-01-10 2027-01-10T14:00:00Z']);
});

t.test('a forecast is what judging each minute gives, across clock changes and flights', async (t) => {
  const agree = (schedule, day, zone, leaves, stays) => {
    const from = at(day);
    const [out, back] = [leaves, leaves + stays].map((minutes) => from + minutes * MINUTE);
    const itinerary = { ...CHICAGO, stays: [{ zone, from: out, to: back }] };
    const planned = forecast(schedule, newRecord(from), itinerary, from);
    let record = newRecord(from);
    for (let now = from; now < from + 4 * HOUR; now += MINUTE) {
      const { standing, occurrence } = judge(schedule, record, now, whereabouts(itinerary, now).zone);
      if (standing !== 'due') continue;
      record = withSuccess(record, occurrence.id, iso(now));
      const { value } = planned.next();
      if (value.at !== now || value.occurrence !== occurrence.id) return false;
    }
    return planned.next().value.at >= from + 4 * HOUR;
  };
  const property = fc.property(
    fc.constantFrom(
      { cron: '* * * * *' },
      { cron: '*/7 1-3 * * *' },
      { cron: '@hourly' },
      { everyMinutes: 7 },
    ),
    fc.constantFrom('2027-01-10T06:00Z', '2027-03-14T06:00Z', '2027-11-07T06:00Z'),
    fc.constantFrom('America/Denver', 'America/New_York', 'Asia/Kolkata'),
    fc.nat(240),
    fc.nat(120),
    agree,
  );
  await t.resolves(fc.assert(property, { seed: 8, numRuns: 8 }));
});

t.test('a run under a wrong clock, or another kind of schedule, holds nothing up', async (t) => {
  const now = at('2027-01-04T09:00Z');
  const after = (occurrence, when) => withSuccess(newRecord(at('2027-01-01')), occurrence, when);
  const ahead = after('2027-01-04T20:00', '2027-01-04T20:00:00Z');
  t.equal(judge({ cron: '0 * * * *' }, ahead, now, 'UTC').standing, 'due');
  const wasCron = after('2027-01-02T20:00', '2027-01-02T20:00:00Z');
  t.same(missedDates({ at: '08:00', owedUntil: '18:00' }, wasCron, now, 'UTC'), {
    first: '2027-01-03',
    last: '2027-01-03',
  });
});
