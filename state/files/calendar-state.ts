import * as z from 'zod/mini';
import { defineFile, zoneField } from '../state-file.ts';
import { trouble } from './trouble.ts';

export const seenEvent = z.object({
  uid: z.string(),
  slot: z.optional(z.number()),
  source: z.string(),
  title: z.string(),
  place: z.string(),
  allDay: z.boolean(),
  start: z.number(),
  end: z.number(),
  reminded: z.boolean(),
});
export type SeenEvent = z.output<typeof seenEvent>;

const look = z.object({
  zone: zoneField,
  /** Which sources were configured. A look at other sources is no baseline. */
  sources: z.string(),
  /** The date and the files' sizes and times, when every source is a file. */
  stamp: z.nullable(z.string()),
  /** How far ahead it saw. An event beyond that is not new just because it has come into view. */
  until: z.number(),
  /** How far ahead each source that it could not read was last seen. */
  unread: z.record(z.string(), z.number()),
  events: z.array(seenEvent),
});
export type Look = z.output<typeof look>;

export const calendarState = defineFile({
  name: 'calendar-state.json',
  holds: 'Today’s and tomorrow’s events as last seen, which have had their reminder, and failing sources',
  version: 1,
  schema: z.object({
    /** New with each reported change. It is part of the key of the next change's report. */
    revision: z.string(),
    look: z.nullable(look),
    troubles: z.array(trouble),
  }),
  empty: { revision: '', look: null, troubles: [] },
  // A look from before the backup would report again whatever has changed since.
  restore: (_, present) => present,
});
