// Plays a few days through the real runner, with only the clock pretended.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatMoment, localDate, whenClocksReach } from '../../rules/local-time.ts';
import { addDays } from '../../rules/time.ts';
import { nightlyHousekeeping } from '../../skills/nightly-housekeeping/manifest.ts';
import type { Message } from '../../state/files/outbox.ts';
import type { Invocation } from '../cli/invocation.ts';
import { print } from '../cli/output.ts';
import { note } from '../operations/note.ts';
import { failuresIn } from '../operations/running.ts';
import { completeTask } from '../operations/tasks.ts';
import { inChildProcess } from '../runner/child-process.ts';
import { deliveredIn, tick } from '../runner/tick.ts';
import { openSession, type Session } from '../session.ts';
import type { Fixture } from '../stand-ins/fixture.ts';
import { stopSignal } from '../stop-signal.ts';
import { AWAY_ZONE, HOME_ZONE, writeSample } from './sample.ts';

type Scene = [
  day: number,
  time: string,
  zone: string,
  caption: string,
  act?: (session: Session) => Promise<unknown>,
];

const { name, chain = [], thenChain = [] } = nightlyHousekeeping;
const NIGHT = new Set([...chain, name, ...thenChain]);

const SCENES: Scene[] = [
  [0, '08:00', HOME_ZONE, 'The brief arrives on time.'],
  [
    0,
    '16:00',
    HOME_ZONE,
    'You finish two tasks and make the same note twice.',
    async (session) => {
      for (const task of ['invoice', 'slides']) await completeTask(session, { task });
      for (const text of ['I prefer an aisle seat on long flights', 'Prefer an aisle seat on long flights'])
        await note(session, { text });
    },
  ],
  [0, '23:00', HOME_ZONE, 'The night’s chain runs.'],
  [
    1,
    '08:00',
    HOME_ZONE,
    'The brief carries what the night queued. After it, the laptop is shut for the flight.',
  ],
  [
    2,
    '10:45',
    AWAY_ZONE,
    'You land. Daybell follows you, catches up on the night, and sends the brief it owes.',
  ],
  [2, '08:00', HOME_ZONE, 'It is brief time at home, but today has had its brief.'],
  [2, '23:00', AWAY_ZONE, 'Housekeeping runs on Berlin time.'],
  [3, '08:00', AWAY_ZONE, 'So does the brief.'],
];

export async function playDemo({ json, pretendNow = Date.now(), program }: Invocation): Promise<number> {
  const startHost = inChildProcess([program]);
  const signal = stopSignal();
  const date = (day: number) => addDays(localDate(pretendNow, HOME_ZONE), day);
  const home = mkdtempSync(join(tmpdir(), 'daybell-demo-'));
  const messages: Message[] = [];
  let fixtures: Fixture[] = [];
  try {
    fixtures = await writeSample(home, date);
    for (const [day, time, zone, caption, act] of SCENES) {
      if (signal.aborted) return 1;
      const now = whenClocksReach(date(day), time, zone);
      const session = await openSession({ home, mode: 'schedule', startHost, signal, clock: () => now });
      await act?.(session);
      const reports = await tick(session);
      const [failure] = failuresIn(reports);
      if (failure) throw new Error(failure);

      const delivered = deliveredIn(reports);
      messages.push(...delivered);
      const night = reports
        .filter(({ skill }) => NIGHT.has(skill))
        .map(({ skill, finished }) => `${skill}: ${finished?.summary.split('\n')[0]}`);
      const shown = [
        ...(night.length > 0 ? [night.join('\n')] : []),
        ...delivered.map(({ text }) => text),
      ].map((text) => `\n${text.replace(/^(?=.)/gm, '    ')}\n`);
      if (!json) print(`── ${formatMoment(now, zone)}, ${zone}. ${caption}\n${shown.join('')}`);
    }
    print(
      json
        ? JSON.stringify(messages)
        : 'That was sample data in a temporary home, now removed. `daybell start` uses yours.',
    );
    return 0;
  } finally {
    for (const { close } of fixtures) close?.();
    rmSync(home, { recursive: true, force: true });
  }
}
