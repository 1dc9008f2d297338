// What a vehicle was seen doing through a night. A sleeping car reports nothing, so the samples can be hours apart.
import * as z from 'zod/mini';
import { HOUR, MINUTE, SECOND } from '../../rules/time.ts';
import type { Spot } from '../../rules/whereabouts.ts';
import type { Span } from '../_kit/calendar/event.ts';
import type { FleetCheck } from './api.ts';
import { isWithin } from './home.ts';
import { chargingState, coordinates, ifValid, isParked, motion, type Observation } from './observe.ts';
import { MOST_SAMPLES } from './summary.ts';

const LONGEST_GAP = 15 * MINUTE;
const LOOK_BACK = 18 * HOUR;
// In percentage points. More than a parked car loses in a night suggests a drive.
const MOST_IDLE_DRAIN = 5;

const row = z.extend(motion, {
  ...coordinates,
  timestamp: z.number(),
  charging_state: chargingState,
  battery_level: ifValid(z.number()),
  odometer: ifValid(z.number()),
});
const blankRow = z.object({ state: z.enum(['asleep', 'offline']) });
// The rows are counted before any is parsed.
const historySchema = z.object({
  results: z.pipe(z.array(z.unknown()).check(z.maxLength(MOST_SAMPLES)), z.array(z.union([row, blankRow]))),
});

export interface Sample {
  at: number;
  doing: 'plugged in' | 'unplugged at home' | 'out' | 'unseen';
  battery?: number;
  odometer?: number;
}

/** Charging would have raised the battery, and a drive would have moved the odometer. */
function isUnchanged(before: Sample, after: Sample): boolean {
  if (before.doing !== after.doing || before.battery === undefined || after.battery === undefined)
    return false;
  const drain = before.battery - after.battery;
  const hasMoved = !!before.odometer && !!after.odometer && before.odometer !== after.odometer;
  return drain >= 0 && drain <= MOST_IDLE_DRAIN && !hasMoved;
}

/** Whether two neighbouring samples show what the vehicle did between them. */
export function isAccountedFor(before: Sample | undefined, after: Sample): boolean {
  return !before || after.at - before.at <= LONGEST_GAP || isUnchanged(before, after);
}

/** In order of time. Undefined unless the rows are all usable, and agree with each other. */
function samplesOf(answer: unknown, span: Span, home: Spot, radius: number): Sample[] | undefined {
  const rows = historySchema.safeParse(answer).data?.results;
  if (!rows) return undefined;
  const byTime = new Map<number, Sample>();
  for (const seen of rows) {
    if (!('timestamp' in seen)) continue;
    const at = seen.timestamp * SECOND;
    const whileUnplugged = isParked(seen) && isWithin(radius, home, seen) ? 'unplugged at home' : 'out';
    const doing = seen.charging_state === 'Disconnected' ? whileUnplugged : 'plugged in';
    if (at < span.from || at > span.to || (byTime.get(at)?.doing ?? doing) !== doing) return undefined;
    byTime.set(at, { at, doing, battery: seen.battery_level, odometer: seen.odometer });
  }
  return [...byTime.values()].sort((a, b) => a.at - b.at);
}

/** For a vehicle that is unplugged at home now. They reach to the end of the night. */
export async function readSamples(
  { tessie, options }: FleetCheck,
  { vin, charge, parked }: Observation,
  night: Span,
  home: Spot,
): Promise<Sample[] | undefined> {
  const read = async (span: Span) =>
    samplesOf(await tessie.history(vin, span), span, home, options.home_radius_metres);
  const samples = await read(night);
  if (!samples || !charge) return undefined;

  // The present state holds from when it was reported, which for a sleeping car is when it fell asleep.
  const last = samples.at(-1)?.at ?? -Infinity;
  if (night.to - last > LONGEST_GAP) {
    const present = { doing: parked ? 'unplugged at home' : 'out', battery: charge.battery_level } as const;
    const reported = Math.max(charge.timestamp, night.from);
    if (reported > last && reported < night.to) samples.push({ ...present, at: reported });
    samples.push({ ...present, at: night.to });
  }

  // A car that fell asleep before the night began was last seen earlier.
  const [first] = samples;
  if (first && first.at - night.from > LONGEST_GAP) {
    const earlier = (await read({ from: night.from - LOOK_BACK, to: night.from }))?.at(-1);
    if (earlier && isUnchanged(earlier, first)) samples.unshift({ ...earlier, at: night.from });
  }
  return samples;
}
