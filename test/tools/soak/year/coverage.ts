// What the year held, counted from the ticks themselves.
import { atLeast, counted, type Figure } from '../figure.ts';
import { HOUR, localAt, type Plan } from './plan.ts';
import { isSouthern } from './route.ts';

// In minutes. A shift of more than half a day is the date line.
const HALF_A_DAY = 720;

export function coverageOf(plan: Plan, flights: number): Figure[] {
  const { ticks, sleeps, outages } = plan;
  const locals = ticks.map(({ at }) => localAt(plan, at));
  const steps = locals.slice(1).map(({ zoneName: zone, offset }, index) => ({
    zone,
    offset,
    flew: zone !== locals[index]?.zoneName,
    shift: offset - (locals[index]?.offset ?? 0),
  }));
  const landings = steps.filter(({ flew }) => flew);
  const changes = steps.filter(({ flew, shift }) => !flew && shift !== 0);
  const skews = ticks.map(({ at, clock }) => clock - at);
  const some = (name: string, found: readonly unknown[]) => atLeast(name, found.length, 1);
  return [
    counted(
      'Ticks',
      ticks.reduce((sum, { copies }) => sum + copies, 0),
    ),
    atLeast('Flights', plan.stays.filter(({ from }) => plan.from < from && from < plan.to).length, flights),
    some(
      '… west over the date line',
      landings.filter(({ shift }) => shift > HALF_A_DAY),
    ),
    some(
      '… east over the date line',
      landings.filter(({ shift }) => shift < -HALF_A_DAY),
    ),
    some('Zones off the hour', [
      ...new Set(steps.filter(({ offset }) => offset % 60 !== 0).map(({ zone }) => zone)),
    ]),
    some(
      'Clock changes, north',
      changes.filter(({ zone }) => !isSouthern(zone)),
    ),
    some(
      'Clock changes, south',
      changes.filter(({ zone }) => isSouthern(zone)),
    ),
    some('Sleeps', sleeps),
    some(
      'Jumps to a wrong clock',
      skews.filter((skew, index) => skew !== 0 && skew !== skews[index - 1]),
    ),
    some(
      '… fast by 5 hours or more',
      skews.filter((skew, index) => skew >= 5 * HOUR && skew !== skews[index - 1]),
    ),
    some('Outages', outages),
    some(
      '… behind a captive portal',
      outages.filter(({ kind }) => typeof kind === 'number'),
    ),
    some(
      'Ticks whose skills crashed',
      ticks.filter(({ crash }) => crash),
    ),
  ];
}
