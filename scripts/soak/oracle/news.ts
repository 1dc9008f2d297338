// Whether the owner heard, once, of each thing that the plan made happen.
import { counted, type Figure, none } from '../figure.ts';
import { type Happening, MINUTE } from '../year/plan.ts';
import type { Past, Traced } from './hindsight.ts';

interface News extends Happening {
  told: Traced[];
  isOwed: boolean;
}

export function judgeNews({ plan, moments, letters }: Past): Figure[] {
  const from = (sender: string, words: string) =>
    letters.filter(({ skill, text }) => skill === sender && text.includes(words));
  const wasUp = (start: number, end: number) =>
    moments.some(({ at, isFair }) => isFair && start <= at && at < end);
  const always = (happenings: readonly Happening[], sender: string) =>
    happenings.map((it) => ({ ...it, told: from(sender, it.name), isOwed: true }));

  const news: News[] = [
    ...plan.meetings.map((it) => ({
      ...it,
      told: from('check-calendar', `Reminder: ${it.name}`),
      isOwed: wasUp(it.at - 15 * MINUTE, it.at),
    })),
    ...always(plan.errands, 'reminders'),
    ...always(plan.releases, 'morning-brief'),
  ];
  // One that a wrong clock sent early is rightly sent again.
  const onTime = ({ told }: News) => told.filter(({ made }) => made.clock === made.at);
  const repeated = news.filter((it) => onTime(it).length > 1);
  // A brief that dies before it can strike out its lines leaves them for the next, rather than risk losing one.
  const doubled = repeated.filter((it) =>
    onTime(it)
      .slice(0, -1)
      .some(({ date, made }) => !date || !made.crash),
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
    counted('Lines repeated in the brief after a crash', repeated.length - doubled.length),
  ];
}
