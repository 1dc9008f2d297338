// Plays a few days through the real runner, with only the clock pretended.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatMoment, localDate, whenClocksReach } from '../../rules/local-time.ts';
import { addDays } from '../../rules/time.ts';
import type { Message } from '../../state/files/outbox.ts';
import { runCommand } from '../commands/catalogue.ts';
import type { Invocation } from '../commands/invocation.ts';
import { stopSignal } from '../commands/stop-signal.ts';
import { inChildProcess } from '../runner/child-process.ts';
import { findSkill } from '../runner/manifests.ts';
import { print } from '../runner/output.ts';
import { failuresIn } from '../runner/reports.ts';
import { openSession, type Session, type SessionOptions } from '../runner/session.ts';
import { deliveredIn, tick } from '../runner/tick.ts';
import { AWAY_ZONE, HOME_ZONE, writeSample } from './sample.ts';
import { addSkillSamples } from './stage.ts';

type Scene = [
  day: number,
  time: string,
  zone: string,
  caption: string,
  act?: (session: Session) => Promise<unknown>,
];

const NIGHT = 'nightly-housekeeping';

const SCENES: Scene[] = [
  [0, '08:00', HOME_ZONE, 'The brief arrives on time.'],
  [
    0,
    '16:00',
    HOME_ZONE,
    'You finish two tasks and make the same note twice.',
    async (session) => {
      for (const task of ['invoice', 'slides']) await runCommand(session, 'task done', { task });
      for (const text of [
        'I prefer an aisle seat on long flights',
        'I prefer an aisle seat on long flights.',
      ])
        await runCommand(session, 'note', { text });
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
  const open = (now: number, mode: SessionOptions['mode']) =>
    openSession({ home, program, mode, startHost, signal, clock: () => now });
  try {
    writeSample(home, date);
    await addSkillSamples(await open(pretendNow, 'write'), date);
    for (const [day, time, zone, caption, act] of SCENES) {
      if (signal.aborted) return 1;
      const now = whenClocksReach(date(day), time, zone);
      const session = await open(now, 'schedule');
      await act?.(session);
      const reports = await tick(session);
      const [failure] = failuresIn(reports);
      if (failure) throw new Error(failure);

      const delivered = deliveredIn(reports);
      messages.push(...delivered);
      const { chain = [], thenChain = [] } = findSkill(session, NIGHT);
      const nightly = [...chain, NIGHT, ...thenChain];
      const night = reports
        .filter(({ skill }) => nightly.includes(skill))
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
    rmSync(home, { recursive: true, force: true });
  }
}
