import { localDate } from '../../rules/local-time.ts';
import { HOUR } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { itineraryOf } from '../../state/itinerary.ts';
import { digest } from '../_kit/digest.ts';
import { itemId, queueForBrief } from '../_kit/for-brief.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { takeLook, whyIdle } from './look.ts';
import type { checkTravelBookings } from './manifest.ts';
import { standingsOf, tripJson } from './standing.ts';
import { REMEMBERED_TRIPS, travelBookings } from './state.ts';
import { tellingOf } from './telling.ts';
import { gapLine } from './wording.ts';

const MOST_LINES = 5;

function forBrief(news: readonly { id: string; line: string }[]) {
  const more = news.length - MOST_LINES;
  const rest =
    more > 0 ? [{ id: 'more', line: `and ${count(more, 'more trip')} with gaps: daybell trips` }] : [];
  return [...news.slice(0, MOST_LINES), ...rest].map(({ id, line }) => ({
    id: itemId('check-travel-bookings', id, digest(line)),
    section: 'Travel bookings',
    text: line,
  }));
}

export async function run(context: Context<typeof checkTravelBookings>): Promise<SkillResult> {
  const { settings, state, now, zone } = context;
  const idle = whyIdle(context);
  if (idle) return { summary: idle, data: { trips: [], told: [], skipped: 0 } };

  const { home } = itineraryOf(settings, await state.read(taskTz));
  const { trips, skipped, stale } = await takeLook(context, { here: zone, home });
  // What an older copy lacks may have been booked since.
  if (stale[0]) throw new Error(stale[0].cause);

  // Read after the download, in which time the owner may have snoozed a trip.
  const standings = standingsOf(trips, await state.read(travelBookings), now);
  // From noon on, the next brief is tomorrow's, and by then tonight is past.
  const briefDay = localDate(now + 12 * HOUR, zone);
  const tellings = standings.map((trip) => ({ trip, ...tellingOf(trip, briefDay) }));
  const news = tellings.flatMap(({ trip, tell }) => (tell ? { id: trip.id, line: gapLine(trip, tell) } : []));
  const items = forBrief(news);
  await queueForBrief(state, items);

  const current = tellings.map(({ trip: { id, key, first }, told }) => ({ id, key, first, told }));
  const ids = new Set(current.map(({ id }) => id));
  await state.update(travelBookings, (stored) => ({
    ...stored,
    seen: [...stored.seen.filter(({ id }) => !ids.has(id)), ...current].slice(-REMEMBERED_TRIPS),
  }));

  const open = standings.filter(({ status }) => status === 'open');
  return {
    summary: [
      `${count(trips.length, 'trip')}, ${open.length} with gaps, ${news.length} for the brief.`,
      ...items.map(({ text }) => text),
    ].join('\n'),
    wakeAgent: news.length > 0,
    warnings: skipped,
    data: { trips: standings.map(tripJson), told: news.map(({ id }) => id), skipped: skipped.length },
  };
}
