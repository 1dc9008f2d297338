// Whether stored samples prove that a vehicle stood unplugged at home overnight.
import { localDate, whenClocksReach } from '../../rules/local-time.ts';
import { addDays, HOUR, SECOND } from '../../rules/time.ts';
import type { Span } from '../_kit/calendar/event.ts';
import type { FleetCheck } from './api.ts';
import { homeOf } from './home.ts';
import type { Observation } from './observe.ts';
import { isAccountedFor, readSamples, type Sample } from './samples.ts';
import { MOST_SAMPLES, type Verdict } from './summary.ts';

const LONGEST_WINDOW = 18 * HOUR;
const SHORTEST_STAY = 4 * HOUR;

function nightBefore(now: number, zone: string, eveningHour: number): Span {
  const yesterday = addDays(localDate(now, zone), -1);
  const evening = whenClocksReach(yesterday, `${String(eveningHour).padStart(2, '0')}:00`, zone);
  const to = Math.floor(now / SECOND) * SECOND;
  return { from: Math.max(evening, to - LONGEST_WINDOW), to };
}

/**
 * The last unbroken stay that is long enough. Plugging in afterwards cancels it, and so does a time in which
 * the car may have been plugged in. An errand does not.
 */
function unpluggedStay(samples: readonly Sample[]) {
  let found: (Span & { samples: number }) | undefined;
  let stay: typeof found;
  for (const [index, sample] of samples.entries()) {
    const { at, doing } = sample;
    if (doing === 'plugged in' || !isAccountedFor(samples[index - 1], sample)) stay = found = undefined;
    stay =
      doing === 'unplugged at home'
        ? { from: stay?.from ?? at, to: at, samples: (stay?.samples ?? 0) + 1 }
        : undefined;
    if (stay && stay.to - stay.from >= SHORTEST_STAY) found = stay;
  }
  return found;
}

export async function checkOvernight(check: FleetCheck, car: Observation, zone: string): Promise<Verdict> {
  const { options, now } = check;
  const { charging_state: charging, battery_level: battery, charge_limit_soc } = car.charge ?? {};
  const limit = options.daily_limit_percent ?? charge_limit_soc;
  if (charging === undefined) return 'unknown';
  if (charging !== 'Disconnected') return 'clear';
  if (battery === undefined || limit === undefined) return 'unknown';
  if (battery >= limit) return 'clear';

  const home = await homeOf(check, car);
  if (typeof home === 'string') return home === 'away' ? 'clear' : 'unknown';

  const night = nightBefore(now, zone, options.evening_hour);
  const samples = await readSamples(check, car, night, home);
  if (!samples) return 'unknown';
  const stay = unpluggedStay(samples);
  if (!stay) {
    const start: Sample = { at: night.from, doing: 'unseen' };
    const isAllSeen = samples.every((sample, index) => isAccountedFor(samples[index - 1] ?? start, sample));
    return isAllSeen ? 'clear' : 'unknown';
  }
  return {
    kind: 'overnight_unplugged',
    detail: {
      battery_percent: battery,
      daily_limit_percent: limit,
      samples: Math.min(stay.samples, MOST_SAMPLES),
      start: new Date(stay.from).toISOString(),
      end: new Date(stay.to).toISOString(),
    },
  };
}
