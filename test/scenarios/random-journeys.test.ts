// The oracle here asks Intl directly, and shares no code with the scheduler. The soak takes such journeys
// through the real runner, and this takes the due rule through every zone.
import * as fc from 'fast-check';
import t from 'tap';
import { judge } from '../../rules/due.ts';
import { newRecord, withSuccess } from '../../rules/run-record.ts';
import { HOUR, MINUTE } from '../../rules/time.ts';
import { whereabouts } from '../../rules/whereabouts.ts';

const ZONES = [
  ...['Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Pacific/Auckland', 'Pacific/Chatham', 'Pacific/Honolulu'],
  ...[
    'Asia/Kathmandu',
    'Australia/Lord_Howe',
    'America/Santiago',
    'America/Nuuk',
    'America/New_York',
    'Europe/London',
  ],
];
const BEFORE_CLOCK_CHANGES = [
  '03-12',
  '03-26',
  '04-02',
  '09-03',
  '09-24',
  '10-01',
  '10-29',
  '11-05',
  '12-29',
];

const zone = fc.oneof(fc.constantFrom(...ZONES), fc.constantFrom(...Intl.supportedValuesOf('timeZone')));
const minutes = (least, most) => fc.integer({ min: least, max: most }).map((count) => count * MINUTE);
const journey = fc.record({
  home: zone,
  start: fc.constantFrom(...BEFORE_CLOCK_CHANGES).map((day) => Date.parse(`2027-${day}T00:00Z`)),
  legs: fc.array(fc.record({ zone, length: minutes(60, 2400) }), { maxLength: 5 }),
  gaps: fc.array(
    fc.oneof({ arbitrary: minutes(0, 300), weight: 9 }, { arbitrary: minutes(300, 3000), weight: 1 }),
    { minLength: 30, maxLength: 40 },
  ),
});

const clocks = new Map();

function localClock(instant, timeZone) {
  if (!clocks.has(timeZone))
    clocks.set(
      timeZone,
      new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }),
    );
  return clocks.get(timeZone).format(instant).split(' ');
}

/** The journey's stays and tick times, and the dates on which some tick fell between 08:00 and 18:00. */
function unfold({ home, start, legs, gaps }) {
  let edge = start + 12 * HOUR;
  const stays = legs.map(({ zone, length }) => {
    edge += length;
    return { zone, from: edge - length, to: edge };
  });
  let now = start;
  const owed = new Set();
  const ticks = gaps.map((gap) => {
    now += gap;
    const [date, time] = localClock(now, stays.find(({ from, to }) => from <= now && now < to)?.zone ?? home);
    if (time >= '08:00' && time < '18:00') owed.add(date);
    return now;
  });
  return { home, stays, ticks, owed: [...owed].sort() };
}

t.test(
  'no date has two briefs, and none lacks one if Daybell was up between 08:00 and 18:00 local',
  async (t) => {
    let total = 0;
    await fc.assert(
      fc.property(journey.map(unfold), ({ home, stays, ticks, owed }) => {
        let record = newRecord(ticks[0]);
        const dates = [];
        for (const now of ticks) {
          const { zone } = whereabouts({ home, pin: null, stays }, now);
          const { standing, occurrence } = judge({ at: '08:00', owedUntil: '18:00' }, record, now, zone);
          if (standing !== 'due') continue;
          dates.push(occurrence.id);
          record = withSuccess(record, occurrence.id, new Date(now).toISOString());
        }
        total += dates.length;
        return String(dates.sort()) === String(owed);
      }),
      { seed: 1800, numRuns: 1500 },
    );
    t.ok(total > 5000, `${total} briefs were checked`);
  },
);
