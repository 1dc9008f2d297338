// What the timeline says of one skill on one day.
import { withFullStop } from '../../../rules/wording.ts';
import type { ActivityEntry } from '../../../state/activity.ts';

/** Worst first. `ran` is for a run that had no set time. */
const STATES = ['failed', 'missed', 'late', 'running', 'due', 'on-time', 'ran', 'planned'] as const;
export type RunState = (typeof STATES)[number];

/** A part of a day, from 0 to 1, in which every run went the same way. */
export interface Stretch {
  state: RunState;
  from: number;
  to: number;
}

export interface Cell {
  date: string;
  state: RunState;
  /** The time of a single run, or how many there were. */
  note?: string;
  reasons: string[];
  /** How each scheduled run went. */
  runs?: RunState[];
  /** For a skill that runs too often to show each run. */
  stretches?: Stretch[];
}

export function worst(parts: readonly { state: RunState }[]): RunState {
  return STATES.find((state) => parts.some((part) => part.state === state)) ?? 'planned';
}

export function startOf({ started_at }: ActivityEntry): number {
  return Date.parse(started_at);
}

export function causeOf({ detail, outcome }: ActivityEntry): string {
  return withFullStop(detail ?? outcome);
}
