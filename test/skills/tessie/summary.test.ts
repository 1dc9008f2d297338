import { mkdirSync, rmSync } from 'node:fs';
import t from 'tap';
import doctorNotes from '../../../skills/tessie-brief/doctor.ts';
import { taskTz } from '../../../state/files/task-tz.ts';
import { serialise } from '../../../state/state-file.ts';
import { answerWith, calendar, serve } from '../../support/calendars.ts';
import { doctor, run } from '../../support/commands.ts';
import { makeHome } from '../../support/home.ts';
import { cliFor } from '../../support/processes.ts';
import { ago, car, errand, garage, NOW, TOKEN, troubledCar, vinOf, ZONE } from '../../support/tessie.ts';
import { DAY, HOUR, makeWorld, skillsWith } from '../../support/world.ts';
import { ZONE as BENCH_ZONE, MORNING } from '../../tools/bench/homes.ts';
import { workload } from '../../tools/bench/vehicles.ts';

const TRIP = {
  options: 'default_vehicle: Blue',
  events: [errand('Oncology', 'DESCRIPTION:Distance: 200 km')],
};
const LINE =
  'Blue: Stored overnight observations show it unplugged at home, 20:00–08:00 home time. It is at 40%, below ' +
  'its 80% daily limit. About 25.5 kWh short for 1 drive today: expect 40% at departure, and it needs 74%. ' +
  'Low tire pressure: rear left. It reports not enough power to heat.';
const NEED_ZONE = ['overnight_unplugged', 'insufficient_charge'];
const storeZone = (world, home_tz) =>
  world.write('state/task-tz-state.json', serialise(taskTz, { ...taskTz.empty, home_tz }));

const explainUnknowns = async (data, { tessie }) =>
  Promise.all((await doctorNotes({ options: tessie }, { data })).map(({ run }) => run()));

t.test('the command prints exactly the summary', async (t) => {
  const world = await garage(t, troubledCar(), TRIP);
  const overnight = {
    battery_percent: 40,
    daily_limit_percent: 80,
    samples: 361,
    start: '2027-01-12T02:00:00.000Z',
    end: '2027-01-12T14:00:00.000Z',
  };
  const charge = {
    shortfall_kwh: 25.5,
    expected_departure_percent: 40,
    required_percent: 74,
    drive_count: 1,
  };
  const { data, ...rest } = await cliFor(world).json('run', 'tessie-brief', '--now', '2027-01-12T14:00Z');
  t.strictSame(rest, { wake_agent: false });
  t.strictSame(data, {
    schema_version: 1,
    observed_at: '2027-01-12T14:00:00.000Z',
    checked_vehicles: 1,
    day: '2027-01-12',
    home_timezone: ZONE,
    coverage: 'partial',
    uncovered_sources: ['firmware_active_status'],
    vehicles: [
      {
        alias: 'Blue',
        alerts: [
          { kind: 'overnight_unplugged', detail: overnight },
          { kind: 'insufficient_charge', detail: charge },
          { kind: 'tire_warning', detail: { positions: ['rear_left'] } },
          { kind: 'open_vehicle_alert', detail: { flags: ['not_enough_power_to_heat'] } },
        ],
        unknown_checks: [],
      },
    ],
    lines: [LINE],
  });
});

t.test('a sleeping car gets only the allowed GETs, and nothing is kept, sent or given away', async (t) => {
  const feed = await serve(t, answerWith(200, calendar(...TRIP.events)));
  const sleeper = troubledCar({ age: 10 * HOUR, status: { status: 'asleep' } });
  const world = await garage(t, sleeper, { options: TRIP.options, config: `calendars: "${feed.url}"` });
  const before = world.snapshot();
  const { json, text } = await world.answer();

  t.same(json.data.lines, [LINE]);
  const since = (time) => `from=${ago(time)}&to=${ago(0)}`;
  const reads = [
    `battery_health?${since(90 * DAY)}`,
    `drives?${since(30 * DAY)}&distance_format=km`,
    'location',
    'state',
    `states?${since(12 * HOUR)}&interval=120&condense=false`,
    'status',
    'tire_pressure',
  ];
  t.same(world.tessie.requests.map(({ method, url }) => `${method} ${url}`).sort(), [
    ...reads.map((read) => `GET /${vinOf(0)}/${read}`),
    ...Array(2).fill('GET /vehicles?only_active=true'),
  ]);
  const written = Object.entries(world.snapshot()).filter(([name, bytes]) => before[name] !== bytes);
  t.same(
    written.filter(([name]) => !/runs\.json|activity-/.test(name)),
    [],
    'but for the runner’s own records',
  );
  t.notMatch(JSON.stringify([json, text(), written]), /7SAY|41\.87|87\.65|Home|Larch|Oncology|Quarry|token/);
});

