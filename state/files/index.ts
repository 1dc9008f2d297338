import type { StateFile } from '../state-file.ts';
import { approvals } from './approvals.ts';
import { backupState } from './backup-state.ts';
import { briefPending } from './brief-pending.ts';
import { calendarState } from './calendar-state.ts';
import { cfpState } from './cfp-state.ts';
import { configState } from './config-state.ts';
import { dismissals } from './dismissals.ts';
import { health } from './health.ts';
import { inbox } from './inbox.ts';
import { memory } from './memory.ts';
import { orders } from './orders.ts';
import { outbox } from './outbox.ts';
import { ownSkills } from './own-skills.ts';
import { reminders } from './reminders.ts';
import { removals } from './removals.ts';
import { runs } from './runs.ts';
import { sessionState } from './session-state.ts';
import { taskTz } from './task-tz.ts';
import { travelBookings } from './travel-bookings.ts';
import { watches } from './watches.ts';
import { watchlist } from './watchlist.ts';

export const STATE_FILES: readonly StateFile[] = [
  taskTz,
  briefPending,
  calendarState,
  travelBookings,
  orders,
  cfpState,
  watchlist,
  watches,
  memory,
  approvals,
  reminders,
  sessionState,
  backupState,
  outbox,
  inbox,
  runs,
  health,
  dismissals,
  removals,
  configState,
  ownSkills,
];
