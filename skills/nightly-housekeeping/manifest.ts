import { MINUTE } from '../../rules/time.ts';
import { approvals, approvalsByOwner, askApproval } from '../../state/files/approvals.ts';
import { addPending } from '../../state/files/brief-pending.ts';
import { memoryByOwner, offerFacts } from '../../state/files/memory.ts';
import { manageDeliveries } from '../../state/files/outbox.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import type { Context } from '../_kit/skill.ts';
import { blankMemoryReplies } from './unsent-replies.ts';

export const nightlyHousekeeping = defineSkill({
  name: 'nightly-housekeeping',
  order: 40,
  schedule: { at: '23:00' },
  timeLimit: 5 * MINUTE,
  writes: [addPending, offerFacts, askApproval],
  run: () => import('./run.ts'),
  commands: {
    task: () => import('./commands/task.ts'),
    note: () => import('./commands/note.ts'),
    memory: () => import('./commands/memory.ts'),
    approvals: () => import('./commands/approvals.ts'),
  },
  ownerWrites: [memoryByOwner, blankMemoryReplies, approvalsByOwner, manageDeliveries],
  hooks: { status: () => import('./status.ts'), dashboard: () => import('./panel.ts') },
  panel: { title: 'Approvals', file: approvals },
});

export type Housekeeping = Context<typeof nightlyHousekeeping>;
export type Commanding = CommandContext<typeof nightlyHousekeeping>;