t.test('the brief has a line for an alert, and is silent without one', async (t) => {
  const troubled = await garage(t, [troubledCar(), car({ name: 'Red' })], TRIP);
  await troubled.tick(NOW);
  t.match((await troubled.texts('morning-brief'))[0], `\n\nVehicles\n• ${LINE}`);
  t.notMatch((await troubled.texts('morning-brief'))[0], 'Red');

  const well = await garage(t, car());
  await well.tick(NOW);
  t.notMatch((await well.texts()).join(), /vehicle|Blue/i);
  const { json, text } = await well.answer();
  t.strictSame(
    [json.data.vehicles, json.data.lines],
    [[{ alias: 'Blue', alerts: [], unknown_checks: [] }], []],
  );
  t.match(text(), /^Read 1 vehicle\. The check is partial: [^\n]*$/);
});

t.test('after a failure the brief goes out, and says so once', async (t) => {
  const world = await garage(t, car());
  world.write('secrets.env', 'DAYBELL_TESSIE_TOKEN=revoked');
  await world.tick(NOW);
  await world.tick(NOW + HOUR);
  const texts = await world.texts();
  t.match(texts, [/• Vehicles could not be checked: Tessie refused the token\./]);
  t.equal(texts.join().match(/refused the token/g).length, 1);
});

t.test('without its section it is idle, and by hand it says how to set it up', async (t) => {
  const world = makeWorld(t, { zone: ZONE });
  await world.tick(NOW);
  t.same(world.activity('tessie-brief'), []);
  const { json, text } = await world.do(run, { skill: 'tessie-brief' });
  t.match(text(), 'Add `tessie: {}`');
  t.equal(json.data.checked_vehicles, 0);
  world.configure('tessie:');
  await t.rejects(world.do(run, { skill: 'tessie-brief' }), /DAYBELL_TESSIE_TOKEN is not set/);
});

t.test('the day is the home zone’s, or null', async (t) => {
  const config = 'travel: { stays: { zone: Pacific/Auckland, from: 2027-01-10, to: 2027-01-20 } }';
  const world = await garage(t, troubledCar(), { ...TRIP, config });
  t.has(await world.data(), { day: '2027-01-12', home_timezone: ZONE, lines: [LINE] });

  world.write('config.yaml', world.section);
  const data = await world.data();
  t.strictSame([data.day, data.home_timezone, data.vehicles[0].unknown_checks], [null, null, NEED_ZONE]);
  t.same(data.lines, ['Blue: Low tire pressure: rear left. It reports not enough power to heat.']);
  t.match(await explainUnknowns(data, { tessie: {} }), [/Blue\. Set home_zone/, /Blue\. Set home_zone/]);

  storeZone(world, 'Asia/Kamchatka');
  t.has(await world.data(), { day: '2027-01-13', home_timezone: 'Asia/Kamchatka' });
});

