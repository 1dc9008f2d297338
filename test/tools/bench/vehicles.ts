// A fleet on a loopback server, in which every vehicle needs every read and has all four alerts.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, HOUR, iso, SECOND } from '../../../rules/time.ts';
import { homePaths } from '../../../state/home.ts';
import { saveSecret } from '../../../state/secrets-file.ts';
import { type Fixture, serveOnLoopback } from '../stand-ins/fixture.ts';
import { MORNING } from './homes.ts';

const HOME = { latitude: 39.7105, longitude: -104.9617 };
const NOW = MORNING / SECOND;

/** One stored sample of a parked, unplugged car, with as many fields as Tessie sends. */
export function historyRow(timestamp: number, spot = HOME) {
  const zeros = `power charge_rate charger_actual_current charger_power charger_voltage is_climate_on
    charge_miles_added_rated charge_miles_added_ideal is_preconditioning battery_heater_on df dr ft pf pr rt
    left_temp_direction right_temp_direction fd_window fp_window rd_window rp_window sentry_mode valet_mode`;
  const wobble = ((timestamp % 7) - 3) / 100_000;
  return {
    id: 7_000_000_000 + timestamp,
    timestamp,
    state: 'online',
    charging_state: 'Disconnected',
    shift_state: timestamp % 9 === 0 ? 'P' : null,
    version: '2026.44.3',
    battery_level: 40,
    usable_battery_level: 39,
    battery_range: 121.46,
    est_battery_range: 98.72,
    ideal_battery_range: 121.46,
    latitude: spot.latitude + wobble,
    longitude: spot.longitude - wobble,
    elevation: null,
    heading: 87,
    speed: null,
    odometer: 23_817.4,
    charger_phases: null,
    inside_temp: 4.5,
    outside_temp: -3.5,
    locked: 1,
    ...Object.fromEntries(zeros.split(/\s+/).map((field) => [field, 0])),
  };
}

function stateOf(vin: string) {
  return {
    vin,
    state: 'online',
    display_name: `Van ${vin.slice(-3)}`,
    charge_state: {
      timestamp: MORNING,
      battery_level: 40,
      charge_limit_soc: 80,
      charging_state: 'Disconnected',
      charger_power: 0,
      not_enough_power_to_heat: true,
    },
    drive_state: { timestamp: MORNING, ...HOME, shift_state: null, speed: null },
  };
}

function driveEvent(vin: string): string {
  const start = iso(MORNING + 2 * HOUR).replace(/[-:]/g, '');
  return `BEGIN:VEVENT\nUID:round-${vin}\nSUMMARY:Round ${vin.slice(-3)}\nDTSTART:${start}\nLOCATION:Depot
DESCRIPTION:Vehicle: ${vin}\\nDistance: 200 km\nEND:VEVENT\n`;
}

/** For the instant MORNING in ZONE. The server answers from this process, so run Daybell asynchronously. */
export function workload(home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  return fleet(home, 10 * scale);
}

export async function fleet(home: string, size: number): Promise<Fixture & { size: string }> {
  const vins = Array.from({ length: size }, (_, index) => `5YJBENCH${String(index).padStart(9, '0')}`);
  const rows = (length: number, row: (index: number) => object) =>
    JSON.stringify({ results: Array.from({ length }, (_, index) => row(index)) });
  const daysAgo = (days: number) => NOW - (days * DAY) / SECOND;
  // Written once, so that the time measured is Daybell's.
  const answers: Record<string, string> = {
    vehicles: JSON.stringify({
      results: vins.map((vin) => ({ vin, is_active: true, last_state: stateOf(vin) })),
    }),
    states: rows(541, (index) => historyRow(NOW - index * 120)),
    location: JSON.stringify({ ...HOME, saved_location: 'Home' }),
    tire_pressure: JSON.stringify({ timestamp: NOW, front_left: 2.1, front_left_status: 'low' }),
    battery_health: rows(90, (index) => ({ timestamp: daysAgo(index), capacity: 75 })),
    drives: rows(60, (index) => ({
      started_at: daysAgo(index / 2),
      odometer_distance: 25,
      energy_used: 4.5,
    })),
  };
  const server = await serveOnLoopback(({ url = '' }, response) => {
    const path = url.replace(/\?.*/, '').split('/');
    const read = path.at(-1) ?? '';
    const body = read === 'state' ? JSON.stringify(stateOf(path[1] ?? '')) : answers[read];
    response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(body);
  });

  const { calendars } = homePaths(home);
  mkdirSync(calendars, { recursive: true });
  writeFileSync(
    join(calendars, 'rounds.ics'),
    `BEGIN:VCALENDAR\n${vins.map(driveEvent).join('')}END:VCALENDAR\n`,
  );
  await saveSecret(home, 'DAYBELL_TESSIE_TOKEN', 'benchmark-token');
  return {
    size: `${size} vehicles`,
    // 15:00 is 18 hours before MORNING.
    config: `tessie: { base_url: "${server.url}", evening_hour: 15 }\n`,
    close: server.close,
  };
}
