// The order of reading. The quickest checks come first, so that they are done if time runs out.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Reader } from '../_kit/sources.ts';
import { checkCharge } from './charge.ts';
import { readDrives } from './drives.ts';
import type { Vehicle } from './fleet.ts';
import { observe } from './observe.ts';
import { checkOvernight } from './overnight.ts';
import type { Reading } from './reading.ts';
import { type VehicleSummary, vehicleSummary } from './summary.ts';
import { checkHeat, checkTires } from './warnings.ts';

const OBSERVED_AT_ONCE = 4;
const HISTORIES_PER_COLLECTION = 4;

/** Left alone, V8 grows the heap rather than free the histories that were read. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
}

async function observeAll({ tessie, now }: Reading, fleet: readonly Vehicle[]) {
  const observeOne = async ({ vin, alias }: Vehicle) => ({ alias, ...(await observe(tessie, vin, now)) });
  const cars = [];
  for (let first = 0; first < fleet.length; first += OBSERVED_AT_ONCE)
    cars.push(...(await Promise.all(fleet.slice(first, first + OBSERVED_AT_ONCE).map(observeOne))));
  return cars;
}

export async function checkFleet(
  reader: Reader,
  reading: Reading,
  fleet: readonly Vehicle[],
  zone: string | null,
): Promise<VehicleSummary[]> {
  const cars = await observeAll(reading, fleet);
  const drives = zone && fleet.length > 0 ? await readDrives(reader, reading, fleet, zone) : undefined;

  const summaries: VehicleSummary[] = [];
  // In turn, so that only one history is ever held.
  for (const car of cars) {
    const ownDrives = drives?.filter(({ vin }) => vin === car.vin);
    const [overnight, charge] = await Promise.all([
      zone ? checkOvernight(reading, car, zone) : ('unknown' as const),
      ownDrives ? checkCharge(reading, car, ownDrives) : ('unknown' as const),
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
