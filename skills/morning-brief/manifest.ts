import { MINUTE } from '../../rules/time.ts';
import { approvals } from '../../state/files/approvals.ts';
import { removePending } from '../../state/files/brief-pending.ts';
import { memory } from '../../state/files/memory.ts';
import { outbox } from '../../state/files/outbox.ts';
import { runs } from '../../state/files/runs.ts';
import { defineSkill } from '../_kit/manifest.ts';

export const morningBrief = defineSkill({
  name: 'morning-brief',
  order: 110,
  schedule: { at: '08:00', owedUntil: '18:00' },
  chain: ['check-calendar'],
  after: ['nightly-housekeeping'],
  timeLimit: 3 * MINUTE,
  reads: [runs, approvals, memory, outbox],
  writes: [removePending],
  run: () => import('./run.ts'),
});
