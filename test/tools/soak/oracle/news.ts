// Whether the owner heard, once, of each thing that the plan made happen.
import { counted, type Figure, none } from '../figure.ts';
import { CHORE_HOUR, DAY, type Happening, MINUTE } from '../year/plan.ts';
import type { Past, Traced } from './hindsight.ts';

interface News extends Happening {
  told: Traced[];
  isOwed: boolean;
}

export function judgeNews({ plan, moments, letters }: Past): Figure[] {
  const from = (sender: string, words: string) =>
    letters.filter(({ skill, text, isVoid }) => skill === sender && text.includes(words) && !isVoid);
  const wasUp = (start: number, end: number) =>
    moments.some(({ at, isFair }) => isFair && start <= at && at < end);
  const always = (happenings: readonly Happening[], sender: string) =>
    happenings.map((it) => ({ ...it, told: from(sender, it.name), isOwed: true }));

  const chore = (date: string) => from('plants', date);
  const choreTimes = moments.filter(({ isFair, hour }) => isFair && hour >= CHORE_HOUR);
  const chores = [...new Map(choreTimes.map(({ date, at }) => [date, at]))].slice(1).map(([date, at]) => ({
    name: `The chore of ${date}`,
    at,
    told: chore(date),
    // After a flight west, a day is not caught up once the next has been done.
    isOwed: !chore(new Date(Date.parse(date) + DAY).toISOString().slice(0, 10)).some(
      ({ made }) => made.at < at,
    ),
  }));

  const errands = always(plan.errands, 'reminders');
  const news: News[] = [
    ...chores,
    ...plan.merges.map((it) => ({
      ...it,
      told: from('watch-prs', it.name).filter(({ text }) => text.includes('merged into')),
      isOwed: true,
    })),
    ...plan.meetings.map((it) => ({
      ...it,
      told: from('check-calendar', `Reminder: ${it.name}`),
      isOwed: wasUp(it.at - 15 * MINUTE, it.at),
    })),
    ...errands,
    ...always(plan.releases, 'morning-brief'),
  ];
  const doubled = news.filter(({ told }) => told.filter(({ doubtedAt }) => !doubtedAt).length > 1);
  const late = errands.filter(
    ({ at, told }) => told.length > 0 && told.every(({ made }) => wasUp(at, made.at)),
  );
  // A wrong clock also moves the owner there and back, so a landing may be told of more than once.
  const landings = plan.stays
    .filter((stay) => stay.from > plan.from)
    .map(({ zone, from: at, to }) => ({
      name: `Landing in ${zone}`,
      at,
      told: from('tz-sync', ` to ${zone} `).filter(({ made }) => at <= made.clock && made.clock < to),
      isOwed: wasUp(at, to),
    }));

  const owed = [...news, ...landings].filter(({ isOwed }) => isOwed);
  const show = ({ name, at }: Happening) => `${name}, ${new Date(at).toISOString()}`;
  return [
    counted('Reminders and news owed', owed.length),
    none('Reminders and news lost', owed.filter(({ told }) => told.length === 0).map(show)),
    none('Reminders and news doubled', doubled.map(show)),
    none('Reminders later than their first chance', late.map(show)),
    counted(
      'Messages that a fast clock sent, and so were void',
      letters.filter(({ isVoid }) => isVoid).length,
    ),
    counted(
      'Reminders and news repeated after a step that could have been a correction',
      news.filter(({ told }) => told.length > 1).length,
    ),
  ];
}
