// Each skill at a usual size and at ten times that.
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths } from '../../../state/home.ts';
import type { Fixture } from '../stand-ins/fixture.ts';
import { bareHome, command, dailyLogs, keepState } from './homes.ts';
import { peakMemory, timeAll } from './measure.ts';
import { workload as backup } from './night/backup.ts';
import { workload as cfps } from './night/check-cfps.ts';
import { workload as orders } from './night/check-orders.ts';
import { workload as trips } from './night/check-travel-bookings.ts';
import { workload as watchlist } from './night/check-watchlist.ts';
import { compare } from './report.ts';
import { workload as vehicles } from './vehicles.ts';
import { workload as watches } from './watches.ts';

type Workload = (home: string, scale: 1 | 10) => Promise<Fixture & { size: string }>;

export const WORKLOADS: Record<string, Workload> = {
  'check-travel-bookings': trips,
  'check-orders': orders,
  'check-cfps': cfps,
  'check-watchlist': watchlist,
  backup,
  'tessie-brief': vehicles,
  'watch-prs': watches,
};

async function prepare(work: string, skill: string, workload: Workload, scale: 1 | 10) {
  const home = bareHome(join(work, `${skill}-${scale}`));
  const fixture = await workload(home, scale);
  appendFileSync(homePaths(home).config, `${fixture.config}\n`);
  const resetState = keepState(home);
  const reset = () => {
    resetState();
    for (const folder of [homePaths(home).backup, homePaths(home).copies])
      rmSync(folder, { recursive: true, force: true });
  };
  return { ...fixture, trial: command(home, `run ${skill}`, 1, reset) };
}

async function benchSkill(work: string, skill: string, workload: Workload): Promise<void> {
  const [usual, large] = [await prepare(work, skill, workload, 1), await prepare(work, skill, workload, 10)];
  const time = await timeAll(3, { usual: usual.trial, large: large.trial });
  compare(
    `${skill}, ${large.size}`,
    [time.large, time.usual],
    'ms',
    usual.size,
    skill === 'watch-prs' ? '≤ 20' : '≤ 10',
  );
  if (skill === 'tessie-brief') {
    const memory: [number, number] = [await peakMemory(large.trial.args), await peakMemory(usual.trial.args)];
    compare(`${skill}, ${large.size}, memory`, memory, 'MiB', usual.size, '≤ 1.15');
  }
  for (const { close } of [usual, large]) close?.();
}

async function benchHousekeeping(work: string, vocabulary: number): Promise<void> {
  const home = bareHome(join(work, `logs-${vocabulary}`));
  const night = (entries: number) =>
    command(home, 'run nightly-housekeeping', 1, dailyLogs(home, entries, vocabulary));
  const { few, many } = await timeAll(3, { few: night(2000), many: night(20_000) });
  compare(
    `nightly-housekeeping, 20000 entries of ${vocabulary} words`,
    [many, few],
    'ms',
    '2000 entries',
    '≤ 15',
  );
}

export async function benchSkills(work: string): Promise<void> {
  for (const vocabulary of [5000, 100]) await benchHousekeeping(work, vocabulary);
  for (const [skill, workload] of Object.entries(WORKLOADS)) await benchSkill(work, skill, workload);
}
