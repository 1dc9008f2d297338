// What was possible at each tick, and which tick made each message.
import type { Letter } from '../receiver.ts';
import { HOUR, localAt, MINUTE, type Plan, type Tick } from '../year/plan.ts';
import { briefDate, titleOf } from './reading.ts';

const LONGEST_RETRY = 30 * MINUTE;
const LONGEST_RESEND = 15 * MINUTE;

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
  const letters = inbox.map((letter) => {
    const made = byClock.get(Date.parse(letter.created_at));
    if (!made) throw new Error(`No tick made ${titleOf(letter)}.`);
    return { ...letter, made, date: briefDate(letter) };
  });
  return { plan, moments, letters };
}
