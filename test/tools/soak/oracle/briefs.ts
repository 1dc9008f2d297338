import { atLeast, counted, type Figure, none } from '../figure.ts';
import { DAY, localAt, MINUTE } from '../year/plan.ts';
import type { Moment, Past } from './hindsight.ts';
import { repeatsIn, titleOf } from './reading.ts';

const WAIT_FOR_CALENDAR = 10 * MINUTE;

const isBriefTime = (hour: number) => hour >= 8 && hour < 18;

/** For each date, the first tick at which nothing stood in the way of its brief. */
function firstChances(moments: readonly Moment[]): Moment[] {
  const firstTried = new Map<string, number>();
  const chances = new Map<string, Moment>();
  for (const moment of moments) {
    const { at, clock, date, hour, isFair, down } = moment;
    // The wait for the calendar may start again after a wrong clock.
    if (clock !== at) firstTried.delete(date);
    if (clock !== at || !isBriefTime(hour) || chances.has(date)) continue;
    const since = firstTried.get(date) ?? at;
    firstTried.set(date, since);
    if (isFair && (!down.calendar || at >= since + WAIT_FOR_CALENDAR)) chances.set(date, moment);
  }
  return [...chances.values()];
}

export function judgeBriefs({ plan, moments, letters }: Past): Figure[] {
  const briefs = letters.filter(({ date }) => date);
  const standing = briefs.filter(({ isVoid }) => !isVoid);
  const madeAt = new Map(
    standing.toSorted((a, b) => b.made.at - a.made.at).map(({ date, made }) => [date, made.at]),
  );
  const certain = briefs.filter(({ doubtedAt }) => !doubtedAt);
  const chances = firstChances(moments);
  const missed = chances.filter(({ date }) => !madeAt.has(date));
  const late = chances.filter(({ date, at }) => (madeAt.get(date) ?? at) > at);
  const untimely = briefs.filter(({ date, made }) => {
    const local = localAt(plan, made.clock);
    return local.toISODate() !== date || !isBriefTime(local.hour);
  });
  const show = ({ date, at }: Moment) => `${date}, possible at ${new Date(at).toISOString()}`;
  return [
    atLeast('Briefs that could be sent', chances.length, Math.floor((plan.to - plan.from) / DAY / 3)),
    none('Briefs missed', missed.map(show)),
    none('Briefs doubled', repeatsIn(certain.map(({ date = '' }) => date))),
    none('Briefs later than their first chance', late.map(show)),
    none('Briefs outside 08:00–18:00 of their day', untimely.map(titleOf)),
    counted('Briefs that a fast clock sent, and so were owed again', briefs.length - standing.length),
    counted(
      'Briefs repeated after a step that could have been a correction',
      repeatsIn(standing.map(({ date }) => date)).length,
    ),
  ];
}
