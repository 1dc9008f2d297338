// What an event says about driving: whether its place is a physical one, and notes like "Vehicle: Blue".
import type { CalendarEvent } from '../_kit/calendar/event.ts';
import { textOfHtml } from '../_kit/html.ts';

const KM_PER_MILE = 1.609344;

const LINK = /(?:https?:\/\/|tel:|meet\.google\.com\/|zoom\.us\/)[^\s;|]*/gi;
// It must match a whole part of the place: "Zoom Dental, 1 Main St" is somewhere to drive to.
const VIRTUAL =
  /^(?:(?:microsoft|ms|google|cisco) )?(?:zoom|teams|meet|webex|skype|facetime|jitsi|slack|discord|online|virtual|remote|video|phone|call)(?: (?:meeting|call|huddle|conference))?$/i;
const NOTE = /^(vehicle|driver|distance) ?: ?(.+)$/i;
// "1,200" is left unread: it is 1.2 in some countries.
const DISTANCE = /^(\d{1,5}(?:[.,]\d{1,2})?) ?(?:(km|kilomet(?:er|re)s?)|mi|miles?)$/i;

export type Notes = Record<'vehicle' | 'driver' | 'distance', string[]>;

export function hasPhysicalPlace({ place, travel }: CalendarEvent): boolean {
  if (travel?.spot) return true;
  return place
    .replace(LINK, ';')
    .split(/[;|]/)
    .map((part) => part.replace(/[^\p{L}\p{N}]+/gu, ' ').trim())
    .some((part) => part !== '' && !VIRTUAL.test(part));
}

/** From its X-DAYBELL-… properties and the lines of its description, which may be HTML. */
export function notesOf({ travel }: CalendarEvent): Notes {
  const described = textOfHtml(travel?.description ?? '').split(/[\r\n]/);
  const notes: Notes = { vehicle: [], driver: [], distance: [] };
  for (const line of [...(travel?.notes ?? []), ...described]) {
    const [, name, value] = NOTE.exec(line.replace(/\s+/g, ' ').trim()) ?? [];
    if (name && value) notes[name.toLowerCase() as keyof Notes].push(value);
  }
  return notes;
}

export function kilometresOf(stated: string): number | undefined {
  const [, amount, isMetric] = DISTANCE.exec(stated) ?? [];
  return amount === undefined ? undefined : Number(amount.replace(',', '.')) * (isMetric ? 1 : KM_PER_MILE);
}
