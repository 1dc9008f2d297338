// Reads the accounts' calendars or task lists, and lets the last good copy of each stand in when it fails.
import * as z from 'zod/mini';
import { addDays, DAY } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import type { Settings } from '../../state/config/settings.ts';
import { seenEvent } from '../../state/files/calendar-state.ts';
import { readBytes } from '../../state/read-file.ts';
import type { Secrets } from '../../state/secrets.ts';
import type { Account, Collection } from './account.ts';
import { daysFrom, type Span, touches } from './calendar/event.ts';
import type { CalendarRequest, SourceDay } from './calendar/request.ts';
import { copyPath, saveCopy } from './copies.ts';
import { partProblems, type Reader, serviceProblem } from './sources.ts';
import type { Task } from './tasks/lists.ts';

// A copy has to hold more than was asked for, or it could not stand in tomorrow.
const DAYS_COPIED = 9;
// A copy of tasks is good for any day.
const NO_SPAN = { from: 0, to: 0 };

const copiedEvent = z.extend(z.omit(seenEvent, { source: true, reminded: true }), {
  busy: z.boolean(),
  tentative: z.boolean(),
  declined: z.boolean(),
});

const maybeText = z.optional(z.string());
const copiedTask = z.object({
  title: z.string(),
  done: z.boolean(),
  doneOn: maybeText,
  priority: maybeText,
  due: maybeText,
  fault: maybeText,
});

interface Reading<Item> {
  kind: 'events' | 'tasks';
  item: z.ZodMiniType<Item>;
  fetch(account: Account): Promise<Collection<Item>[]>;
  /** The instants that are fetched, and those that a copy must cover. */
  span: Span;
  needed: Span;
}

/** A service's code is loaded only if it is configured. */
function accountsOf({ google, caldav = [] }: Settings, secrets: Secrets) {
  const accounts = caldav.map((options, index) => ({
    name: options.name ?? (caldav.length > 1 ? `CalDAV ${index + 1}` : 'CalDAV'),
    options,
    open: async () => (await import('./caldav/account.ts')).openCaldav(options, secrets),
  }));
  if (!google) return accounts;
  const open = async () => (await import('./google/account.ts')).openGoogle(google, secrets);
  return [{ name: 'Google', options: google, open }, ...accounts];
}

function readCopies<Item>(path: string, { item, needed }: Reading<Item>) {
  const copy = z.object({
    name: z.string(),
    at: z.number(),
    from: z.number(),
    to: z.number(),
    items: z.array(item),
  });
  try {
    const copies = z.array(copy).parse(JSON.parse(String(readBytes(path))));
    return copies.filter(({ from, to }) => from <= needed.from && to >= needed.to);
  } catch {
    return [];
  }
}

function readAccounts<Item>(request: Reader, reading: Reading<Item>) {
  const reads = accountsOf(request.settings, request.secrets).map(
    async ({ name: account, options, open }) => {
      const path = `${copyPath(request.home, `${reading.kind} ${JSON.stringify(options)}`)}.json`;
      const sourceOf = (name: string) => `${account}/${oneLine(name)}`;
      const named = ({ name, items }: Collection<Item>) => ({ source: sourceOf(name), items });

      const fetched = await open()
        .then(reading.fetch)
        .catch((error: unknown) => ({ error }));
      const copies =
        'error' in fetched || fetched.some(({ error }) => error) ? readCopies(path, reading) : [];
      if ('error' in fetched) {
        // The account is one problem, however many calendars it has.
        const oldest = copies.length > 0 ? Math.min(...copies.map(({ at }) => at)) : undefined;
        const problems = [serviceProblem(account, fetched.error, request, oldest)];
        return { account, found: copies.map(named), problems };
      }

      const copyOf = (name: string) => copies.find((copy) => copy.name === name);
      const problems = fetched.flatMap(({ name, faults = [], error }) =>
        error
          ? serviceProblem(sourceOf(name), error, request, copyOf(name)?.at)
          : partProblems(sourceOf(name), faults),
      );
      const current = fetched.flatMap(({ name, items, error }) =>
        error ? (copyOf(name) ?? []) : { name, at: request.now, ...reading.span, items },
      );
      if (!request.dryRun) await saveCopy(path, [{ path, content: JSON.stringify(current) }]);
      return { account, found: current.map(named), problems };
    },
  );
  return Promise.all(reads);
}

export async function readAccountCalendars(request: CalendarRequest): Promise<SourceDay[]> {
  const { day, uids } = request;
  const isShort = day.walls.to - day.walls.from < (DAYS_COPIED - 1) * DAY;
  const days = isShort ? daysFrom(addDays(day.date, -1), day.zone, DAYS_COPIED) : day;
  // Only an ordinary reading is fit to be the copy.
  const dryRun = request.dryRun || !isShort || uids !== undefined;
  const fetch = (account: Account) => account.calendars({ ...request, day: days });
  const accounts = await readAccounts(
    { ...request, dryRun },
    { kind: 'events', item: copiedEvent, fetch, span: days.instants, needed: day.instants },
  );
  return accounts.flatMap(({ account, found, problems }) => [
    ...found.map(({ source, items }) => ({
      source,
      events: items.filter((one) => touches(day, one)),
      problems: [],
    })),
    ...(problems.length > 0 ? [{ source: account, events: [], problems }] : []),
  ]);
}

export async function readAccountTasks(request: Reader, zone: string) {
  const fetch = (account: Account) => account.taskLists(zone);
  const reading = { kind: 'tasks', item: copiedTask, fetch, span: NO_SPAN, needed: NO_SPAN } as const;
  return (await readAccounts(request, reading)).map(({ found, problems }) => {
    const tasks = found.flatMap(({ source, items }) =>
      items.map((task): Task => ({ ...task, title: oneLine(task.title), list: source })),
    );
    const faults = tasks.flatMap(({ list, title, fault }) =>
      fault ? partProblems(list, [{ text: `"${title}": ${fault}` }]) : [],
    );
    return { tasks, problems: [...problems, ...faults] };
  });
}
