import { isDeepStrictEqual } from 'node:util';
import { localDate } from '../../rules/local-time.ts';
import { SECOND } from '../../rules/time.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { homePaths } from '../../state/home.ts';
import { readBytes } from '../../state/read-file.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { openTessie } from './api.ts';
import { checkFleet } from './check-fleet.ts';
import { Failure } from './failure.ts';
import { readFleet } from './fleet.ts';
import type { tessieBrief } from './manifest.ts';
import type { TessieOptions } from './options.ts';
import { summarySchema, withLines } from './summary.ts';
import { linesOf, NOT_CONFIGURED, reportOf } from './wording.ts';

type OwnContext = Context<typeof tessieBrief>;

// The rest of the time limit is for the second look at the fleet.
const READING_TIME = 90 * SECOND;

/** It is never the machine's zone, which may be a traveller's. */
async function homeZone({ settings, state }: OwnContext): Promise<string | null> {
  const { home_tz } = await state.read(taskTz);
  return settings.home_zone ?? home_tz;
}

async function readVehicles(context: OwnContext, options: TessieOptions, zone: string | null) {
  const { home, now, clock, secrets } = context;
  const readPolicy = () => readBytes(homePaths(home).config);
  const policy = readPolicy();
  const token = secrets.get('DAYBELL_TESSIE_TOKEN');
  if (!token) throw new Failure('noToken');

  const timeLeft = () => now + READING_TIME - clock();
  const tessie = openTessie(options.base_url, token, timeLeft);
  const fleet = await readFleet(tessie);
  const vehicles = await checkFleet(context, { tessie, options, now, timeLeft }, fleet, zone);

  if (!isDeepStrictEqual(await readFleet(tessie), fleet)) throw new Failure('changedFleet');
  if (!isDeepStrictEqual(readPolicy(), policy)) throw new Failure('changedPolicy');
  if ((await homeZone(context)) !== zone) throw new Failure('changedZone');
  return vehicles;
}

async function summarise(context: OwnContext): Promise<SkillResult> {
  const { now, options } = context;
  const zone = await homeZone(context);
  const vehicles = options ? await readVehicles(context, options, zone) : [];
  const summary = summarySchema.parse({
    schema_version: 1,
    observed_at: new Date(now).toISOString(),
    checked_vehicles: vehicles.length,
    day: zone && localDate(now, zone),
    home_timezone: zone,
    // Tessie's firmware alerts are history, with no open or cleared state.
    coverage: 'partial',
    uncovered_sources: ['firmware_active_status'],
    vehicles,
  });
  const data = withLines(summary, linesOf(summary));
  return { summary: options ? reportOf(data) : NOT_CONFIGURED, data };
}

export function run(context: OwnContext): Promise<SkillResult> {
  return summarise(context).catch((error) => {
    // Any other error could quote what it was working on.
    throw error instanceof Failure ? error : new Failure('internal');
  });
}
