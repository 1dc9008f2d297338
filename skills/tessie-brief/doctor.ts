// For `daybell doctor`: what each unknown check needs. The summary does not say which need went unmet,
// so this gives those that the settings show to be unmet, and then the rest.

import { firstThree, quote } from '../../rules/wording.ts';
import type { Probe } from '../_kit/hooks.ts';
import type { Finished } from '../_kit/skill.ts';
import type { Commanding } from './manifest.ts';
import type { TessieOptions } from './options.ts';
import { type Data, KINDS, type Kind } from './summary.ts';
import { CHECK_NAMES } from './wording.ts';

const FRESH = 'from the last 30 minutes (18 hours while the car sleeps)';

/** A VIN cannot be checked against the summary, and may not be shown. */
function unknownVehicles(options: TessieOptions, aliases: readonly string[]): string[] {
  const rules = [...options.event_vehicles, ...options.person_vehicles];
  const named = [options.default_vehicle, ...rules.map(({ vehicle }) => vehicle)];
  const known = new Set([...aliases, 'none'].map((alias) => alias.toLowerCase()));
  return [...new Set(named)].flatMap((name) =>
    name && !known.has(name.toLowerCase()) && !/[a-z\d]{17}/i.test(name)
      ? `config.yaml names ${quote(name)}, but no vehicle is called that.`
      : [],
  );
}

const NEEDS: Record<Kind, (options: TessieOptions, aliases: readonly string[]) => (string | false)[]> = {
  overnight_unplugged: ({ home, home_saved_locations }) => [
    !home &&
      !home_saved_locations?.length &&
      'Set tessie.home or tessie.home_saved_locations, or save the place as "Home" in Tessie.',
    `It needs a position and charge state ${FRESH}, a daily limit of 50-100%, and stored samples since ` +
      'yesterday evening, with its place, odometer and charge unchanged across any gap over 15 minutes.',
  ],
  insufficient_charge: (options, aliases) => [
    ...unknownVehicles(options, aliases),
    !options.default_vehicle && 'Set tessie.default_vehicle, for events that name no vehicle or driver.',
    !options.osrm && 'Set tessie.osrm.base_url, or put a line like "Distance: 40 km" in each event.',
    !options.charge_rate_kw && 'Set tessie.charge_rate_kw if the car reports no power while it charges.',
    'It needs at least one calendar and all of them readable, a known vehicle and a distance or coordinates ' +
      `for each event with a place, no drive under way, a state ${FRESH}, a measured capacity from the last ` +
      '90 days, and a drive in the last 30.',
  ],
  tire_warning: () => [`It needs Tessie’s status for all four tires, ${FRESH}.`],
  open_vehicle_alert: () => [
    `It needs a charge state ${FRESH} in which not_enough_power_to_heat is true or false. ` +
      'Some cars leave it empty, and no setting changes that.',
  ],
};

/** One note for each kind of check that is unknown for some vehicle. */
export default async function explainUnknowns(
  { skill, options: tessie }: Commanding,
  dryRun?: Finished,
): Promise<Probe[]> {
  if (!dryRun || !tessie) return [];
  const { vehicles, home_timezone } = dryRun.data as Data;
  const all = vehicles.map(({ alias }) => alias);
  return KINDS.flatMap((kind) => {
    const aliases = vehicles.flatMap(({ alias, unknown_checks }) =>
      unknown_checks.includes(kind) ? alias : [],
    );
    if (aliases.length === 0) return [];
    const lacksZone = !home_timezone && (kind === 'overnight_unplugged' || kind === 'insufficient_charge');
    const needs = lacksZone ? ['Set home_zone in config.yaml.'] : NEEDS[kind](tessie, all).filter(Boolean);
    const note = `The check of ${CHECK_NAMES[kind]} is unknown for ${firstThree(aliases)}. ${needs.join(' ')}`;
    return { check: skill, isNote: true, run: async () => note };
  });
}
