// Whether a vehicle is at home.

import * as z from 'zod/mini';
import type { Spot } from '../../rules/whereabouts.ts';
import { fold } from '../../rules/words.ts';
import type { FleetCheck } from './api.ts';
import { coordinates, type Observation } from './observe.ts';

const EARTH_RADIUS_METRES = 6_371_000;
const RADIANS = Math.PI / 180;

const locationSchema = z.object({ ...coordinates, saved_location: z.nullish(z.string()) });

/** By the haversine formula. */
export function isWithin(metres: number, a: Spot, b: Spot): boolean {
  const haversine = (degrees: number) => Math.sin((degrees * RADIANS) / 2) ** 2;
  const narrowing = Math.cos(a.latitude * RADIANS) * Math.cos(b.latitude * RADIANS);
  const angle = haversine(a.latitude - b.latitude) + narrowing * haversine(a.longitude - b.longitude);
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.sqrt(angle)) <= metres;
}

/** Where home is, if the vehicle is there now. */
export async function homeOf(
  { tessie, options }: FleetCheck,
  { vin, spot }: Observation,
): Promise<Spot | 'away' | 'unknown'> {
  const { home, home_radius_metres: radius, home_saved_locations: labels } = options;
  if (!spot) return 'unknown';
  if (home) return isWithin(radius, home, spot) ? home : 'away';

  // This answer has no timestamp, so it counts only where it agrees with the fresh state.
  const location = locationSchema.safeParse(await tessie.location(vin)).data;
  if (!location || !isWithin(radius, location, spot)) return 'unknown';
  const label = fold(location.saved_location ?? '');
  if ((labels ?? ['Home']).map(fold).includes(label)) return spot;
  // Unless the owner has named home, it may be this very place under another label or none.
  return labels?.length ? 'away' : 'unknown';
}
