// What a vehicle's battery holds and its driving uses, as Tessie measured them. Rated range plays no part.
import * as z from 'zod/mini';
import { DAY, SECOND } from '../../rules/time.ts';
import type { Span } from '../_kit/calendar/event.ts';
import type { FleetCheck, Vin } from './api.ts';

const CAPACITY_LIFE = 90 * DAY;
const CONSUMPTION_LIFE = 30 * DAY;

// Null is something that was not measured. A drive downhill can use less than nothing.
const measured = (least: number, most: number) => z.nullable(z.number().check(z.gte(least), z.lte(most)));
const healthSchema = z.object({
  results: z.array(z.object({ timestamp: z.number(), capacity: measured(1, 2000) })),
});
const drivesSchema = z.object({
  results: z.array(
    z.object({
      started_at: z.number(),
      odometer_distance: measured(0, 10_000),
      energy_used: measured(-2000, 2000),
    }),
  ),
});

const isDuring = ({ from, to }: Span, seconds: number) => seconds * SECOND >= from && seconds * SECOND <= to;

/** The latest measurement, in kWh. */
export async function readCapacity({ tessie, now }: FleetCheck, vin: Vin): Promise<number | undefined> {
  const span = { from: now - CAPACITY_LIFE, to: now };
  const rows = healthSchema.safeParse(await tessie.batteryHealth(vin, span)).data?.results ?? [];
  const recent = rows.filter(({ timestamp, capacity }) => capacity !== null && isDuring(span, timestamp));
  return recent.sort((a, b) => b.timestamp - a.timestamp)[0]?.capacity ?? undefined;
}

/** In kWh/km, with each drive weighted by its length. */
export async function readConsumption({ tessie, now }: FleetCheck, vin: Vin): Promise<number | undefined> {
  const span = { from: now - CONSUMPTION_LIFE, to: now };
  const rows = drivesSchema.safeParse(await tessie.drives(vin, span)).data?.results ?? [];
  const total = { km: 0, kwh: 0 };
  for (const { started_at, odometer_distance: km, energy_used: kwh } of rows) {
    if (!km || kwh === null || !isDuring(span, started_at)) continue;
    total.km += km;
    total.kwh += kwh;
  }
  return total.kwh > 0 ? total.kwh / total.km : undefined;
}
