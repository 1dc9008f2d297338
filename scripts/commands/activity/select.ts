// Which runs, and which of their events, the filters of `daybell activity` ask for.
import { isFailure, type Outcome } from '../../../rules/run-record.ts';
import { DAY } from '../../../rules/time.ts';
import {
  type ActivityEntry,
  type ActivityEvent,
  type ActivityQuery,
  isFrequent,
  readActivity,
  subjectsOf,
} from '../../../state/activity.ts';

export interface Filters extends Omit<ActivityQuery, 'pick'> {
  kind?: ActivityEvent['kind'];
  subject?: string;
  outcome?: Outcome;
}

/** How far before `since` to look for the failure that a run was the retry of. */
const LOOK_BACK = 31 * DAY;

function asItConcerns(event: ActivityEvent, wanted: string): ActivityEvent | [] {
  const subject = [event.subject, ...subjectsOf(event)].find(
    (one) => one?.toLowerCase() === wanted.toLowerCase(),
  );
  return subject ? { ...event, subject } : [];
}

function narrowed(run: ActivityEntry, { kind, subject, outcome }: Filters): ActivityEntry | undefined {
  if (outcome && run.outcome !== outcome) return undefined;
  if (!kind && !subject) return run;
  const concerned = subject ? run.events?.flatMap((event) => asItConcerns(event, subject)) : run.events;
  if (subject && !concerned?.length) return undefined;
  const events = concerned?.filter((event) => !kind || event.kind === kind);
  if (events?.length) return { ...run, events };
  const hasFailed = isFailure(run.outcome) || run.outcome === 'missed';
  return kind === 'failure' && hasFailed ? { ...run, events: undefined } : undefined;
}

/** A daily skill tries the same date again, and a frequent one with its next run. */
function isRetryOf(failed: ActivityEntry, run: ActivityEntry): boolean {
  if (run.outcome === 'missed') return false;
  return run.occurrence === failed.occurrence || (isFrequent(run) && isFrequent(failed));
}

/** The log does not mark a retry: it shows in the run before. */
function withRetries(runs: readonly ActivityEntry[]): ActivityEntry[] {
  const unfinished = new Map<string, ActivityEntry>();
  return runs.map((run) => {
    // A run by hand neither is a retry nor takes the place of one.
    if (run.occurrence === 'manual') return run;
    const failed = unfinished.get(run.skill);
    if (isFailure(run.outcome) || run.outcome === 'interrupted') unfinished.set(run.skill, run);
    else unfinished.delete(run.skill);
    if (!failed || !isRetryOf(failed, run)) return run;
    const detail = `the run before ended as ${failed.outcome}${failed.detail ? `: ${failed.detail}` : ''}`;
    return { ...run, events: [{ kind: 'retry', detail }, ...(run.events ?? [])] };
  });
}

export function selectActivity(home: string, filters: Filters): ActivityEntry[] {
  if (filters.kind !== 'retry')
    return readActivity(home, { ...filters, pick: (run) => narrowed(run, filters) });
  const { skill, since = -Infinity, until, limit = Infinity } = filters;
  return withRetries(readActivity(home, { skill, since: since - LOOK_BACK, until }))
    .flatMap((run) => narrowed(run, filters) ?? [])
    .filter((run) => Date.parse(run.started_at) >= since)
    .slice(-limit);
}
