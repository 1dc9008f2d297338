import { messageOf } from '../../../rules/errors.ts';
import { quote } from '../../../rules/wording.ts';
import type { AccountCalendar } from '../account.ts';
import { type Days, inDayOrder } from '../calendar/event.ts';
import { type IcsOptions, readIcs } from '../calendar/ics.ts';
import type { CalendarObject } from './objects.ts';

type Found = Required<Pick<AccountCalendar, 'events' | 'faults'>>;

function readObject({ file, bytes }: CalendarObject, days: Days, options: IcsOptions): Found {
  const skipped = (why: string) => ({
    events: [],
    faults: [{ text: `the item ${quote(file)} was skipped: ${why}.` }],
  });
  if (!bytes) return skipped('the server did not hand it over');
  try {
    const read = readIcs(bytes, days, { ...options, isRemote: true });
    const { faults } = read;
    return {
      events: read.events,
      // The owner has no file in which to look up a line.
      faults: faults.map((fault) => ({ ...fault, text: fault.text.replace(/^line \d+: /, '') })),
    };
  } catch (error) {
    return skipped(messageOf(error));
  }
}

/** An object that cannot be read is reported, and the others are still read. */
export function eventsIn(objects: readonly CalendarObject[], days: Days, options: IcsOptions): Found {
  const found = objects.map((object) => readObject(object, days, options));
  return {
    events: found.flatMap(({ events }) => events).sort(inDayOrder),
    faults: found.flatMap(({ faults }) => faults),
  };
}
