import { type Skill, skill } from './_kit/skill.ts';
import { backup } from './backup/manifest.ts';
import { checkCalendar } from './check-calendar/manifest.ts';
import { checkCfps } from './check-cfps/manifest.ts';
import { checkOrders } from './check-orders/manifest.ts';
import { checkTravelBookings } from './check-travel-bookings/manifest.ts';
import { checkWatchlist } from './check-watchlist/manifest.ts';
import { deliver } from './deliver/manifest.ts';
import { heartbeat } from './heartbeat/manifest.ts';
import { morningBrief } from './morning-brief/manifest.ts';
import { nightlyHousekeeping } from './nightly-housekeeping/manifest.ts';
import { pet } from './pet/manifest.ts';
import { remindersSkill } from './reminders/manifest.ts';
import { tessieBrief } from './tessie-brief/manifest.ts';
import { tzSync } from './tz-sync/manifest.ts';
import { watchPrs } from './watch-prs/manifest.ts';

export const SKILLS: readonly Skill[] = [
  skill(heartbeat, () => import('./heartbeat/run.ts')),
  skill(tzSync, () => import('./tz-sync/run.ts')),
  skill(checkCalendar, () => import('./check-calendar/run.ts')),
  skill(nightlyHousekeeping, () => import('./nightly-housekeeping/run.ts')),
  skill(checkTravelBookings, () => import('./check-travel-bookings/run.ts')),
  skill(checkOrders, () => import('./check-orders/run.ts')),
  skill(checkCfps, () => import('./check-cfps/run.ts')),
  skill(checkWatchlist, () => import('./check-watchlist/run.ts')),
  skill(backup, () => import('./backup/run.ts')),
  skill(tessieBrief, () => import('./tessie-brief/run.ts')),
  skill(morningBrief, () => import('./morning-brief/run.ts')),
  skill(watchPrs, () => import('./watch-prs/run.ts')),
  skill(remindersSkill, () => import('./reminders/run.ts')),
  skill(pet, () => import('./pet/run.ts')),
  skill(deliver, () => import('./deliver/run.ts')),
];
