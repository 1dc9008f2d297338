// What the runner remembers of one skill, and how each event changes it.
import { backoff, iso, MINUTE, onTheMinute } from './time.ts';

export const OUTCOMES = ['ok', 'waiting', 'failed', 'stuck', 'killed', 'interrupted', 'missed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Claim {
  id: string;
  at: string;
  pid: number;
  /** Tells the claimant from a later process with the same id. */
  process_start: string;
  /** It is read on the machine's monotonic clock, which no clock change moves. */
  lease_ends: number;
}

interface Attempt {
  occurrence: string;
  first_at: string;
  failures: number;
  retry_at: string | null;
  claim: Claim | null;
}

export interface Ending {
  outcome: Outcome;
  at: string;
  detail?: string;
  /** When this run of failures began, if the brief names this skill's failures. */
  in_brief_since?: string;
}

export interface RunRecord {
  /** When the skill was first seen. Nothing is owed from before that day. */
  since: string;
  /** Recent occurrences that are over, in the order they ran. The latest alone would not do, since dates can go backwards. */
  done: { occurrence: string; at: string; is_given_up?: boolean }[];
  /** Occurrences that release 0.1.0 found to have run under a fast clock. Their first keys are used up. */
  premature: string[];
  missed_through: string | null;
  attempt: Attempt | null;
  last: Ending | null;
}

export const LONGEST_BACKOFF = 30 * MINUTE;
const REMEMBERED_DAYS = 32;
const REMEMBERED_CRON_RUNS = 4;
const REMEMBERED_INTERVALS = 2;

export function newRecord(now: number): RunRecord {
  return { since: iso(now), done: [], premature: [], missed_through: null, attempt: null, last: null };
}

export function isFailure(outcome: Outcome | undefined): boolean {
  return outcome === 'failed' || outcome === 'stuck' || outcome === 'killed';
}

export function withClaim(record: RunRecord, occurrence: string, claim: Claim): RunRecord {
  const { attempt } = record;
  // An attempt that began in the future began under a wrong clock.
  const earlier =
    attempt?.occurrence === occurrence && Date.parse(attempt.first_at) <= Date.parse(claim.at)
      ? attempt
      : undefined;
  return {
    ...record,
    since: Date.parse(claim.at) < Date.parse(record.since) ? claim.at : record.since,
    attempt: { occurrence, first_at: claim.at, failures: 0, ...earlier, retry_at: null, claim },
  };
}

function howManyAreRemembered(occurrence: string): number {
  if (occurrence.endsWith('Z')) return REMEMBERED_INTERVALS;
  return occurrence.includes('T') ? REMEMBERED_CRON_RUNS : REMEMBERED_DAYS;
}

export function withSuccess(record: RunRecord, occurrence: string, at: string, isGivenUp = false): RunRecord {
  const others = record.done.filter((run) => run.occurrence !== occurrence);
  const done = [...others, { occurrence, at, ...(isGivenUp && { is_given_up: true }) }];
  return { ...record, done: done.slice(-howManyAreRemembered(occurrence)), attempt: null };
}

/** Closes the claimed attempt. A failure waits 1, 2, 4… minutes, and a skill that is waiting one minute. */
export function withEnding(
  record: RunRecord,
  ending: Ending,
  retry: 'at once' | 'later' | 'never' = 'later',
): RunRecord {
  const { attempt } = record;
  if (!attempt) return { ...record, last: ending };
  if (ending.outcome === 'ok' || retry === 'never') {
    const isGivenUp = ending.outcome !== 'ok';
    return { ...withSuccess(record, attempt.occurrence, ending.at, isGivenUp), last: ending };
  }

  const failed = isFailure(ending.outcome);
  const pause = failed ? backoff(attempt.failures, MINUTE, LONGEST_BACKOFF) : MINUTE;
  const retry_at = retry === 'later' ? onTheMinute(Date.parse(ending.at) + pause) : null;
  const failures = attempt.failures + Number(failed);
  return { ...record, attempt: { ...attempt, failures, retry_at, claim: null }, last: ending };
}

/** Names an occurrence's messages, the same on every attempt, so that a retry cannot repeat them. */
export function runKey(record: RunRecord, occurrence: string): string {
  return record.premature.includes(occurrence) ? `${occurrence}+again` : occurrence;
}
