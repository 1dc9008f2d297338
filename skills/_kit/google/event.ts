// One item of Google's events list as a CalendarEvent.

import * as z from 'zod/mini';
import { DAY, wallOf } from '../../../rules/time.ts';
import { findZone } from '../../../rules/zone-names.ts';
import type { CalendarEvent } from '../calendar/event.ts';
import { textOfHtml } from '../html.ts';
import { type EntryFault, skippedEvent } from '../sources.ts';

/** The owner among an event's guests. */
interface Viewer {
  addresses: readonly string[];
  /** `self` marks whoever's calendar it is, which on a shared calendar is someone else. */
  isSelf: boolean;
}

export const EVENT_FIELDS =
  'id,iCalUID,status,eventType,summary,location,transparency,start,end,originalStartTime,' +
  'attendees(self,email,responseStatus)';

const optionalText = z.optional(z.string());
const moment = z.union([
  z.object({ dateTime: z.iso.datetime({ offset: true }), timeZone: optionalText }),
  z.object({ date: z.iso.date(), timeZone: optionalText }),
]);
const eventSchema = z.object({
  id: z.string(),
  iCalUID: optionalText,
  status: optionalText,
  summary: optionalText,
  location: optionalText,
  description: optionalText,
  transparency: optionalText,
  start: moment,
  end: moment,
  originalStartTime: z.optional(moment),
  attendees: z._default(
    z.array(z.object({ self: z.optional(z.boolean()), email: optionalText, responseStatus: optionalText })),
    [],
  ),
});

// What can be told of an item that is otherwise malformed, or cancelled and so without times.
const lenient = z.catch(optionalText, undefined);
const outlineSchema = z.catch(
  z.object({ id: lenient, iCalUID: lenient, status: lenient, eventType: lenient, summary: lenient }),
  {},
);

function timeOf(when: z.output<typeof moment>): number {
  return 'date' in when ? wallOf(when.date) : Date.parse(when.dateTime);
}

function zoneOf({ timeZone }: z.output<typeof moment>): string | undefined {
  return timeZone ? findZone(timeZone) : undefined;
}

/** Neither an event nor a fault for an item that belongs on no agenda. */
export function readEvent(item: unknown, viewer: Viewer): { event?: CalendarEvent; fault?: EntryFault } {
  const outline = outlineSchema.parse(item);
  if (outline.status === 'cancelled' || outline.eventType === 'workingLocation') return {};
  const skipped = (part: PropertyKey) => {
    const text = skippedEvent(outline.summary, `its ${String(part)} could not be read`);
    return { fault: { text, uid: outline.iCalUID ?? outline.id } };
  };

  const { data, error } = eventSchema.safeParse(item);
  if (!data) return skipped(error.issues[0]?.path[0] ?? 'entry');
  const allDay = 'date' in data.start;
  if (allDay !== 'date' in data.end) return skipped('end');

  const start = timeOf(data.start);
  const answer = data.attendees.find(({ self, email = '' }) =>
    viewer.isSelf ? self : viewer.addresses.includes(email.toLowerCase()),
  )?.responseStatus;
  return {
    event: {
      uid: data.iCalUID ?? data.id,
      title: data.summary ?? '',
      place: data.location ?? '',
      allDay,
      start,
      // An imported all-day event can end on the date it starts.
      end: Math.max(timeOf(data.end), allDay ? start + DAY : start),
      busy: data.transparency !== 'transparent',
      tentative: data.status === 'tentative' || answer === 'tentative',
      declined: answer === 'declined',
      ...(data.originalStartTime && { slot: timeOf(data.originalStartTime) }),
      travel: {
        startZone: zoneOf(data.start),
        endZone: zoneOf(data.end),
        // Google's own editor stores a description as HTML.
        description: textOfHtml(data.description ?? '').replaceAll('\u00a0', ' '),
      },
    },
  };
}
