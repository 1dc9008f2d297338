import { formatDate, localDate, localTime } from '../../rules/local-time.ts';
import { dateOfWall, daysBetween } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import { titleOf } from '../_kit/calendar/wording.ts';
import type { Timed } from './compare.ts';
import type { Change } from './look.ts';

const placeOf = ({ place }: Timed) => (oneLine(place) ? ` · ${oneLine(place)}` : '');

// Dates are spelled out, because quiet hours may hold the message until "tomorrow" is today.
function when({ allDay, start, end }: Timed, zone: string): string {
  const date = allDay ? dateOfWall(start) : localDate(start, zone);
  if (!allDay)
    return `${formatDate(date)} ${localTime(start, zone)}${end > start ? `–${localTime(end, zone)}` : ''}`;
  const days = daysBetween(date, dateOfWall(end));
  return `${formatDate(date)}, ${days > 1 ? `${days} days` : 'all day'}`;
}

export function changeLine(change: Change, zone: string): string {
  const { event } = change;
  if (change.kind === 'moved')
    return `Moved: ${titleOf(event)}, from ${when(change.from, zone)} to ${when(event, zone)}`;
  return change.kind === 'added'
    ? `Added: ${titleOf(event)}, ${when(event, zone)}${placeOf(event)}`
    : `Cancelled: ${titleOf(event)}, ${when(event, zone)}`;
}

/** It gives the time and not "in 15 minutes", which a delayed delivery would make false. */
export function reminderText(event: Timed, zone: string): string {
  return `Reminder: ${titleOf(event)} at ${localTime(event.start, zone)}${placeOf(event)}`;
}
