// A day's events as lines, for the brief and for `daybell agenda`.
import { formatDate, localDate, localTime } from '../../../rules/local-time.ts';
import { DAY } from '../../../rules/time.ts';
import { oneLine } from '../../../rules/wording.ts';
import type { CalendarEvent, Days } from './event.ts';

export function titleOf({ title }: Pick<CalendarEvent, 'title'>): string {
  return oneLine(title) || '(no title)';
}

/** For each event that overlaps another, one that it overlaps. `events` are in day order. */
function findClashes(events: readonly CalendarEvent[]): Map<CalendarEvent, CalendarEvent> {
  const clashes = new Map<CalendarEvent, CalendarEvent>();
  let endsLast: CalendarEvent | undefined;
  for (const event of events) {
    const length = event.end - event.start;
    // An event of a day or more, such as a conference, is the setting for the others.
    if (event.allDay || !event.busy || event.declined || length === 0 || length >= DAY) continue;
    if (endsLast && event.start < endsLast.end) {
      clashes.set(event, endsLast);
      if (!clashes.has(endsLast)) clashes.set(endsLast, event);
    }
    if (!endsLast || event.end > endsLast.end) endsLast = event;
  }
  return clashes;
}

function timeOf({ allDay, start, end }: CalendarEvent, { date, zone, instants }: Days): string {
  if (allDay) return 'All day';
  const clock = (instant: number) => {
    const isToday = localDate(instant, zone) === date || instant === instants.to;
    const format = Math.abs(instant - instants.from) < 6 * DAY ? 'ccc' : 'd LLL';
    return `${isToday ? '' : `${formatDate(localDate(instant, zone), format)} `}${localTime(instant, zone)}`;
  };
  return start === end ? clock(start) : `${clock(start)}–${clock(end)}`;
}

export function eventLines(events: readonly CalendarEvent[], day: Days): string[] {
  const clashes = findClashes(events);
  return events.map((event) => {
    const days = (event.end - event.start) / DAY;
    const clash = clashes.get(event);
    return [
      `${timeOf(event, day)}  ${titleOf(event)}`,
      event.allDay && days > 1 && `(day ${(day.walls.from - event.start) / DAY + 1} of ${days})`,
      event.declined ? '(declined)' : event.tentative && '(tentative)',
      oneLine(event.place) && `· ${oneLine(event.place)}`,
      clash && `⚠ clashes with ${titleOf(clash)}`,
    ]
      .filter(Boolean)
      .join(' ');
  });
}
