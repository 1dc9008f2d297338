// Deals out a storm's kills and suspensions, and takes back any that found its process gone.
import { SECOND } from '../../../../rules/time.ts';
import { pick, type Random } from '../chance.ts';
import type { Ended, Fault, Point } from './command.ts';

export type Quota = Record<'kills' | 'pauses' | 'stalls', number>;

// A lock goes stale in 3 seconds, from a time that may have been rounded up by one.
const PAST_STALE = 5 * SECOND;
const LENGTHS: Record<keyof Quota, (random: Random) => number | undefined> = {
  kills: () => undefined,
  pauses: (random) => 1 + random(2 * SECOND),
  stalls: (random) => PAST_STALE + random(SECOND),
};

// Each with a little more than the steps that it takes, so that none is out of reach.
const WRITER_STEPS = 24;
const BY_DAY = Object.entries({ tick: 200, 'host-morning-brief': 30, 'host-deliver': 80 });
const BY_NIGHT = Object.entries({ tick: 200, 'host-nightly-housekeeping': 60 });

export function stepInWriter(victim: string, random: Random): Point {
  return { victim, step: 1 + random(WRITER_STEPS) };
}

export function stepInTick(isNight: boolean, random: Random): Point {
  const [victim, steps] = pick(isNight ? BY_NIGHT : BY_DAY, random);
  return { victim, step: 1 + random(steps) };
}

export class Faults {
  readonly hits: { kind: keyof Quota; point: Point; command: string }[] = [];
  readonly #left: Quota;
  readonly #total: number;

  constructor(quota: Quota) {
    this.#left = { ...quota };
    this.#total = quota.kills + quota.pauses + quota.stalls;
  }

  get areOver(): boolean {
    return this.hits.length >= this.#total;
  }

  /** Runs a command, with a fault at that point if there is one to spare. */
  async deal(random: Random, point: Point | undefined, run: (fault?: Fault) => Promise<Ended>) {
    const { kills, pauses, stalls } = this.#left;
    if (!point || kills + pauses + stalls === 0) return { ...(await run()), wasKilled: false };
    const drawn = random(kills + pauses + stalls);
    const kind = drawn < kills ? 'kills' : drawn < kills + pauses ? 'pauses' : 'stalls';
    this.#left[kind]--;
    const ended = await run({ point, suspendFor: LENGTHS[kind](random) });
    if (ended.wasHit) this.hits.push({ kind, point, command: ended.command });
    else this.#left[kind]++;
    return { ...ended, wasKilled: ended.wasHit && kind === 'kills' };
  }
}
