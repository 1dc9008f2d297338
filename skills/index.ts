// The built-in skills, one line each.
export { backup } from './backup/manifest.ts';
export { checkCalendar } from './check-calendar/manifest.ts';
export { checkCfps } from './check-cfps/manifest.ts';
export { checkOrders } from './check-orders/manifest.ts';
export { checkTravelBookings } from './check-travel-bookings/manifest.ts';
export { checkWatchlist } from './check-watchlist/manifest.ts';
export { deliver } from './deliver/manifest.ts';
export { heartbeat } from './heartbeat/manifest.ts';
export { morningBrief } from './morning-brief/manifest.ts';
export { nightlyHousekeeping } from './nightly-housekeeping/manifest.ts';
export { pet } from './pet/manifest.ts';
export { remindersSkill } from './reminders/manifest.ts';
export { reviewQueue } from './review-queue/manifest.ts';
export { tessieBrief } from './tessie-brief/manifest.ts';
export { tzSync } from './tz-sync/manifest.ts';
export { watchPrs } from './watch-prs/manifest.ts';
