// A CalDAV account, read-only: its calendars, and those of them that hold to-dos.

import { DAY } from '../../../rules/time.ts';
import { quote } from '../../../rules/wording.ts';
import { fold } from '../../../rules/words.ts';
import type { CaldavOptions } from '../../../state/config/services.ts';
import type { OpenAccount } from '../account.ts';
import type { Span } from '../calendar/event.ts';
import { requireSecret, ServiceError } from '../service-error.ts';
import { Connection } from './connection.ts';
import { type Collection, discover } from './discovery.ts';
import { eventsIn } from './events.ts';
import { type CalendarObject, type Component, fetchObjects } from './objects.ts';
import { withoutPlaceholders } from './placeholders.ts';
import { todoOf } from './todos.ts';

interface Fetched {
  name: string;
  objects: CalendarObject[];
  error?: unknown;
}

function choose(all: Collection[], names?: readonly string[]): { chosen: Collection[]; unknown: Fetched[] } {
  if (!names) return { chosen: all, unknown: [] };
  const choices = all.map(({ name }) => quote(name)).join(', ');
  const missing = `the account has no calendar of that name. In \`calendars\`, choose from ${choices}`;
  return {
    chosen: all.filter(({ name }) => names.map(fold).includes(fold(name))),
    unknown: names
      .filter((name) => !all.some((collection) => fold(collection.name) === fold(name)))
      .map((name) => ({ name, objects: [], error: new ServiceError(missing, 'refused') })),
  };
}

export const openCaldav: OpenAccount<CaldavOptions> = (options, secrets) => {
  async function fetchAll(component: Component, span?: Span): Promise<Fetched[]> {
    const connection = new Connection(options, requireSecret(secrets, options.secret));
    const { chosen, unknown } = choose(await discover(connection), options.calendars);
    const fetched = await Promise.all(
      chosen
        .filter(({ components }) => components.length === 0 || components.includes(component))
        .map(
          ({ name, url }): Promise<Fetched> =>
            fetchObjects(connection, url, component, span).then(
              (objects) => ({ name, objects }),
              (error) => ({ name, objects: [], error }),
            ),
        ),
    );
    // When every calendar fails, the owner is told once, of the account.
    if (fetched[0] && fetched.every(({ error }) => error)) throw fetched[0].error;
    return [...fetched, ...unknown];
  }

  return {
    async calendars({ days, owner, withTravel }) {
      const login = options.username.toLowerCase();
      const addresses = /^\S+@\S+$/.test(login) ? [...owner, login] : owner;
      // The server places all-day events, and times in no zone, by a zone of its own choosing.
      const span = {
        from: Math.min(days.instants.from, days.walls.from) - DAY,
        to: Math.max(days.instants.to, days.walls.to) + DAY,
      };
      const fetched = await fetchAll('VEVENT', span);
      return fetched.map(({ objects, ...calendar }) => ({
        ...calendar,
        ...eventsIn(objects, days, { owner: addresses, withTravel }),
      }));
    },

    async taskLists(zone) {
      const fetched = await fetchAll('VTODO');
      return fetched.map(({ objects, ...list }) => ({
        ...list,
        tasks: withoutPlaceholders(
          list.name,
          objects.map((object) => todoOf(object, zone)),
        ),
      }));
    },
  };
};
