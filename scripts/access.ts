// The parties to the state contract that are not skills.
import { wholeFile } from '../state/contract.ts';
import { approvalsByOwner } from '../state/files/approvals.ts';
import { removePending } from '../state/files/brief-pending.ts';
import { cfpStateByOwner } from '../state/files/cfp-state.ts';
import { configState } from '../state/files/config-state.ts';
import { dismissals } from '../state/files/dismissals.ts';
import { health } from '../state/files/health.ts';
import { inbox } from '../state/files/inbox.ts';
import { STATE_FILES } from '../state/files/index.ts';
import { memoryByOwner } from '../state/files/memory.ts';
import { ordersByOwner } from '../state/files/orders.ts';
import { addMessages, manageDeliveries } from '../state/files/outbox.ts';
import { ownSkills } from '../state/files/own-skills.ts';
import { remindersByOwner } from '../state/files/reminders.ts';
import { removals } from '../state/files/removals.ts';
import { runs } from '../state/files/runs.ts';
import { setPlace, taskTz } from '../state/files/task-tz.ts';
import { travelBookingsByOwner } from '../state/files/travel-bookings.ts';
import { watchesByOwner } from '../state/files/watches.ts';
import { watchlistByOwner } from '../state/files/watchlist.ts';

export const RUNNER = {
  actor: 'runner',
  reads: [taskTz],
  writes: [wholeFile(runs), wholeFile(configState), wholeFile(ownSkills), addMessages],
} as const;

export const OWNER = {
  actor: 'owner',
  reads: [runs, inbox, health],
  writes: [
    setPlace,
    manageDeliveries,
    removePending,
    wholeFile(dismissals),
    travelBookingsByOwner,
    ordersByOwner,
    cfpStateByOwner,
    watchlistByOwner,
    watchesByOwner,
    memoryByOwner,
    approvalsByOwner,
    remindersByOwner,
    wholeFile(removals),
  ],
} as const;

export const RESTORER = {
  actor: 'restore',
  reads: [],
  writes: STATE_FILES.filter(({ backup }) => backup !== 'never').map(wholeFile),
} as const;