t.test('names that are missing, shared or hold a VIN are numbered in VIN order', async (t) => {
  const names = [
    null,
    'VEHICLE 2',
    'Twin',
    'twin',
    `my ${vinOf(8).toLowerCase()}`,
    '🚗'.repeat(50),
    `${vinOf(0)}\n`,
  ];
  const world = await garage(t, [
    ...names.map((name) => car({ name })),
    car({ listed: { last_state: { vehicle_state: { vehicle_name: 'Inner' } } } }),
    car({ name: 'Archived\n', listed: { is_archived_manually: true } }),
    car({ listed: { is_active: false } }),
    car({ listed: { last_state: null } }),
  ]);
  const listed = world.tessie.vehicles();
  world.tessie.vehicles = () => ({ results: listed.results.reverse() });
  t.same(
    (await world.data()).vehicles.map(({ alias }) => alias),
    [
      'Vehicle 1',
      'VEHICLE 2',
      'Vehicle 3',
      'Vehicle 4',
      'Vehicle 5',
      names[5],
      'Vehicle 6',
      'Inner',
      'Vehicle 7',
    ],
  );
  t.same(world.tessie.paths(/0000000[89]\//), []);
});

t.test('any other unsafe name holds the whole summary', async (t) => {
  const world = await garage(t, []);
  for (const name of ['x'.repeat(101), 'A\n', 'A\u200dB', 'A\ud800', 'A\u2028B', 'A\u2029B', 'A\u202eB']) {
    world.tessie.cars = [troubledCar(), car({ name })];
    await t.rejects(world.data(), /failed: A vehicle’s name is longer .* Rename it in the Tesla app\.$/);
  }
});

t.test('100 vehicles with the longest names and every alert fit, and 101 are refused', async (t) => {
  const tires = Object.fromEntries(
    ['front_left', 'front_right', 'rear_left', 'rear_right'].map((tire) => [`${tire}_status`, 'low']),
  );
  const cars = Array.from({ length: 100 }, (_, n) =>
    troubledCar({ name: String.fromCharCode(0x4e00 + n).repeat(100), tires }),
  );
  const events = cars.map((_, n) =>
    errand(`Trip ${n}`, `DESCRIPTION:Distance: 99999 mi\\nVehicle: ${vinOf(n)}`),
  );
  const world = await garage(t, cars, { events, options: 'evening_hour: 23' });
  const { vehicles, lines } = await world.data();
  t.same([vehicles.flatMap(({ alerts }) => alerts).length, lines.length], [400, 100]);
  world.tessie.cars.push(car());
  await t.rejects(world.data(), /more than the limit of 100/);
});

t.test('a failed read costs only the checks that need it, and no redirect is followed', async (t) => {
  const faults = [
    (_, response) => void response.writeHead(302, { location: '/redirected' }).end(),
    (_, response) => void response.writeHead(500).end('provider prose'),
    (_, response) => void response.end('<html>'),
    (_, response) => void response.destroy(),
    { ...car().tire_pressure, padding: 'x'.repeat(2 ** 20) },
  ];
  const world = await garage(t, [
    ...faults.map((tire_pressure) => car({ tire_pressure })),
    car({ state: null }),
  ]);
  const data = await world.data();
  t.same(
    data.vehicles.map(({ unknown_checks }) => unknown_checks),
    [...faults.map(() => ['tire_warning']), [...NEED_ZONE, 'open_vehicle_alert']],
  );
  t.same(world.tessie.paths(/redirected/), []);

  const needs = await explainUnknowns(data, {
    tessie: { default_vehicle: 'Bleu', event_vehicles: [], person_vehicles: [] },
  });
  t.match(needs, [
    /Vehicle 6\. Set tessie\.home/,
    /Vehicle 6\. config.yaml names "Bleu", but no vehicle is called that\. Set tessie\.osrm/,
    /Vehicle 3 and 2 more\. It needs/,
    /heat/,
  ]);
});

t.test('doctor says what an unknown check needs', async (t) => {
  const world = await garage(t, car({ tire_pressure: [] }));
  const { json } = await world.ask(doctor, {}, NOW);
  t.match(
    json.filter(({ check }) => check === 'tessie-brief'),
    [
      { status: 'ok' },
      { status: 'note', detail: /unknown for Blue\. It needs Tessie’s status for all four tires/ },
    ],
  );
});

t.test('a malformed fleet or a refused token aborts', async (t) => {
  const world = await garage(
    t,
    car({ tire_pressure: (_, response) => void response.writeHead(403).end(TOKEN) }),
  );
  await t.rejects(world.data(), /failed: Tessie refused the token/);
  const twin = { vin: vinOf(0) };
  for (const results of [undefined, [{}], [twin, twin], [{ vin: `${vinOf(0)}/wake?` }]]) {
    Object.assign(world.tessie, { vehicles: { results }, requests: [] });
    await t.rejects(world.data(), /failed: Tessie gave no usable list of vehicles/);
    t.equal(world.tessie.requests.length, 1);
  }
});

t.test('so does a change or a storage error during the read', async (t) => {
  const changes = [
    [({ tessie }) => tessie.cars.push(car({ name: 'New' })), /list of vehicles changed/],
    [({ write, section }) => write('config.yaml', `${section}home_zone: UTC`), /config\.yaml changed/],
    [(world) => storeZone(world, ZONE), /home zone changed/],
    [
      ({ file }) => {
        rmSync(file('config.yaml'));
        mkdirSync(file('config.yaml'));
      },
      /failed: A storage or program error [^/]*$/,
    ],
  ];
  for (const [change, error] of changes) {
    const world = await garage(t, car({ tire_pressure: () => change(world) ?? {} }));
    world.write('config.yaml', world.section);
    await t.rejects(world.data(), error);
  }
});

t.test('when time runs out, the rest is unknown and what was found is kept', async (t) => {
  let elapsed = 0;
  const skills = skillsWith('tessie-brief', (context, go) => go({ ...context, clock: () => NOW + elapsed }));
  const slow = troubledCar({
    location() {
      elapsed = 89_700;
      return car().location;
    },
    // It never answers.
    states() {
      elapsed = 90_000;
    },
  });
  const world = await garage(t, [slow, troubledCar({ name: 'Red' })], { skills });
  const { vehicles } = await world.data();
  t.same(
    vehicles.map(({ alerts, unknown_checks }) => [alerts.length, unknown_checks]),
    Array(2).fill([2, ['overnight_unplugged']]),
  );
  t.equal(world.tessie.paths(/states|location/).length, 2, 'the second car was not asked');
});

t.test('the benchmark’s fleet has full histories and every alert', async (t) => {
  const home = makeHome(t, { zone: BENCH_ZONE });
  const { config, close } = await workload(home.path, 1);
  t.teardown(close);
  home.configure(config);
  const { data } = await cliFor(home).json('run', 'tessie-brief', '--now', new Date(MORNING).toISOString());
  t.same(
    data.vehicles.map(({ alerts }) => [alerts.length, alerts[0].detail.samples]),
    Array(10).fill([4, 541]),
  );
});
