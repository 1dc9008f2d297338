// What to make of a clock that jumps, from its readings alone.
//
// A clock that is fast got there by leaping ahead, though at the time a leap looks like a sleep. So a step back
// that earlier leaps account for is a correction, and what was done in the time stepped over is undone. A longer
// step means that the clock is now slow, and undoes nothing.
import { DAY, MINUTE, SECOND } from './time.ts';

/** Readings come with each heartbeat. A smaller jump than this, either way, is only an adjustment. */
const TOLERANCE = 20 * MINUTE;
/** A clock that has run for this long since a leap is believed. */
const DOUBTED_FOR = 30 * DAY;
/** A new home may have been fast from the start, by this much, with no leap to show for it. */
const UNSEEN_LEAP = 30 * DAY;
/** A longer step in a new home is believed once the clock has kept to it for this long. */
const PROBATION = 2 * DAY;
/** What an overlapping tick does this soon after a step back is done by the new clock. */
const SETTLING = 30 * SECOND;
const LEAPS_KEPT = 8;

export interface Jump {
  from: number;
  to: number;
}

export interface StepBack extends Jump {
  /** `undo` and `redo` are work that has yet to be finished. */
  stage: 'slow' | 'undo' | 'undone' | 'redo';
  /** A leap that cancels the step this closely shows that the step was the mistake. */
  margin: number;
}

export interface Clock {
  since: number;
  /** The latest reading. */
  at: number;
  leaps: Jump[];
  /** The last step back, which is kept until the clock passes the time that it left. */
  step: StepBack | null;
}

export const sizeOf = ({ from, to }: Jump) => Math.abs(to - from);

export const isUnfinished = ({ step }: Clock) => step?.stage === 'undo' || step?.stage === 'redo';

/** Whether the step went back over that instant. A run may have begun a little after the last reading. */
export const isSteppedOver = ({ from, to }: Jump, instant: number) =>
  to + SETTLING < instant && instant <= from + TOLERANCE;

const hasJumped = ({ at }: Clock, now: number) => Math.abs(now - at) > TOLERANCE;

const wasNew = ({ since }: Clock, at: number) => since <= at && at < since + DOUBTED_FOR;

function leapsBehind(leaps: readonly Jump[], at: number): Jump[] {
  return leaps.filter(({ to }) => at - DOUBTED_FOR < to && to <= at);
}

/** Whether leaps that were really seen account for the step. */
export function followsLeaps({ leaps }: Clock, step: Jump): boolean {
  return leapsBehind(leaps, step.from).reduce((sum, leap) => sum + sizeOf(leap), TOLERANCE) >= sizeOf(step);
}

function afterStep(clock: Clock, now: number): Clock {
  const { at, leaps, step: earlier } = clock;
  const step = { from: at, to: now };
  const size = sizeOf(step);
  const isCorrection = followsLeaps(clock, step) || (wasNew(clock, at) && size <= UNSEEN_LEAP);
  const slow: StepBack = earlier?.stage === 'slow' ? earlier : { ...step, stage: 'slow', margin: 0 };
  if (!isCorrection) return { ...clock, at: now, step: slow };

  const misfits = leapsBehind(leaps, at).map((leap) => Math.abs(sizeOf(leap) - size));
  const margin = Math.min(size / 2, ...misfits);
  // A step that lands inside a leap may have corrected only a part of it.
  const inside = leaps.find(({ from, to }) => from + TOLERANCE < now && now < to);
  const withRest = inside ? [...leaps, { from: inside.from, to: now }] : leaps;
  return { ...clock, at: now, leaps: withRest, step: { ...step, stage: 'undo', margin } };
}

function afterLeap(clock: Clock, now: number): Clock {
  const { at, step } = clock;
  const isPast = step !== null && now > step.from;
  const isMistake = isPast && step.stage === 'undone' && Math.abs(now - at - sizeOf(step)) < step.margin;
  // A slow clock that is put right has not leapt ahead of anything.
  const from = isMistake || (isPast && step.stage === 'slow') ? step.from : at;
  const leaps = [...leapsBehind(clock.leaps, from), { from, to: now }]
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, LEAPS_KEPT);
  return { ...clock, at: now, leaps, step: isMistake ? { ...step, stage: 'redo' } : isPast ? null : step };
}

export function newClock(now: number): Clock {
  return { since: now, at: now, leaps: [], step: null };
}

export function withReading(clock: Clock, now: number): Clock {
  if (isUnfinished(clock)) return clock;
  if (hasJumped(clock, now)) return now < clock.at ? afterStep(clock, now) : afterLeap(clock, now);
  const step = clock.step && now <= clock.step.from ? clock.step : null;
  return { ...clock, at: Math.max(clock.at, now), step };
}

/** The clock after the reading that begins a tick, or undefined if that shows nothing worth a write. */
export function withTick(clock: Clock, now: number): Clock | undefined {
  const { at, step } = clock;
  // A clock that returns from the distant past is compared with the time that it left.
  if (step?.stage === 'slow' && now - at > DOUBTED_FOR)
    return withReading({ ...clock, at: step.from, step: null }, now);
  if (step?.stage === 'slow' && wasNew(clock, step.from) && step.to + PROBATION < now && now < step.from)
    return {
      ...withReading(clock, now),
      step: { from: step.from, to: now, stage: 'undo', margin: sizeOf(step) / 2 },
    };
  return hasJumped(clock, now) ? withReading(clock, now) : undefined;
}

export function withStepFinished(clock: Clock): Clock {
  const { step } = clock;
  return { ...clock, step: step?.stage === 'undo' ? { ...step, stage: 'undone' } : null };
}

/** A clock that stands still while the given one is behind its latest reading. */
export function neverBack(read: () => number): () => number {
  let latest = -Infinity;
  return () => {
    latest = Math.max(latest, read());
    return latest;
  };
}
