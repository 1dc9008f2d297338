// The command line's vocabulary. Each operation is loaded only when it is asked for.

import { APPROVALS_COMMANDS } from './approvals-commands.ts';
import { CHAT_COMMANDS } from './chat-commands.ts';
import type { CommandSpec } from './command-spec.ts';
import { DAILY_COMMANDS } from './daily-commands.ts';
import { DASHBOARD_COMMANDS } from './dashboard-commands.ts';
import { HOUSEHOLD_COMMANDS } from './household-commands.ts';
import { MEMORY_COMMANDS } from './memory-commands.ts';
import { CFP_COMMANDS } from './night/cfp.ts';
import { ORDERS_COMMANDS } from './night/orders.ts';
import { TRIPS_COMMANDS } from './night/trips.ts';
import { WATCHLIST_COMMANDS } from './night/watchlist.ts';
import { PET_COMMANDS } from './pet-commands.ts';
import { REMINDER_COMMANDS } from './reminders-commands.ts';
import { SET_UP_COMMANDS } from './set-up-commands.ts';
import { SKILL_COMMANDS } from './skill-commands.ts';
import { WATCH_COMMANDS } from './watch-commands.ts';

export const COMMANDS: readonly CommandSpec[] = [
  ...DAILY_COMMANDS,
  ...TRIPS_COMMANDS,
  ...ORDERS_COMMANDS,
  ...CFP_COMMANDS,
  ...WATCHLIST_COMMANDS,
  ...WATCH_COMMANDS,
  ...MEMORY_COMMANDS,
  ...APPROVALS_COMMANDS,
  ...REMINDER_COMMANDS,
  ...HOUSEHOLD_COMMANDS,
  ...CHAT_COMMANDS,
  ...DASHBOARD_COMMANDS,
  ...SKILL_COMMANDS,
  ...PET_COMMANDS,
  ...SET_UP_COMMANDS,
];

export const GROUPS: Record<string, string> = {
  task: 'add, finish and list tasks',
  tz: 'pin the time zone, report a position, or follow travel',
  outbox: 'list and retry messages that have not been delivered',
  trips: 'list, snooze and resolve trips with gaps in their bookings',
  orders: 'list, acknowledge and snooze orders found in your mail',
  cfp: 'list and decide on calls for papers',
  watchlist: 'follow shows and feeds',
  watch: 'watch a pull request until its required checks pass',
  memory: 'list, add, confirm, correct and forget what Daybell remembers',
  approvals: 'answer requests, and list and revoke grants',
  reminders: 'list and cancel reminders',
  tiers: 'see who was refused what, and set who may call what',
  skill: 'list skills, and write one of your own',
  pet: 'look after your pet',
  connect: 'give Daybell read access to an account',
  secret: 'keep tokens, passwords and secret URLs',
  service: 'keep Daybell running with systemd, launchd or cron',
};
