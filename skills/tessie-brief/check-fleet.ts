// The order of reading. The quickest checks come first, so that they are done if time runs out.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { forEachConcurrently } from '../../rules/concurrency.ts';
import type { Reader } from '../_kit/sources.ts';
import type { FleetCheck } from './api.ts';
import { checkCharge } from './charge.ts';
import { readDrives } from './drives.ts';
import type { Vehicle } from './fleet.ts';
import { type Observation, observe } from './observe.ts';
import { checkOvernight } from './overnight.ts';
import { TIRES, type VehicleSummary, type Verdict, vehicleSummary } from './summary.ts';

const OBSERVED_AT_ONCE = 4;
const HISTORIES_PER_COLLECTION = 4;

/** Left alone, V8 grows the heap rather than free the histories that were read. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

function checkTires({ tires }: Observation): Verdict {
  const positions = TIRES.filter((_, index) => tires?.[index] === 'low');
  if (positions.length > 0) return { kind: 'tire_warning', detail: { positions } };
  return tires?.every((status) => status === 'normal') ? 'clear' : 'unknown';
}

function checkHeat({ charge }: Observation): Verdict {
  const flag = charge?.not_enough_power_to_heat;
  if (flag === undefined) return 'unknown';
  return flag ? { kind: 'open_vehicle_alert', detail: { flags: ['not_enough_power_to_heat'] } } : 'clear';
}

export async function checkFleet(
  reader: Reader,
  check: FleetCheck,
  fleet: readonly Vehicle[],
  zone: string | null,
): Promise<VehicleSummary[]> {
  const cars: (Vehicle & Observation)[] = [];
  const observeOne = async ([index, vehicle]: [number, Vehicle]) => {
    cars[index] = { ...vehicle, ...(await observe(check.tessie, vehicle.vin, check.now)) };
  };
  await forEachConcurrently([...fleet.entries()], observeOne, OBSERVED_AT_ONCE);
  const drives = zone && fleet.length > 0 ? await readDrives(reader, check, fleet, zone) : undefined;

  const summaries: VehicleSummary[] = [];
  // They are checked in turn, so that only one history is ever held.
  for (const car of cars) {
    const ownDrives = drives?.filter(({ vin }) => vin === car.vin);
    const [overnight, charge] = await Promise.all([
      zone ? checkOvernight(check, car, zone) : ('unknown' as const),
      ownDrives ? checkCharge(check, car, ownDrives) : ('unknown' as const),
    ]);
    summaries.push(
      vehicleSummary(car.alias, {
        overnight_unplugged: overnight,
        insufficient_charge: charge,
        tire_warning: checkTires(car),
        open_vehicle_alert: checkHeat(car),
      }),
    );
    if (summaries.length % HISTORIES_PER_COLLECTION === 0) collectGarbage();
  }
  return summaries;
}
