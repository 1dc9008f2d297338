import t from 'tap';
import { parseUntil } from '../../rules/snooze.ts';
import { iso } from '../../rules/time.ts';
import { parseDate, parseDateAhead, parseMoment, parseTime } from '../../rules/typed-dates.ts';

t.test('one date in many spellings', async (t) => {
  for (const typed of [
    '2027-01-15',
    '2027-1-15',
    '2027/01/15',
    '2027.01.15',
    '20270115',
    '15.01.2027',
    '15. 1. 2027',
    '15/01/2027',
    '1/15/2027',
    '15-Jan-2027',
    '15 JANUARY 2027',
    'Jan 15, 2027',
    'Friday, January 15th 2027',
    '2027年1月15日',
    '2027년 1월 15일',
    '٢٠٢٧-٠١-١٥',
    '\uff12\uff10\uff12\uff17-\uff10\uff11-\uff11\uff15',
    '2027\u201101\u201115',
  ]) {
    t.equal(parseDate(typed), '2027-01-15', typed);
  }
  t.equal(parseDate('05/05/2027'), '2027-05-05', 'both readings agree');
  t.equal(parseDate('Tomorrow', '2027-12-31'), '2028-01-01');
});

t.test('what is ambiguous or impossible is refused, with the cause', async (t) => {
  t.throws(() => parseDate('01/02/2027'), /could be 2027-01-02 or 2027-02-01/);
  t.throws(() => parseDate('2027-02-29'), /not a day of the calendar/);
  t.throws(() => parseDate('15 Foo 2027'), /not a day of the calendar/);
  t.throws(() => parseDate('1/2/27'), /YYYY-MM-DD/);
  t.throws(() => parseDate('tomorrow'), /not a date/);
});

t.test('times of day', async (t) => {
  t.same(['8:00', '08.00', '8', '0800', '8am', '8:00:00', '8h00'].map(parseTime), Array(7).fill('08:00'));
  t.same(['12am', '12 PM', '11:30 p.m.'].map(parseTime), ['00:00', '12:00', '23:30']);
  for (const typed of ['24:00', '8:60', '13pm', '8.5', 'noonish', ''])
    t.throws(() => parseTime(typed), /not a time of day/, typed);
});

t.test('moments are in the zone unless they carry an offset', async (t) => {
  const read = (typed, edge) => iso(parseMoment(typed, 'Europe/Berlin', edge));
  for (const typed of [
    '2027-01-10T09:00Z',
    '2027-01-10t09:00:00.000z',
    '2027-01-10 10:00',
    '10.01.2027, 10am',
    '2027-01-10T04:00-05:00',
    '2027-01-10 9:00 UTC',
  ]) {
    t.equal(read(typed), '2027-01-10T09:00:00Z', typed);
  }
  t.equal(read('2027-01-10'), '2027-01-09T23:00:00Z');
  t.equal(read('2027-01-10', 'end'), '2027-01-10T23:00:00Z');
  t.throws(() => read('2027-01-10T25:00Z'), /not a time of day/);
});

t.test('a weekday is the next such day, today included', async (t) => {
  const typed = ['Wednesday', 'thurs', 'SUN', 'tue', 'tomorrow'];
  t.same(
    typed.map((day) => parseDateAhead(day, '2027-01-06')),
    ['2027-01-06', '2027-01-07', '2027-01-10', '2027-01-12', '2027-01-07'],
  );
  t.throws(() => parseDateAhead('t', '2027-01-06'), /is not a date/);
  t.equal(parseUntil('Friday', Date.parse('2027-01-06T12:00Z'), 'UTC'), '2027-01-09T00:00:00Z');
});

t.test('a day and a month, where the date can only lie ahead', async (t) => {
  t.same(
    ['15 Jan', 'Jan 15th', '6 january', '3 Feb'].map((day) => parseDateAhead(day, '2026-12-20')),
    ['2027-01-15', '2027-01-15', '2027-01-06', '2027-02-03'],
  );
  t.throws(() => parseDateAhead('18 Dec', '2026-12-20'), /Add the year/, 'it could be the one just gone');
  t.equal(parseUntil('２０２７-０１-１５ 10:00', 0, 'UTC'), '2027-01-15T10:00:00Z');
  t.equal(parseUntil('15 Jan', Date.parse('2027-01-06T12:00Z'), 'UTC'), '2027-01-16T00:00:00Z');
});
