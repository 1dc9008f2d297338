// A CalDAV account, read-only: its calendars, and those of them that hold to-dos.
import { messageOf } from '../../../rules/errors.ts';
import { DAY } from '../../../rules/time.ts';
import { quote } from '../../../rules/wording.ts';
import type { CaldavOptions } from '../../../state/config/services.ts';
import type { Secrets } from '../../../state/secrets.ts';
import { type Account, type Collection, choose, readEach } from '../account.ts';
import { inDayOrder, type Span } from '../calendar/event.ts';
import { readIcs } from '../calendar/ics.ts';
import type { EventQuery } from '../calendar/request.ts';
import { requireSecret } from '../service-error.ts';
import { Connection } from './connection.ts';
import { discover } from './discovery.ts';
import { type CalendarObject, type Component, fetchObjects } from './objects.ts';
import { tasksIn } from './todos.ts';

/** An object that cannot be read is reported, and the others are still read. */
function eventsIn(objects: readonly CalendarObject[], { day, owner, withTravel }: EventQuery) {
  const found = objects.map(({ file, read }) => {
    try {
      return readIcs(read(), day, { owner, withTravel, isRemote: true });
    } catch (error) {
      return { events: [], faults: [{ text: `the item ${quote(file)} was skipped: ${messageOf(error)}.` }] };
    }
  });
  return {
    items: found.flatMap(({ events }) => events).sort(inDayOrder),
    // The owner has no file in which to look up a line.
    faults: found.flatMap(({ faults }) =>
      faults.map((one) => ({ ...one, text: one.text.replace(/^line \d+: /, '') })),
    ),
  };
}

export function openCaldav(options: CaldavOptions, secrets: Secrets): Account {
  async function readAll<Item>(
    component: Component,
    parse: (objects: CalendarObject[], name: string) => Omit<Collection<Item>, 'name'>,
    span?: Span,
  ): Promise<Collection<Item>[]> {
    const connection = new Connection(options, requireSecret(secrets, options.secret));
    const { chosen, unknown } = choose(await discover(connection), options.calendars, '`calendars`');
    const found = await readEach(
      chosen.filter(({ components }) => components.length === 0 || components.includes(component)),
      async ({ name, url }) => parse(await fetchObjects(connection, url, component, span), name),
    );
    // When every calendar fails, the owner is told once, of the account.
    if (found[0] && found.every(({ error }) => error)) throw found[0].error;
    return [...found, ...unknown];
  }

  return {
    calendars(query) {
      const { instants, walls } = query.day;
      const login = options.username.toLowerCase();
      const owner = /^\S+@\S+$/.test(login) ? [...query.owner, login] : query.owner;
      // The server places all-day events, and times in no zone, by a zone of its own choosing.
      const span = {
        from: Math.min(instants.from, walls.from) - DAY,
        to: Math.max(instants.to, walls.to) + DAY,
      };
      return readAll('VEVENT', (objects) => eventsIn(objects, { ...query, owner }), span);
    },
    taskLists: (zone) => readAll('VTODO', (objects, name) => ({ items: tasksIn(objects, name, zone) })),
  };
}
