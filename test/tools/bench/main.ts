// Prints each speed target beside what this machine measures. Run it with `npm run bench`.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { iso, SECOND } from '../../../rules/time.ts';
import { table } from '../../../rules/wording.ts';
import { daysFrom } from '../../../skills/_kit/calendar/event.ts';
import { idleMemoryWithChat } from './chat.ts';
import { timeDashboard } from './dashboard.ts';
import { addHistory, command, DAYBELL, keepState, usualHome, ZONE } from './homes.ts';
import { benchInterfaces } from './interfaces.ts';
import { makeCalendar } from './make-calendar.ts';
import { idleMemory, mebibytesIn, node, peakMemory, timeAll } from './measure.ts';
import { addOwnSkills } from './own-skills.ts';
import { compare, report, rows } from './report.ts';
import { benchSkills } from './skills.ts';

const work = mkdtempSync(join(tmpdir(), 'daybell-bench-'));

async function benchTicks(): Promise<void> {
  const [fresh, old] = ['fresh', 'old'].map((name) => usualHome(join(work, name))) as [string, string];
  await addHistory(old);
  const extended = addOwnSkills(usualHome(join(work, 'extended')), 10);
  for (const home of [fresh, old, extended]) await node(command(home, 'tick', 0).args);
  const [resetFresh, resetOld] = [fresh, old].map(keepState);
  const time = await timeAll(21, {
    node: { args: ['-e', ''] },
    status: command(fresh, 'status', 1, resetFresh),
    idle: command(fresh, 'tick'),
    beat: command(fresh, 'tick', 15),
    extendedIdle: command(extended, 'tick'),
    oldIdle: command(old, 'tick', 1, resetOld),
    oldBeat: command(old, 'tick', 15),
  });
  compare('status', [time.status, time.node], 'ms', 'Node', '≤ 2.5');
  compare('tick, nothing due', [time.idle, time.node], 'ms', 'Node', '≤ 2.5');
  compare('tick, nothing due, 10 own skills and 10 commands', [time.extendedIdle, time.node], 'ms', 'Node');
  compare('tick, quiet heartbeat', [time.beat, time.node], 'ms', 'Node', '≤ 8');
  compare('tick, nothing due, three years on', [time.oldIdle, time.idle], 'ms', 'new home', '≤ 1.2');
  compare('tick, quiet heartbeat, three years on', [time.oldBeat, time.beat], 'ms', 'new home', '≤ 1.2');

  // Long enough for a minute to turn, and for that pass to end.
  const [daemon = 0, idle = 0] = await idleMemory(
    [command(fresh, 'start', 29.95).args, ['-e', 'setInterval(() => {}, 1e6)']],
    8 * SECOND,
  );
  compare('idle daemon, memory', [daemon, idle], 'MiB', 'Node', '≤ 1.6');
  const withChat = await idleMemoryWithChat(DAYBELL, fresh, 8 * SECOND);
  compare('idle daemon with chat, memory', [withChat.daemon, withChat.node], 'MiB', 'Node');

  resetFresh?.();
  const [few, many] = await timeDashboard([fresh, old]);
  if (few && many)
    compare('dashboard, three years on', [many.overview, few.overview], 'ms', 'new home', '≤ 1.5');
}

async function benchAgenda(size: number, rounds: number, target: number): Promise<void> {
  const file = join(work, `${size}.ics`);
  writeFileSync(file, makeCalendar(size, Date.now() % 1e6));
  const { date, instants } = daysFrom('2027-01-29', ZONE);
  const own = { args: [DAYBELL, 'agenda', file, '--day', date, '--zone', ZONE, '--json', '--home', work] };
  const peer = { args: ['test/tools/bench/peer-agenda.js', file, iso(instants.from), iso(instants.to)] };
  const time = await timeAll(rounds, { own, peer });
  compare(`agenda, ${size} events, speed`, [time.peer, time.own], 'ms', 'node-ical', `≥ ${target}`);
  if (size >= 20_000)
    compare(
      `agenda, ${size} events, memory`,
      [await peakMemory(own.args), await peakMemory(peer.args)],
      'MiB',
      'node-ical',
      '≤ 0.5',
    );
}

function benchSize(): void {
  const [, ...packages] = execFileSync('npm', ['ls', '--omit=dev', '--all', '--parseable'], {
    encoding: 'utf8',
  })
    .trim()
    .split('\n');
  report(
    'installed size',
    mebibytesIn(['dist', 'docs', ...packages]),
    'MiB',
    'dist, docs and dependencies',
    '≤ 60',
  );
}

const PARTS: Record<string, () => Promise<void> | void> = {
  ticks: benchTicks,
  agenda: () => benchAgenda(2000, 5, 4).then(() => benchAgenda(20_000, 3, 8)),
  skills: () => benchSkills(work),
  interfaces: async () => console.log(`${table(await benchInterfaces(work))}\n`),
  size: benchSize,
};

try {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
  console.error(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. All parts take about ten minutes.`,
  );
  for (const name of chosen) {
    if (!PARTS[name]) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
    await PARTS[name]();
  }
  if (rows.length > 1) console.log(table(rows));
} finally {
  rmSync(work, { recursive: true, force: true });
}
