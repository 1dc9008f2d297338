import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, dateOfWall } from '../../../../rules/time.ts';
import { homePaths } from '../../../../state/home.ts';
import type { Fixture } from '../../stand-ins/fixture.ts';
import { MORNING } from '../homes.ts';

export async function workload(home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  const archive = join(homePaths(home).memory, 'archive');
  mkdirSync(archive, { recursive: true });
  const days = 365 * scale;
  for (let back = 1; back <= days; back++) {
    writeFileSync(
      join(archive, `${dateOfWall(MORNING - back * DAY)}.md`),
      `- 09:00 A note from ${back} days ago\n`.repeat(20),
    );
  }
  return { config: 'backup:', size: `${days} days of logs` };
}
