// How far one vehicle's drives take it, and when it must leave.
import * as z from 'zod/mini';
import { SECOND } from '../../rules/time.ts';
import type { Spot } from '../../rules/whereabouts.ts';
import { jsonOf } from '../_kit/http.ts';
import { type FleetCheck, getInTime } from './api.ts';
import type { Drive } from './drives.ts';

// Without a limit, OSRM moves a place that is off its map to the nearest road that is on it.
const NEAREST_ROAD_METRES = 1000;

const amount = z.number().check(z.gte(0), z.lte(1e8));
const routeSchema = z.object({
  code: z.literal('Ok'),
  routes: z.array(z.object({ distance: amount, duration: amount })),
});

async function readLeg({ options, timeLeft }: FleetCheck, from?: Spot, to?: Spot) {
  if (!options.osrm || !from || !to) return undefined;
  const points = [from, to].map(
    ({ latitude, longitude }) => `${longitude.toFixed(6)},${latitude.toFixed(6)}`,
  );
  const query = `overview=false&radiuses=${NEAREST_ROAD_METRES};${NEAREST_ROAD_METRES}`;
  const url = `${options.osrm.base_url}/route/v1/driving/${points.join(';')}?${query}`;
  const reply = await getInTime(url, timeLeft());
  const route = reply?.ok ? routeSchema.safeParse(jsonOf(reply)).data?.routes[0] : undefined;
  return route && { km: route.distance / 1000, duration: route.duration * SECOND };
}

/**
 * A stated distance is all the driving for its event. The other events are visited in turn, from where
 * the vehicle is, and then it goes home.
 */
export async function planTrip(check: FleetCheck, drives: readonly Drive[], origin?: Spot) {
  const trip = { km: 0, departure: Infinity };
  let place = origin;
  for (const { start, statedKm, spot } of drives) {
    const leg = statedKm === undefined ? await readLeg(check, place, spot) : { km: statedKm, duration: 0 };
    if (!leg) return undefined;
    trip.km += leg.km;
    trip.departure = Math.min(trip.departure, start - leg.duration);
    place = spot ?? place;
  }
  if (place === origin) return trip;
  const back = await readLeg(check, place, check.options.home ?? origin);
  return back && { ...trip, km: trip.km + back.km };
}
