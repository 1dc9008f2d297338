import { localTime } from '../../rules/local-time.ts';
import { count } from '../../rules/wording.ts';
import type { Alert, Data, Kind, Summary } from './summary.ts';

export const NOT_CONFIGURED =
  'No vehicle was checked. Add `tessie: {}` to config.yaml and run `daybell secret set DAYBELL_TESSIE_TOKEN`.';

export const CHECK_NAMES: Record<Kind, string> = {
  overnight_unplugged: 'overnight charging',
  insufficient_charge: 'charge for today’s drives',
  tire_warning: 'tires',
  open_vehicle_alert: 'power to heat',
};

function sentenceOf({ kind, detail }: Alert, zone: string): string {
  switch (kind) {
    case 'overnight_unplugged': {
      const [start, end] = [detail.start, detail.end].map((at) => localTime(Date.parse(at), zone));
      return (
        `Stored overnight observations show it unplugged at home, ${start}–${end} home time. ` +
        `It is at ${detail.battery_percent}%, below its ${detail.daily_limit_percent}% daily limit.`
      );
    }
    case 'insufficient_charge':
      return (
        `About ${detail.shortfall_kwh} kWh short for ${count(detail.drive_count, 'drive')} today: ` +
        `expect ${detail.expected_departure_percent}% at departure, ` +
        `and it needs ${detail.required_percent}%${detail.required_percent === 100 ? ' or more' : ''}.`
      );
    case 'tire_warning':
      return `Low tire pressure: ${detail.positions.join(', ').replaceAll('_', ' ')}.`;
    case 'open_vehicle_alert':
      return 'It reports not enough power to heat.';
  }
}

export function linesOf({ vehicles, home_timezone }: Summary): string[] {
  // Only an overnight alert tells a time, and there is none without a home zone.
  const zone = home_timezone ?? 'UTC';
  return vehicles
    .filter(({ alerts }) => alerts.length > 0)
    .map(({ alias, alerts }) => `${alias}: ${alerts.map((alert) => sentenceOf(alert, zone)).join(' ')}`);
}

/** For a run by hand. It says what was found and what was not, never that all is well. */
export function reportOf({ checked_vehicles, vehicles, lines }: Data): string {
  const unknown = vehicles.flatMap(({ alias, unknown_checks }) => {
    const names = unknown_checks.map((kind) => CHECK_NAMES[kind]).join(', ');
    return names ? `${alias}: unknown: ${names}.` : [];
  });
  return [
    `Read ${count(checked_vehicles, 'vehicle')}. The check is partial: Tessie does not say which firmware alerts are open.`,
    ...lines,
    ...unknown,
    ...(unknown.length > 0 ? ['`daybell doctor` says what each unknown check needs.'] : []),
  ].join('\n');
}
