import { MIB } from '../../../state/read-file.ts';
import type { Reader, SourceProblem } from '../sources.ts';
import type { CalendarEvent, Days } from './event.ts';

export const LARGEST_CALENDAR = 64 * MIB;

export interface EventQuery {
  day: Days;
  /** The owner's mail addresses, in lower case. */
  owner: readonly string[];
  /** When given, only events with these UIDs are wanted. Others may still be returned. */
  uids?: readonly string[];
  /** Whether to read what tells of travel. That includes each event's description, which is most of its size. */
  withTravel?: boolean;
}

export type CalendarRequest = Reader & EventQuery;

/** What one file, feed or calendar of an account gave. */
export interface SourceDay {
  source: string;
  events: CalendarEvent[];
  problems: SourceProblem[];
}
