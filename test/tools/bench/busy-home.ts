// A home with every skill in use: new at the usual size, or three years old at ten times that.

import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { runCommand } from '../../../scripts/commands/catalogue.ts';
import { inChildProcess } from '../../../scripts/runner/child-process.ts';
import { openSession } from '../../../scripts/runner/session.ts';
import { homePaths } from '../../../state/home.ts';
import { addHistory, command, DAYBELL, MORNING, usualHome } from './homes.ts';
import { node } from './measure.ts';
import { addOwnSkills } from './own-skills.ts';
import { WORKLOADS } from './skills.ts';

/** Resolves to what stops its loopback servers. */
export async function fillHome(home: string, scale: 1 | 10): Promise<() => void> {
  const { config, todo } = homePaths(usualHome(home, scale));
  const fixtures = await Promise.all(Object.values(WORKLOADS).map((workload) => workload(home, scale)));
  // The itinerary takes the place of the stay, and the disk is always a problem to dismiss.
  const usual = readFileSync(config, 'utf8')
    .replace(/^travel:.*\n/m, '')
    .replace('disk_warn_percent: 101', 'disk_warn_percent: 0');
  writeFileSync(config, [usual, ...fixtures.map((fixture) => fixture.config), ''].join('\n'));
  addOwnSkills(home, scale);
  if (scale > 1) await addHistory(home, scale);

  const session = await openSession({
    home,
    program: '',
    mode: 'write',
    startHost: inChildProcess([DAYBELL]),
    clock: () => MORNING,
  });
  for (let n = 0; n < 20 * scale; n++)
    await runCommand(session, 'memory add', { text: `Fact ${n}: prefers a window seat` });
  for (let n = 0; n < 5 * scale; n++) {
    await runCommand(session, 'memory propose', { text: `Guess ${n}: likes early flights` });
    await runCommand(session, 'remind', { text: `tomorrow 9am errand number ${n}` });
    appendFileSync(todo, `Send form ${n} by 15 March 2027\n`);
  }
  for (const words of ['pet', 'tick', 'run nightly-housekeeping']) await node(command(home, words, 0).args);
  return () => {
    for (const { close } of fixtures) close?.();
  };
}
