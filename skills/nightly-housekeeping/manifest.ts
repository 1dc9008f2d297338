import { MINUTE } from '../../rules/time.ts';
import { askApproval } from '../../state/files/approvals.ts';
import { addPending } from '../../state/files/brief-pending.ts';
import { offerFacts } from '../../state/files/memory.ts';
import { defineSkill } from '../_kit/skill.ts';

export const nightlyHousekeeping = defineSkill({
  name: 'nightly-housekeeping',
  schedule: { at: '23:00' },
  chain: ['check-travel-bookings', 'check-orders', 'check-cfps'],
  thenChain: ['check-watchlist', 'backup'],
  timeLimit: 5 * MINUTE,
  reads: [],
  writes: [addPending, offerFacts, askApproval],
});
