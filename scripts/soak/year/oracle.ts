// Judges a year from the outside: the plan, the inbox, and what the channel took. It follows the
// manual's promises and shares no code with Daybell, so one mistake cannot be made in both.
import { briefDate, repeatsIn } from '../briefs.ts';
import { atLeast, counted, type Figure, none } from '../figure.ts';
import type { Letter, Receipt } from '../receiver.ts';
import { DAY, type Happening, HOUR, localAt, MINUTE, type Plan, type Tick } from './plan.ts';

export interface Seen {
  inbox: Letter[];
  receipts: Receipt[];
}

export const QUIET_HOURS = { from: 22, to: 7 };
export const MEETING_LENGTH = HOUR;

const LONGEST_RETRY = 30 * MINUTE;
const LONGEST_RESEND = 15 * MINUTE;
const WAIT_FOR_CALENDAR = 10 * MINUTE;

interface Moment extends Tick {
  date: string;
  hour: number;
  /** The clock is right, and nothing has crashed for so long that every retry is due. */
  isFair: boolean;
  /** It is fair, and the same is true of the channel. */
  canSend: boolean;
}

const show = (at: number) => new Date(at).toISOString();
const titleOf = ({ created_at, text }: Letter) => `${created_at} "${text.split('\n')[0]}"`;

function momentsOf(plan: Plan): Moment[] {
  let [crashed, refused] = [-Infinity, -Infinity];
  return plan.ticks.map((tick) => {
    // A wait that was set under a fast clock ends by that clock.
    const latest = tick.clock - tick.at < HOUR ? Math.max(tick.at, tick.clock) : tick.at;
    if (tick.crash) crashed = Math.max(crashed, latest);
    if (tick.down.channel) refused = Math.max(refused, latest);
    const local = localAt(plan, tick.at);
    const isFair = tick.clock === tick.at && tick.at > crashed + LONGEST_RETRY;
    const canSend = isFair && tick.at > refused + LONGEST_RESEND;
    return { ...tick, date: local.toISODate(), hour: local.hour, isFair, canSend };
  });
}

/** For each date, the first tick at which nothing stood in the way of its brief. */
function briefsOwed(moments: readonly Moment[]): Map<string, number> {
  const firstTried = new Map<string, number>();
  const owed = new Map<string, number>();
  for (const { at, clock, date, hour, isFair, down } of moments) {
    if (clock !== at || hour < 8 || hour >= 18) continue;
    const since = firstTried.get(date) ?? at;
    firstTried.set(date, since);
    if (isFair && !owed.has(date) && (!down.calendar || at >= since + WAIT_FOR_CALENDAR)) owed.set(date, at);
  }
  return owed;
}

export function judgeYear(plan: Plan, { inbox, receipts }: Seen): Figure[] {
  const moments = momentsOf(plan);
  const byClock = new Map(moments.map((moment) => [moment.clock, moment]));
  const letters = inbox.map((letter) => {
    const made = byClock.get(Date.parse(letter.created_at));
    if (!made) throw new Error(`No tick made ${titleOf(letter)}.`);
    return { ...letter, made, date: briefDate(letter) };
  });
  type Dated = (typeof letters)[number];

  // No program can know that its clock is wrong. A brief that is days early does not stand for the real one.
  const briefs = letters.filter(({ date }) => date);
  const standing = briefs.filter(({ made }) => Math.abs(made.clock - made.at) < 2 * DAY);
  const owed = briefsOwed(moments);
  const briefFor = (date: string) => standing.find((brief) => brief.date === date);
  const missed = [...owed.keys()].filter((date) => !briefFor(date));
  const late = [...owed].filter(([date, at]) => (briefFor(date)?.made.at ?? 0) > at);
  const untimely = briefs.filter(({ date, made }) => {
    const local = localAt(plan, made.clock);
    return local.toISODate() !== date || local.hour < 8 || local.hour >= 18;
  });

  const mentions = (skill: string, { name }: Happening) =>
    letters.filter((letter) => letter.skill === skill && letter.text.includes(name));
  const couldRemind = ({ at: starts }: Happening) =>
    moments.some(({ at, isFair }) => isFair && starts - 15 * MINUTE <= at && at < starts);
  const reminders = (meeting: Happening) =>
    mentions('check-calendar', meeting).filter(({ text }) => text.startsWith('Reminder'));
  const news = [
    ...plan.meetings.map((it) => ({ ...it, told: reminders(it).length, isOwed: couldRemind(it) })),
    ...plan.releases.map((it) => ({ ...it, told: mentions('morning-brief', it).length, isOwed: true })),
  ];

  const isOfUse = ({ date, made, text }: Dated, at: number) => {
    if (date)
      return (
        localAt(plan, made.at)
          .plus(at - made.at)
          .toISODate() === date
      );
    const meeting = text.startsWith('Reminder') && plan.meetings.find(({ name }) => text.includes(name));
    return at < (meeting ? meeting.at + MEETING_LENGTH : made.clock + 7 * DAY);
  };
  const firstChance = (letter: Dated) =>
    moments.find(({ at, hour, canSend }) => {
      const isHeld =
        !letter.date &&
        !letter.text.startsWith('Reminder') &&
        (hour >= QUIET_HOURS.from || hour < QUIET_HOURS.to);
      return canSend && at >= letter.made.at && !isHeld;
    })?.at ?? Infinity;
  const forChannel = letters
    .filter(({ text }) => !text.startsWith('webhook has been failing'))
    .map((letter) => {
      const chance = firstChance(letter);
      const copies = receipts.filter(({ id }) => id === letter.id);
      return { ...letter, chance, copies, isOwed: chance < Infinity && isOfUse(letter, chance) };
    });
  const unsent = forChannel.filter(({ copies }) => !copies.some(({ acknowledged }) => acknowledged));
  const ids = new Set(inbox.map(({ id }) => id));

  return [
    atLeast('Briefs that could be sent', owed.size, Math.floor((plan.to - plan.from) / DAY / 2)),
    none('Briefs missed', missed),
    none('Briefs doubled', repeatsIn(standing.map(({ date = '' }) => date))),
    none(
      'Briefs later than their first chance',
      late.map(([date, at]) => `${date}, at ${show(at)}`),
    ),
    none('Briefs outside 08:00–18:00 of their day', untimely.map(titleOf)),
    counted('Briefs for a far-off day, under a wrong clock', briefs.length - standing.length),
    counted('Reminders and news owed', news.filter(({ isOwed }) => isOwed).length),
    none(
      'Reminders and news lost',
      news.filter(({ isOwed, told }) => isOwed && told === 0).map(({ name, at }) => `${name}, ${show(at)}`),
    ),
    none(
      'Reminders and news doubled',
      news.filter(({ told }) => told > 1).map(({ name, at }) => `${name}, ${show(at)}`),
    ),
    counted('Messages in the inbox', inbox.length),
    none('Messages that the inbox lacks', receipts.filter(({ id }) => !ids.has(id)).map(titleOf)),
    none('Messages lost on the channel', unsent.filter(({ isOwed }) => isOwed).map(titleOf)),
    none(
      'Messages later than their first chance',
      forChannel.filter(({ isOwed, copies, chance }) => isOwed && (copies[0]?.at ?? 0) > chance).map(titleOf),
    ),
    none(
      'Messages repeated once acknowledged',
      forChannel
        .filter(({ copies }) => copies.slice(0, -1).some(({ acknowledged }) => acknowledged))
        .map(titleOf),
    ),
    counted('Messages that expired before they could be sent', unsent.filter(({ isOwed }) => !isOwed).length),
  ];
}
