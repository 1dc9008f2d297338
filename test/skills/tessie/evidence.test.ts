import t from 'tap';
import {
  ago,
  car,
  ELSEWHERE,
  expectVerdicts,
  garage,
  HOME,
  history,
  NOW,
  verdicts,
} from '../../support/tessie.ts';
import { HOUR, MINUTE } from '../../support/world.ts';

t.test('tires follow Tessie’s status, while it is fresh', async (t) => {
  const low = (more) => car({ tires: { front_right_status: 'low' }, ...more });
  const alert = { positions: ['front_right'] };
  await expectVerdicts(t, 'tire_warning', [
    ['a low pressure that Tessie calls normal', car(), 'clear'],
    [
      'two low beside one unknown',
      car({ tires: { rear_right_status: 'low', front_left_status: 'low', rear_left_status: 7 } }),
      { positions: ['front_left', 'rear_right'] },
    ],
    ['one unknown', car({ tires: { rear_left_status: 'unknown' } }), 'unknown'],
    ['30 minutes old', low({ age: 30 * MINUTE }), alert],
    ['older', low({ age: 30 * MINUTE + 1000 }), 'unknown'],
    ['18 hours old, asleep', low({ age: 18 * HOUR, asleep: true }), alert],
    ['older, asleep', low({ age: 18 * HOUR + 1000, asleep: true }), 'unknown'],
    ['asleep by its status alone', low({ age: 9 * HOUR, status: { status: 'asleep' } }), alert],
    ['not yet asleep', low({ age: HOUR, status: { status: 'waiting_for_sleep' } }), 'unknown'],
    ['from the future', low({ age: -HOUR }), 'unknown'],
    ['no time', car({ tires: { timestamp: undefined } }), 'unknown'],
    ['a misshapen state does not matter', low({ state: [] }), alert],
  ]);
});

t.test('heat needs a fresh flag that is true', async (t) => {
  const flagged = (flag, more) => car({ charge: { not_enough_power_to_heat: flag }, ...more });
  const alert = { flags: ['not_enough_power_to_heat'] };
  await expectVerdicts(t, 'open_vehicle_alert', [
    ['true', flagged(true), alert],
    ['false, with a software update waiting', flagged(false), 'clear'],
    ['null', flagged(null), 'unknown'],
    ['text', flagged('true'), 'unknown'],
    ['stale', flagged(true, { age: HOUR }), 'unknown'],
    [
      'beside misshapen tires and position',
      flagged(true, { tire_pressure: 'x', drive: { speed: 'x' } }),
      alert,
    ],
    ['the state of another car', car({ state: { ...flagged(true).state, vin: 'SOMEOTHERCAR' } }), 'unknown'],
  ]);
});

const KIND = 'overnight_unplugged';
const unplugged = ({ charge, ...more } = {}) =>
  car({ charge: { charging_state: 'Disconnected', ...charge }, ...more });
const night = (change) => unplugged({ states: history(change) });
const stay = (fromHours, toHours, more) => ({
  battery_percent: 40,
  daily_limit_percent: 80,
  samples: (fromHours - toHours) * 30 + 1,
  start: new Date(NOW - fromHours * HOUR).toISOString(),
  end: new Date(NOW - toHours * HOUR).toISOString(),
  ...more,
});
const CHARGING = { charging_state: 'Charging' };

t.test('overnight needs the present to agree', async (t) => {
  await expectVerdicts(t, KIND, [
    ['unplugged all night', unplugged(), stay(12, 0)],
    ['asleep since the evening', unplugged({ asleep: true, age: 11 * HOUR }), stay(12, 0)],
    ['stopped is not unplugged', car(), 'clear'],
    ['at its limit', unplugged({ charge: { battery_level: 80 } }), 'clear'],
    ['a limit under 50', unplugged({ charge: { charge_limit_soc: 45 } }), 'unknown'],
    ['a new charging state', car({ charge: { charging_state: 'Wireless' } }), 'unknown'],
    ['stale', unplugged({ age: HOUR }), 'unknown'],
    ['no position', unplugged({ drive: { latitude: null } }), 'unknown'],
    ['a label for some other spot', unplugged({ drive: ELSEWHERE }), 'unknown'],
    ['a label that may be home', unplugged({ location: { ...HOME, saved_location: 'Casa' } }), 'unknown'],
  ]);
});

t.test('home and the daily limit can be configured', async (t) => {
  const at = (saved_location) => unplugged({ location: { ...HOME, saved_location } });
  t.strictSame(
    await verdicts(t, KIND, [at('casa'), at('Home'), at(null)], { options: 'home_saved_locations: Casa' }),
    [stay(12, 0), 'clear', 'clear'],
  );
  const north = (degrees) => unplugged({ location: undefined, drive: { latitude: HOME.latitude + degrees } });
  const options = `home: ${JSON.stringify(HOME)}, daily_limit_percent: 60%`;
  t.strictSame(
    await verdicts(t, KIND, [north(0.0013), north(0.0014)], { options }),
    [stay(12, 0, { daily_limit_percent: 60 }), 'clear'],
    '145 and 156 metres away',
  );
});

