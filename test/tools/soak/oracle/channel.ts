// Whether each message in the inbox reached the channel: at its first chance, and once.
import { counted, type Figure, none } from '../figure.ts';
import type { Receipt } from '../receiver.ts';
import { DAY, localAt, MEETING_LENGTH, type Plan, QUIET_HOURS } from '../year/plan.ts';
import type { Moment, Past, Traced } from './hindsight.ts';
import { titleOf } from './reading.ts';

const DELAY_NOTE = /\n\n\(Delayed: this is from .*\)$/;

function endOfUse(plan: Plan, { date, made, skill, text }: Traced): number {
  if (date) return localAt(plan, made.clock).endOf('day').toMillis();
  const meeting =
    skill === 'check-calendar' && plan.meetings.find(({ name }) => text.startsWith(`Reminder: ${name}`));
  return meeting ? meeting.at + MEETING_LENGTH : made.clock + 7 * DAY;
}

function firstChance(moments: readonly Moment[], { date, made, text }: Traced): number {
  const isTimely = !!date || text.startsWith('Reminder');
  const isQuiet = (hour: number) => hour >= QUIET_HOURS.from || hour < QUIET_HOURS.to;
  const chance = moments.find(
    ({ at, hour, canSend }) => canSend && at >= made.at && (isTimely || !isQuiet(hour)),
  );
  return chance?.at ?? Infinity;
}

/** The pull request whose result it tells. */
const pullOf = ({ skill, text }: Traced) =>
  skill === 'watch-prs' ? /^(\S+#\d+) “/.exec(text)?.[1] : undefined;

/** A later result of the same pull request was ready by its first chance. */
function isReplaced(letter: Traced, letters: readonly Traced[], chance: number): boolean {
  const pull = pullOf(letter);
  const isNext = (other: Traced) => other.made.at > letter.made.at && other.made.at <= chance;
  return (
    !!pull &&
    letters.some(
      (other) => isNext(other) && pullOf(other) === pull && !/could not be checked/.test(other.text),
    )
  );
}

export function judgeChannel({ plan, moments, letters }: Past, receipts: readonly Receipt[]): Figure[] {
  const journeys = letters
    .filter(({ text }) => !text.startsWith('webhook has been failing'))
    .map((letter) => {
      const chance = firstChance(moments, letter);
      const copies = receipts.filter(
        ({ id, text }) => id === letter.id && text.replace(DELAY_NOTE, '') === letter.text,
      );
      const arrived = copies.find(({ acknowledged }) => acknowledged);
      const isTakenBack = (letter.doubtedAt ?? Infinity) <= chance;
      const isOwed = chance < endOfUse(plan, letter) && !isTakenBack && !isReplaced(letter, letters, chance);
      return { ...letter, chance, copies, arrived, isOwed };
    });
  const ids = new Set(letters.map(({ id }) => id));
  const lost = journeys.filter(({ isOwed, arrived }) => isOwed && !arrived);
  const late = journeys.filter(({ isOwed, arrived, chance }) => isOwed && arrived && arrived.at > chance);
  const repeated = journeys.filter(({ arrived, copies }) => arrived && arrived !== copies.at(-1));
  const expired = journeys.filter(({ isOwed, arrived }) => !isOwed && !arrived);
  return [
    counted('Messages in the inbox', letters.length),
    none('Messages that the inbox lacks', receipts.filter(({ id }) => !ids.has(id)).map(titleOf)),
    none('Messages lost on the channel', lost.map(titleOf)),
    none('Messages later than their first chance', late.map(titleOf)),
    none('Messages repeated once acknowledged', repeated.map(titleOf)),
    counted('Messages that expired, or were replaced or taken back, before any chance', expired.length),
  ];
}
