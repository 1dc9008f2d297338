// Google Calendar and Google Tasks, read-only.

import type { GoogleOptions } from '../../../state/config/services.ts';
import type { Secrets } from '../../../state/secrets.ts';
import type { Account } from '../account.ts';
import { readCalendars } from './calendars.ts';
import { openPages } from './pages.ts';
import { readTaskLists } from './tasks.ts';

export function openGoogle(options: GoogleOptions, secrets: Secrets): Account {
  const readAll = openPages(options, secrets);
  return {
    calendars: (query) => readCalendars(readAll, options.calendars, query),
    taskLists: () => readTaskLists(readAll, options.task_lists),
  };
}
