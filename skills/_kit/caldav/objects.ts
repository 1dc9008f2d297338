// Asks one calendar for its events or to-dos. Each comes as a small .ics file of its own.
import { DAVNamespace, DAVNamespaceShort, davRequest, getDAVAttribute } from 'tsdav';
import { iso } from '../../../rules/time.ts';
import type { Span } from '../calendar/event.ts';
import type { Connection } from './connection.ts';
import { pathOf } from './resources.ts';

export type Component = 'VEVENT' | 'VTODO';

export interface CalendarObject {
  /** The last part of its address. */
  file: string;
  /** Throws when the server listed the object and did not hand it over. */
  read(): Buffer;
}

const stampOf = (instant: number) => iso(instant).replace(/[-:]|\.\d+/g, '');

function queryFor(component: Component, span?: Span) {
  const range = span && {
    'time-range': { _attributes: { start: stampOf(span.from), end: stampOf(span.to) } },
  };
  return {
    'calendar-query': {
      _attributes: getDAVAttribute([DAVNamespace.CALDAV, DAVNamespace.DAV]),
      'd:prop': { 'd:getetag': {}, 'calendar-data': {} },
      filter: {
        'comp-filter': {
          _attributes: { name: 'VCALENDAR' },
          'comp-filter': { _attributes: { name: component }, ...range },
        },
      },
    },
  };
}

export async function fetchObjects(
  connection: Connection,
  calendar: URL,
  component: Component,
  span?: Span,
): Promise<CalendarObject[]> {
  const body = queryFor(component, span);
  // tsdav's calendarQuery gives up the whole calendar when one object fails.
  const { url, resources } = await connection.ask(calendar, (target) =>
    davRequest({
      ...target,
      init: { method: 'REPORT', namespace: DAVNamespaceShort.CALDAV, headers: { depth: '1' }, body },
    }),
  );
  return resources.flatMap(({ url: own, ok, status, props: { calendarData } }) => {
    // Inside a multistatus, this marks an object that was just deleted, or a query that matched nothing.
    if (status === 404) return [];
    if (pathOf(own) === pathOf(url)) {
      // A status on the calendar itself, such as 507, says that the list is not whole.
      if (!ok) throw connection.errorFor(status);
      return [];
    }
    const read = () => {
      if (!calendarData) throw new Error('the server did not hand it over');
      return Buffer.from(calendarData);
    };
    return { file: pathOf(own).split('/').at(-1) ?? '', read };
  });
}
