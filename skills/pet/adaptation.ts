// How the pet grows used to its owner. Nothing here touches its identity.
import { HOUR, iso, localTime } from '../_kit/api.ts';
import { type Adaptation, MOST_DRIFT } from './state.ts';

type Cause = Adaptation['drift'][number]['cause'];
type Part = keyof Adaptation['moments'];

/** The owner's activity in one source, as instants. */
export interface Activity {
  source: keyof Adaptation['counted'];
  instants: readonly number[];
}

const RHYTHMS: Record<Part, string> = {
  morning: 'an early riser',
  afternoon: 'a sun-basker',
  evening: 'a dusk-wanderer',
  night: 'a stargazer',
};
const TEMPERS = [
  { from: 100, word: 'devoted' },
  { from: 30, word: 'fond' },
  { from: 10, word: 'friendly' },
  { from: 1, word: 'curious' },
];
const ACTIVITY_PER_CHECK_IN = 10;
const MOMENTS_TO_TELL = 5;
// The limit goes by count and not by age, so that no wrong clock can make it count anything again.
const REMEMBERED_HOURS = 500;

export function personalityOf({ check_ins, activity, moments }: Adaptation): string {
  const closeness = check_ins + activity / ACTIVITY_PER_CHECK_IN;
  const temper = TEMPERS.find(({ from }) => closeness >= from)?.word ?? 'shy';
  const [part, most] = Object.entries(moments).reduce((best, next) => (next[1] > best[1] ? next : best));
  return most >= MOMENTS_TO_TELL ? `${temper}, ${RHYTHMS[part as Part]}` : temper;
}

function withDrift(adaptation: Adaptation, cause: Cause, now: number): Adaptation {
  const personality = personalityOf(adaptation);
  if (cause !== 'reset' && adaptation.drift.at(-1)?.personality === personality) return adaptation;
  const drift = [...adaptation.drift, { at: iso(now), cause, personality }];
  return { ...adaptation, drift: drift.slice(-MOST_DRIFT) };
}

export function freshAdaptation(pet: string, cause: 'hatched' | 'reset', now: number): Adaptation {
  const none = { floor: iso(now), hours: {} };
  const moments = { morning: 0, afternoon: 0, evening: 0, night: 0 };
  const counts = { check_ins: 0, activity: 0, moments, counted: { log: none, messages: none } };
  return withDrift({ pet, bonded_at: iso(now), ...counts, drift: [] }, cause, now);
}

function partOfDay(instant: number, zone: string): Part {
  const time = localTime(instant, zone);
  if (time < '05:00' || time >= '22:00') return 'night';
  return time < '12:00' ? 'morning' : time < '17:00' ? 'afternoon' : 'evening';
}

/** Compares each hour's total with what was counted of it, so that equal times and rows out of order count once. */
export function adapt(
  before: Adaptation,
  cause: 'check-in' | 'sync',
  { source, instants }: Activity,
  now: number,
  zone: string,
): Adaptation {
  const { floor, hours } = before.counted[source];
  const earliest = Date.parse(floor);
  const byHour = Map.groupBy(
    instants.filter((instant) => instant >= earliest && instant <= now),
    (instant) => Math.floor(instant / HOUR) * HOUR,
  );

  const after = structuredClone(before);
  const counted = { ...hours };
  for (const [hour, { length: total }] of byHour) {
    const fresh = total - (counted[iso(hour)] ?? 0);
    if (fresh <= 0) continue;
    counted[iso(hour)] = total;
    after.activity += fresh;
    after.moments[partOfDay(hour + HOUR / 2, zone)] += fresh;
  }
  const all = Object.entries(counted).sort(([a], [b]) => (a < b ? -1 : 1));
  const kept = all.slice(-REMEMBERED_HOURS);
  after.counted[source] = {
    floor: kept.length < all.length ? (kept[0]?.[0] ?? floor) : floor,
    hours: Object.fromEntries(kept),
  };

  if (cause === 'check-in') {
    after.check_ins += 1;
    after.moments[partOfDay(now, zone)] += 1;
  }
  return withDrift(after, cause, now);
}
