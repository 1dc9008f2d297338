// What Tessie last heard from one vehicle. Whatever is misshapen or too old is left out, field by field.
import * as z from 'zod/mini';
import { HOUR, MINUTE, SECOND } from '../../rules/time.ts';
import { type Spot, spotOf } from '../../rules/whereabouts.ts';
import type { Tessie, Vin } from './api.ts';
import { percent, TIRES, whole } from './summary.ts';

const FRESH_AWAKE = 30 * MINUTE;
const FRESH_ASLEEP = 18 * HOUR;
// An awake car goes on reporting during the read, and its clock is not this machine's.
const FURTHEST_AHEAD = 5 * MINUTE;

export const chargingState = z.enum([
  'Disconnected',
  'Charging',
  'Starting',
  'Stopped',
  'Complete',
  'NoPower',
]);
export const coordinates = {
  latitude: z.number().check(z.gte(-90), z.lte(90)),
  longitude: z.number().check(z.gte(-180), z.lte(180)),
};
export const motion = z.object({
  shift_state: z.nullable(z.enum(['P', 'D', 'R', 'N'])),
  speed: z.nullish(z.number()),
});

/** A car that is switched off reports no gear. */
export function isParked({ shift_state, speed }: z.output<typeof motion>): boolean {
  return (shift_state ?? 'P') === 'P' && !speed;
}

export const ifValid = <Field extends z.ZodMiniType>(field: Field) => z.catch(z.optional(field), undefined);

const chargeSchema = z.object({
  timestamp: z.number(),
  battery_level: ifValid(percent),
  charge_limit_soc: ifValid(whole(50, 100)),
  charging_state: ifValid(chargingState),
  charger_power: ifValid(z.number().check(z.positive(), z.lte(1000))),
  not_enough_power_to_heat: ifValid(z.boolean()),
});
const stateSchema = z.object({
  vin: z.optional(z.string()),
  state: ifValid(z.string()),
  charge_state: ifValid(chargeSchema),
  drive_state: ifValid(
    z.extend(motion, {
      timestamp: z.number(),
      latitude: ifValid(coordinates.latitude),
      longitude: ifValid(coordinates.longitude),
    }),
  ),
});
const tireStatus = ifValid(z.enum(['low', 'normal']));
const tiresSchema = z.object({
  timestamp: z.number(),
  front_left_status: tireStatus,
  front_right_status: tireStatus,
  rear_left_status: tireStatus,
  rear_right_status: tireStatus,
});
const asleepSchema = z.object({ status: z.literal('asleep') });

export interface Observation {
  vin: Vin;
  charge?: z.output<typeof chargeSchema>;
  parked?: boolean;
  spot?: Spot;
  /** In the order of TIRES. */
  tires?: z.output<typeof tireStatus>[];
}

export async function observe(tessie: Tessie, vin: Vin, now: number): Promise<Observation> {
  const [stateAnswer, tiresAnswer] = await Promise.all([tessie.state(vin), tessie.tires(vin)]);
  const answered = stateSchema.safeParse(stateAnswer).data;
  const state = (answered?.vin ?? vin) === vin ? answered : undefined;
  const tires = tiresSchema.safeParse(tiresAnswer).data;
  const { charge_state: charge, drive_state: drive } = state ?? {};
  const times = [charge?.timestamp, drive?.timestamp, tires && tires.timestamp * SECOND];

  // The cache can be frozen at the moment before the car fell asleep, and still call it online.
  const isAsleep =
    state?.state === 'asleep' ||
    (times.some((at = now) => now - at > FRESH_AWAKE) &&
      asleepSchema.safeParse(await tessie.status(vin)).success);
  const isFresh = (at: number) =>
    now - at <= (isAsleep ? FRESH_ASLEEP : FRESH_AWAKE) && at - now <= FURTHEST_AHEAD;

  return {
    vin,
    ...(charge && isFresh(charge.timestamp) && { charge }),
    ...(drive && isFresh(drive.timestamp) && { parked: isParked(drive), spot: spotOf(drive) }),
    ...(tires &&
      isFresh(tires.timestamp * SECOND) && { tires: TIRES.map((tire) => tires[`${tire}_status`]) }),
  };
}
