// Whether a vehicle will leave with enough charge for the rest of the day.
import { HOUR } from '../../rules/time.ts';
import type { FleetCheck } from './api.ts';
import type { Drive } from './drives.ts';
import { readCapacity, readConsumption } from './measurements.ts';
import type { Observation } from './observe.ts';
import { planTrip } from './route.ts';
import { MOST_DRIVES, type Verdict } from './summary.ts';

// In binary, 0.1 + 0.2 is a little over 0.3, which must not round up to 0.4.
const withoutNoise = (value: number) => Number(value.toFixed(6));

/** Charging that has stopped may never start again, so only charging that is going on counts. */
function departurePercent(
  { options, now }: FleetCheck,
  { charge }: Observation,
  capacity: number,
  departure: number,
) {
  const { battery_level: battery, charging_state: charging, charge_limit_soc: limit } = charge ?? {};
  if (battery === undefined || charging === undefined) return undefined;
  if (charging !== 'Charging' && charging !== 'Starting') return battery;

  const power = charge?.charger_power ?? options.charge_rate_kw;
  if (power === undefined || limit === undefined) return undefined;
  const added = ((power * (departure - now)) / HOUR / capacity) * 100;
  return Math.max(battery, Math.min(limit, battery + added));
}

export async function checkCharge(
  check: FleetCheck,
  car: Observation,
  drives: readonly Drive[],
): Promise<Verdict> {
  if (!car.parked || drives.length > MOST_DRIVES || drives.some(({ isUnderWay }) => isUnderWay))
    return 'unknown';
  if (drives.length === 0) return 'clear';

  const [trip, capacity, consumption] = await Promise.all([
    planTrip(check, drives, car.spot),
    readCapacity(check, car.vin),
    readConsumption(check, car.vin),
  ]);
  if (!trip || !capacity || !consumption) return 'unknown';
  const leavesWith = departurePercent(check, car, capacity, trip.departure);
  if (leavesWith === undefined) return 'unknown';

  const { cold_buffer_fraction: cold, highway_buffer_fraction: highway, reserve_percent } = check.options;
  const needed = trip.km * consumption * (1 + cold + highway) + (capacity * reserve_percent) / 100;
  const shortfall = Math.ceil(withoutNoise((needed - (capacity * leavesWith) / 100) * 10)) / 10;
  if (shortfall <= 0) return 'clear';
  return {
    kind: 'insufficient_charge',
    detail: {
      shortfall_kwh: shortfall,
      expected_departure_percent: Math.floor(withoutNoise(leavesWith * 10)) / 10,
      required_percent: Math.min(100, Math.ceil(withoutNoise((needed / capacity) * 100))),
      drive_count: drives.length,
    },
  };
}
