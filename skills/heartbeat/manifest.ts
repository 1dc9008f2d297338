import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { section, wholeNumber } from '../../state/config/fields.ts';
import { wholeFile } from '../../state/contract.ts';
import { health } from '../../state/files/health.ts';
import { STATE_FILES } from '../../state/files/index.ts';
import { settleReplies } from '../../state/files/session-state.ts';
import { defineSkill, WHATEVER_IS_DUE } from '../_kit/skill.ts';

export const heartbeat = defineSkill({
  name: 'heartbeat',
  schedule: { everyMinutes: 15 },
  chain: ['tz-sync', WHATEVER_IS_DUE, 'check-calendar'],
  timeLimit: MINUTE,
  options: section({
    disk_warn_percent: z._default(wholeNumber(0, 101), 80),
    disk_critical_percent: z._default(wholeNumber(0, 101), 95),
    log_limit_mib: z._default(wholeNumber(1, 1_000_000), 50),
  }),
  // Reading a file is what finds and repairs damage to it.
  reads: STATE_FILES,
  writes: [wholeFile(health), settleReplies],
});
