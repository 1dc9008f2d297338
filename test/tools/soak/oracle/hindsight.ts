// What was possible at each tick, and which tick made each message.
import type { Letter } from '../receiver.ts';
import { DAY, HOUR, localAt, MINUTE, type Plan, type Tick } from '../year/plan.ts';
import { briefDate, titleOf } from './reading.ts';

const LONGEST_RETRY = 30 * MINUTE;
const LONGEST_RESEND = 15 * MINUTE;
/** A step back of 20 minutes is an adjustment, and is measured from a reading that may be as old again. */
const PLAIN_STEP = 40 * MINUTE;
/** A clock that is slow by no more than this looks the same as a sleep that proves to have been a fast clock. */
const AMBIGUOUS = 2 * DAY;

export interface Moment extends Tick {
  date: string;
  hour: number;
  /** The clock is right, and nothing has crashed for so long that every retry is due. */
  isFair: boolean;
  /** It is fair, and the same is true of the channel. */
  canSend: boolean;
}

export interface Traced extends Letter {
  made: Moment;
  /** Only a brief has one. */
  date?: string;
  /** A fast clock made it, and was then seen to go back over that time. It counts as never sent. */
  isVoid: boolean;
  /** When the clock went back over its time, if that may have been a correction. It may then be sent again. */
  doubtedAt?: number;
}

export interface Past {
  plan: Plan;
  moments: Moment[];
  letters: Traced[];
}

export function hindsight(plan: Plan, inbox: readonly Letter[]): Past {
  let [crashed, refused] = [-Infinity, -Infinity];
  const moments = plan.ticks.map((tick): Moment => {
    // A wait that was set under a slightly fast clock ends by that clock.
    const latest = tick.clock - tick.at < HOUR ? Math.max(tick.at, tick.clock) : tick.at;
    if (tick.crash) crashed = Math.max(crashed, latest);
    if (tick.down.channel) refused = Math.max(refused, latest);
    const local = localAt(plan, tick.at);
    const isFair = tick.clock === tick.at && tick.at > crashed + LONGEST_RETRY;
    const canSend = isFair && tick.at > refused + LONGEST_RESEND;
    return { ...tick, date: local.toISODate(), hour: local.hour, isFair, canSend };
  });
  const byClock = new Map(moments.map((moment) => [moment.clock, moment]));
  const steps = moments.flatMap(({ at, clock }, index) => {
    const from = moments[index - 1]?.clock ?? clock;
    return clock < from && at - clock <= AMBIGUOUS ? { at, from, to: clock } : [];
  });
  const letters = inbox.map((letter) => {
    const made = byClock.get(Date.parse(letter.created_at));
    if (!made) throw new Error(`No tick made ${titleOf(letter)}.`);
    const over = steps.filter(({ at, from, to }) => at > made.at && to < made.clock && made.clock <= from);
    const isVoid =
      made.clock > made.at && over.some(({ at, from, to }) => to >= at && from - to > PLAIN_STEP);
    return { ...letter, made, date: briefDate(letter), isVoid, doubtedAt: over[0]?.at };
  });
  return { plan, moments, letters };
}
