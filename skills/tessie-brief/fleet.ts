// The account's vehicles, and the names under which they may be shown.

import * as z from 'zod/mini';
import { fold } from '../../rules/words.ts';
import { type Tessie, type Vin, vinField } from './api.ts';
import { Failure } from './failure.ts';
import { isSafeAlias, MOST_VEHICLES } from './summary.ts';

export interface Vehicle {
  vin: Vin;
  /** As its owner typed it. Only the alias is ever shown. */
  name: string;
  alias: string;
}

const name = z.nullish(z.string());
const listing = z.object({
  results: z.array(
    z.object({
      vin: vinField,
      is_active: z.nullish(z.boolean()),
      is_archived_manually: z.nullish(z.boolean()),
      last_state: z.nullish(
        z.object({ display_name: name, vehicle_state: z.nullish(z.object({ vehicle_name: name })) }),
      ),
    }),
  ),
});

function withAliases(vehicles: readonly Omit<Vehicle, 'alias'>[], vinKeys: readonly string[]): Vehicle[] {
  const keys = vehicles.map(({ name }) => fold(name));
  const isOrdinary = (key: string) =>
    key !== '' && keys.indexOf(key) === keys.lastIndexOf(key) && !vinKeys.some((vin) => key.includes(vin));
  const reserved = new Set(keys.filter(isOrdinary));

  let number = 0;
  return vehicles.map((vehicle) => {
    if (reserved.has(fold(vehicle.name))) {
      if (!isSafeAlias(vehicle.name)) throw new Failure('unsafeName');
      return { ...vehicle, alias: vehicle.name };
    }
    do number++;
    while (reserved.has(`vehicle ${number}`));
    return { ...vehicle, alias: `Vehicle ${number}` };
  });
}

/** In VIN order. */
export async function readFleet(tessie: Tessie): Promise<Vehicle[]> {
  const listed = listing.safeParse(await tessie.vehicles()).data?.results;
  const vinKeys = listed?.map(({ vin }) => fold(vin)) ?? [];
  if (!listed || new Set(vinKeys).size < listed.length) throw new Failure('noFleet');

  const current = listed
    .filter(({ is_active, is_archived_manually }) => is_active !== false && !is_archived_manually)
    .map(({ vin, last_state }) => ({
      vin,
      name: last_state?.display_name || last_state?.vehicle_state?.vehicle_name || '',
    }))
    .sort((a, b) => (a.vin < b.vin ? -1 : 1));
  if (current.length > MOST_VEHICLES) throw new Failure('largeFleet');
  return withAliases(current, vinKeys);
}
