// A stand-in for Tessie and OSRM that records every request, and a home that uses it.
import { historyRow } from '../tools/bench/vehicles.ts';
import { calendar, event, serve } from './calendars.ts';
import { run } from './commands.ts';
import { DAY, HOUR, MINUTE, makeWorld } from './world.ts';

export const ZONE = 'America/Chicago';
/** 08:00 in that zone. */
export const NOW = Date.parse('2027-01-12T14:00Z');
export const TOKEN = 'tessie-token-5f1c9a';
export const HOME = { latitude: 41.87654, longitude: -87.65432 };
export const ELSEWHERE = { latitude: 42.04561, longitude: -87.68793 };

export const vinOf = (number) => `7SAYTEST${String(number).padStart(9, '0')}`;
export const ago = (time) => (NOW - time) / 1000;

/** A sample every two minutes. `change` is given each one's age in hours, and returns fields, or null to drop it. */
export const history =
  (change = () => ({})) =>
  (query) => {
    const results = [];
    for (let at = Number(query.get('from')); at <= Number(query.get('to')); at += 120) {
      const changed = change((NOW - at * 1000) / HOUR);
      if (changed !== null) results.push({ ...historyRow(at, HOME), ...changed });
    }
    return { results };
  };

/**
 * A car's answers by path: JSON, or a function of the query and the response. As it comes, the car is
 * plugged in at home at 40% of 75 kWh, uses 0.2 kWh/km, and has nothing wrong.
 */
export function car({ name = 'Blue', age = MINUTE, asleep, charge, drive, tires, listed, ...answers } = {}) {
  const timestamp = NOW - age;
  return {
    listed: { is_active: true, is_archived_manually: false, last_state: { display_name: name }, ...listed },
    state: {
      state: asleep ? 'asleep' : 'online',
      tokens: ['provider-token-77'],
      charge_state: {
        timestamp,
        battery_level: 40,
        battery_range: 9999,
        charge_limit_soc: 80,
        charging_state: 'Stopped',
        charger_power: 0,
        not_enough_power_to_heat: false,
        ...charge,
      },
      drive_state: { timestamp, ...HOME, shift_state: null, speed: null, ...drive },
      vehicle_state: { timestamp, software_update: { status: 'available' } },
    },
    status: { status: asleep ? 'asleep' : 'awake' },
    location: { ...HOME, address: '12 Larch Lane', saved_location: 'Home' },
    tire_pressure: {
      timestamp: ago(age),
      front_left: 1.1,
      front_left_status: 'normal',
      front_right_status: 'normal',
      rear_left_status: 'normal',
      rear_right_status: 'normal',
      ...tires,
    },
    battery_health: { results: [{ timestamp: ago(DAY), capacity: 75 }] },
    drives: { results: [{ started_at: ago(DAY), odometer_distance: 100, energy_used: 20 }] },
    states: history(),
    ...answers,
  };
}

export const troubledCar = (more) =>
  car({
    charge: { charging_state: 'Disconnected', not_enough_power_to_heat: true },
    tires: { rear_left_status: 'low' },
    ...more,
  });

/** An hour's event at 10:00, unless `lines` give its start. */
export function errand(title, ...lines) {
  const times = lines.some((line) => line.startsWith('DTSTART'))
    ? []
    : ['DTSTART:20270112T160000Z', 'DURATION:PT1H'];
  const place = lines.some((line) => line.startsWith('LOCATION')) ? [] : ['LOCATION:Quarry Road'];
  return event(title, ...times, ...place, ...lines);
}

export async function serveTessie(t, cars) {
  const tessie = {
    cars,
    requests: [],
    vehicles: () => ({ results: tessie.cars.map(({ listed }, index) => ({ vin: vinOf(index), ...listed })) }),
    route: { code: 'Ok', routes: [{ distance: 100_000, duration: 3600 }] },
    paths: (pattern) => tessie.requests.map(({ url }) => url).filter((url) => pattern.test(url)),
  };
  const site = await serve(t, ({ method, url, headers }, response) => {
    tessie.requests.push({ method, url, authorization: headers.authorization });
    const { pathname, searchParams } = new URL(url, site.url);
    const [, first, read] = pathname.split('/');
    const isRoute = first === 'route';
    if (!isRoute && headers.authorization !== `Bearer ${TOKEN}`)
      return response.writeHead(401).end('{"error":"provider prose"}');
    const answer = isRoute || !read ? tessie[first] : tessie.cars[Number(first.slice(-9))]?.[read];
    if (answer === undefined) return response.writeHead(404).end('{"error":"provider prose"}');
    const body = typeof answer === 'function' ? answer(searchParams, response) : answer;
    if (body !== undefined) response.end(JSON.stringify(body));
  });
  return Object.assign(tessie, { url: site.url });
}

/** `options` are further keys of the section, in flow style. OSRM in them stands for the stand-in. */
export async function garage(t, cars, { options = '', events = [], config = '', ...rest } = {}) {
  const tessie = await serveTessie(t, [cars].flat());
  const section = `tessie: { base_url: "${tessie.url}", ${options.replace('OSRM', `osrm: { base_url: "${tessie.url}" }`)} }\n`;
  const files = {
    'secrets.env': `DAYBELL_TESSIE_TOKEN=${TOKEN}\n`,
    ...(events && { 'calendars/own.ics': calendar(...events) }),
  };
  const world = makeWorld(t, { zone: ZONE, config: section + config, files, ...rest });
  const answer = (at = NOW) => world.do(run, { skill: 'tessie-brief' }, at);
  const data = async (at) => (await answer(at)).json.data;
  return { ...world, tessie, section, answer, data };
}

/** What one check found for each car: an alert's detail, "unknown" or "clear". */
export async function verdicts(t, kind, cars, setup) {
  const { vehicles } = await (await garage(t, cars, setup)).data();
  const found = vehicles.map(
    ({ alerts, unknown_checks }) =>
      alerts.find((alert) => alert.kind === kind)?.detail ??
      (unknown_checks.includes(kind) ? 'unknown' : 'clear'),
  );
  return Array.isArray(cars) ? found : found[0];
}

/** Each case is [what it shows, a car, its verdict]. They are read as one fleet, so none may affect another. */
export async function expectVerdicts(t, kind, cases, setup) {
  const found = await verdicts(
    t,
    kind,
    cases.map(([, one]) => one),
    setup,
  );
  for (const [index, [shows, , verdict]] of cases.entries()) t.strictSame(found[index], verdict, shows);
}
