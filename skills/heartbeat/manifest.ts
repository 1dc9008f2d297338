import * as z from 'zod/mini';
import { section, wholeNumber } from '../../state/config/fields.ts';
import { wholeFile } from '../../state/contract.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { health } from '../../state/files/health.ts';
import { settleReplies } from '../../state/files/session-state.ts';
import type { StateFile } from '../../state/state-file.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill, WHATEVER_IS_DUE } from '../_kit/manifest.ts';

export const heartbeat = defineSkill({
  name: 'heartbeat',
  order: 10,
  schedule: { everyMinutes: 15 },
  chain: ['tz-sync', WHATEVER_IS_DUE, 'check-calendar'],
  options: section({
    disk_warn_percent: z._default(wholeNumber(0, 101), 80),
    disk_critical_percent: z._default(wholeNumber(0, 101), 95),
    log_limit_mib: z._default(wholeNumber(1, 1_000_000), 50),
  }),
  // Reading a file is what finds and repairs damage to it.
  readsEveryFile: true,
  reads: [] as StateFile[],
  writes: [wholeFile(health), settleReplies],
  run: () => import('./run.ts'),
  commands: { dismiss: () => import('./commands.ts') },
  ownerWrites: [wholeFile(dismissals)],
});

export type Commanding = CommandContext<typeof heartbeat>;
