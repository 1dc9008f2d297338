// A service that holds both calendars and task lists, such as Google or a CalDAV server.
import { quote } from '../../rules/wording.ts';
import { fold } from '../../rules/words.ts';
import type { CalendarEvent } from './calendar/event.ts';
import type { EventQuery } from './calendar/request.ts';
import { ServiceError } from './service-error.ts';
import type { EntryFault } from './sources.ts';
import type { TaskLine } from './tasks/line.ts';

/** One calendar or task list. */
export interface Collection<Item> {
  name: string;
  items: Item[];
  /** What could not be read in it, each as a sentence that starts in lower case. */
  faults?: EntryFault[];
  /** Why none of it could be read, when the account's others could. */
  error?: unknown;
}

/** Each method throws a ServiceError when the whole account cannot be read. */
export interface Account {
  calendars(query: EventQuery): Promise<Collection<CalendarEvent>[]>;
  /** Gives the open tasks, and any finished ones that come cheaply. `zone` dates a task that is due at an instant. */
  taskLists(zone: string): Promise<Collection<TaskLine>[]>;
}

export interface Choice {
  name: string;
  /** Whatever else the configuration may call it, such as its id. */
  aliases?: (string | undefined)[];
  /** It is read only when the configuration names it. */
  isHidden?: boolean;
}

/** `setting` is where `wanted` was written. Each name that matches nothing comes back as a failure. */
export function choose<Entry extends Choice>(
  entries: readonly Entry[],
  wanted: readonly string[] | undefined,
  setting: string,
): { chosen: Entry[]; unknown: Collection<never>[] } {
  if (!wanted) return { chosen: entries.filter(({ isHidden }) => !isHidden), unknown: [] };
  const matching = (typed: string) =>
    entries.filter(({ name, aliases = [] }) =>
      [name, ...aliases].some((one) => one && fold(one) === fold(typed)),
    );
  const choices = entries.map(({ name }) => quote(name)).join(', ') || 'none';
  const remedy = `Correct ${setting}: the account has ${choices}`;
  const error = new ServiceError(`nothing has that name. ${remedy}`, 'refused');
  return {
    chosen: [...new Set(wanted.flatMap(matching))],
    unknown: wanted.flatMap((name) => (matching(name).length > 0 ? [] : { name, items: [], error })),
  };
}

export type ReadCollection<Entry, Item> = (entry: Entry) => Promise<Omit<Collection<Item>, 'name'>>;

/** Reads them side by side, and one that fails costs no other. */
export function readEach<Entry extends Choice, Item>(
  entries: readonly Entry[],
  read: ReadCollection<Entry, Item>,
): Promise<Collection<Item>[]> {
  const failure = (error: unknown) => ({ items: [], error });
  return Promise.all(
    entries.map(async (entry) => ({ name: entry.name, ...(await read(entry).catch(failure)) })),
  );
}
