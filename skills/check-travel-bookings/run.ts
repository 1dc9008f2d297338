import { localDate } from '../../rules/local-time.ts';
import { HOUR } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { digest } from '../_kit/digest.ts';
import { itemId, queueForBrief } from '../_kit/for-brief.ts';
import type { Context, SkillResult } from '../_kit/skill.ts';
import { readTrips, whyIdle } from './itinerary.ts';
import type { checkTravelBookings } from './manifest.ts';
import { newsOf } from './news.ts';
import { REMEMBERED_TRIPS, travelBookings } from './state.ts';
import { tripJson } from './tracked-trips.ts';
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
  const { state, now, zone } = context;
  const idle = whyIdle(context);
  if (idle) return { summary: idle, data: { trips: [], told: [], skipped: 0 } };

  const { trips, skipped, stale } = await readTrips(context);
  // What an older copy lacks may have been booked since.
  if (stale[0]) throw new Error(stale[0].cause);

  // From noon on, the next brief is tomorrow's, and by then tonight is past.
  const briefDay = localDate(now + 12 * HOUR, zone);
  const judged = trips.map((trip) => ({ trip, ...newsOf(trip, briefDay) }));
  const news = judged.flatMap(({ trip, tell }) => (tell ? { id: trip.id, line: gapLine(trip, tell) } : []));
  const items = forBrief(news);
  await queueForBrief(state, items);

  const current = judged.map(({ trip: { id, key, first }, told }) => ({ id, key, first, told }));
  const ids = new Set(current.map(({ id }) => id));
  await state.update(travelBookings, (stored) => ({
    ...stored,
    seen: [...stored.seen.filter(({ id }) => !ids.has(id)), ...current].slice(-REMEMBERED_TRIPS),
  }));

  const open = trips.filter(({ status }) => status === 'open');
  return {
    summary: [
      `${count(trips.length, 'trip')}, ${open.length} with gaps, ${news.length} for the brief.`,
      ...items.map(({ text }) => text),
    ].join('\n'),
    wakeAgent: news.length > 0,
    warnings: skipped,
    data: { trips: trips.map(tripJson), told: news.map(({ id }) => id), skipped: skipped.length },
  };
}