t.test('overnight needs four hours in a whole history', async (t) => {
  const edited = (edit) => unplugged({ states: (query) => ({ results: edit(history()(query).results) }) });
  const padded = (length) =>
    edited((rows) => Array.from({ length }, (_, index) => rows[index % rows.length]));
  await expectVerdicts(t, KIND, [
    ['four hours', night((age) => (age > 4 ? CHARGING : {})), stay(4, 0)],
    ['two minutes fewer', night((age) => (age >= 4 ? CHARGING : {})), 'clear'],
    ['plugged in afterwards', night((age) => (age === 1 ? CHARGING : {})), 'clear'],
    ['an errand afterwards', night((age) => (age < 1 && age > 0.5 ? ELSEWHERE : {})), stay(12, 1)],
    ['parked elsewhere', night((age) => (age > 2 ? ELSEWHERE : {})), 'clear'],
    ['driven every three hours', night((age) => (age % 3 === 0 ? { shift_state: 'D' } : {})), 'clear'],
    ['newest first', edited((rows) => rows.reverse()), stay(12, 0)],
    ['a gap of 14 minutes', edited((rows) => rows.toSpliced(100, 6)), stay(12, 0, { samples: 355 })],
    ['no rows', edited(() => []), 'unknown'],
    ['an unusable row', night((age) => (age === 6 ? { latitude: null } : {})), 'unknown'],
    [
      'a row that was not asked for',
      edited((rows) => [...rows, { ...rows[0], timestamp: ago(-MINUTE) }]),
      'unknown',
    ],
    ['rows that disagree', edited((rows) => [...rows, { ...rows[9], ...CHARGING }]), 'unknown'],
    ['1,200 rows, with repeats counted once', padded(1200), stay(12, 0)],
    ['1,201 rows', padded(1201), 'unknown'],
    ['7 MiB', night(() => ({ version: 'x'.repeat(19_000) })), stay(12, 0)],
    ['9 MiB', night(() => ({ version: 'x'.repeat(25_000) })), 'unknown'],
  ]);
});

t.test('a sleep counts when the samples on both sides show that nothing happened', async (t) => {
  const sleeping = (from, to, before, during = null) =>
    night((age) => (age >= from ? before : age > to ? during : {}));
  const slept = (samples) => stay(12, 0, { samples });
  await expectVerdicts(t, KIND, [
    ['no rows while asleep', sleeping(11, 1, {}), slept(62)],
    ['blank rows', sleeping(11, 1, {}, { state: 'asleep', charging_state: null }), slept(62)],
    ['a little drain', sleeping(11, 1, { battery_level: 42 }), slept(62)],
    ['asleep before the evening', sleeping(14, 1, {}), slept(32)],
    [
      'still asleep',
      unplugged({ asleep: true, age: 11 * HOUR, states: history((age) => (age >= 11 ? {} : null)) }),
      slept(32),
    ],
    ['asleep throughout', unplugged({ asleep: true, age: 14 * HOUR, states: { results: [] } }), slept(2)],
    ['charged meanwhile', sleeping(11, 1, { battery_level: 20 }), 'unknown'],
    ['drained by a drive', sleeping(11, 1, { battery_level: 60 }), 'unknown'],
    ['driven meanwhile', sleeping(11, 1, { odometer: 23_810 }), 'unknown'],
    ['plugged in before', sleeping(11, 1, CHARGING), 'unknown'],
    ['elsewhere before the evening', sleeping(14, 1, ELSEWHERE), 'unknown'],
    ['no battery level', sleeping(11, 1, { battery_level: null }), 'unknown'],
    ['a long stay, and then perhaps a charge', sleeping(3, 1, { battery_level: 20 }), 'unknown'],
  ]);
});

t.test('the history starts on the previous home evening, and is 18 hours at most', async (t) => {
  const query = (from, to) => `from=${from}&to=${to}&interval=120&condense=false`;
  const asked = ({ tessie }) => tessie.paths(/states/).map((url) => url.split('?')[1]);

  const full = await garage(t, unplugged(), { options: 'evening_hour: 12' });
  t.strictSame((await full.data()).vehicles[0].alerts, [{ kind: KIND, detail: stay(18, 0) }]);
  t.same(asked(full), [query(ago(18 * HOUR), ago(0))]);

  const springMorning = Date.parse('2027-03-14T13:00Z');
  const spring = await garage(t, unplugged({ age: NOW - springMorning }));
  await spring.data(springMorning + 456);
  t.same(asked(spring), [query((springMorning - 11 * HOUR) / 1000, springMorning / 1000)], 'a short night');
});
