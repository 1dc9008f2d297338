// What one commit's check runs and statuses come to, given what is required.

import { oneLine, shortened } from '../../rules/wording.ts';
import type { CheckRun, CheckSuite, Status } from './replies.ts';
import type { Requirements } from './requirements.ts';
import type { Check, Snapshot } from './state.ts';

const STATES = ['failing', 'pending', 'passed'] as const;
const PASSING = ['success', 'neutral', 'skipped'];
const LONGEST_LINK = 500;
const UNREPORTED = 'not reported yet';
const UNAPPROVED = 'waits for approval';

interface Report extends Check {
  /** Undefined for a status that does not show which app set it. */
  app: number | undefined;
}

export type Verdict = Pick<Snapshot, 'result' | 'judged' | 'doubt' | 'counts' | 'checks'>;

/** Whoever opens a pull request writes its title and its checks' names. */
export const inert = (text: string) => shortened(oneLine(text.slice(0, 1000)), 100);

function linkOf(url: string | null | undefined): string | null {
  if (!url || url.length > LONGEST_LINK || !/^https?:/i.test(url) || !URL.canParse(url)) return null;
  return new URL(url).href;
}

const stateOf = (conclusion: string): Check['state'] =>
  PASSING.includes(conclusion) ? 'passed' : conclusion === 'pending' ? 'pending' : 'failing';

/**
 * Two workflows may each have a job called "build". One push starts both, though either job may wait
 * for others of its own. A workflow that is run again starts afterwards.
 */
function ranBeside(older: CheckRun, newest: CheckRun, newestSuiteStarted: string | undefined): boolean {
  return (
    older.check_suite?.id !== newest.check_suite?.id &&
    !['cancelled', 'stale'].includes(older.conclusion ?? '') &&
    !!newestSuiteStarted &&
    (!older.completed_at || newestSuiteStarted < older.completed_at)
  );
}

/** GitHub's `filter=latest` is the latest of each suite, so it still lists runs that were replaced. */
function currentRuns(runs: readonly CheckRun[]): CheckRun[] {
  const suites = Map.groupBy(runs, ({ check_suite }) => String(check_suite?.id));
  const starts = new Map(
    [...suites].map(([id, own]) => [id, own.flatMap(({ started_at }) => started_at ?? []).sort()[0]]),
  );
  return [...Map.groupBy(runs, ({ app, name }) => `${app?.id} ${name}`).values()].flatMap((namesakes) => {
    const newest = namesakes.reduce((a, b) => ((b.id ?? 0) > (a.id ?? 0) ? b : a));
    const started = starts.get(String(newest.check_suite?.id));
    return namesakes.filter((run) => run === newest || ranBeside(run, newest, started));
  });
}

function ofRun({ name, status, conclusion, app, html_url }: CheckRun): Report {
  const outcome = status === 'completed' ? conclusion : undefined;
  const state = outcome ? stateOf(outcome) : 'pending';
  return { name, state, detail: outcome ?? status, url: html_url ?? null, app: app?.id ?? 0 };
}

function ofStatus({ context, state, target_url, avatar_url }: Status): Report {
  // A status names no app, but an app's avatar is filed under its id.
  const app = Number(/\/in\/(\d+)/.exec(avatar_url ?? '')?.[1]) || undefined;
  return { name: context, state: stateOf(state), detail: state, url: target_url ?? null, app };
}

/**
 * A workflow with no runs shows only in its suite: it is queued, could not start, or comes from a fork and
 * needs approval. Other apps get a suite for every commit, even one that they will never check.
 */
function ofSuite({ status, conclusion, app, latest_check_runs_count: runs }: CheckSuite): Check | [] {
  if (runs) return [];
  const workflow = { name: 'GitHub Actions', url: null };
  const detail = conclusion ?? status ?? 'queued';
  if (detail === 'action_required') return { ...workflow, state: 'pending', detail: UNAPPROVED };
  if (app?.slug !== 'github-actions') return [];
  if (status !== 'completed') return { ...workflow, state: 'pending', detail };
  return detail.endsWith('failure') ? { ...workflow, state: 'failing', detail } : [];
}

export const isUnapprovedWorkflow = ({ state, detail }: Check) =>
  state === 'pending' && detail === UNAPPROVED;

/** GitHub holds a job until its environment's reviewer approves, or its timer runs out. */
export const isHeldJob = ({ state, detail }: Check) => state === 'pending' && detail === 'waiting';

export const awaitsApproval = (check: Check) => isUnapprovedWorkflow(check) || isHeldJob(check);

function resultOf(counts: Snapshot['counts'], doubt: string | null): Snapshot['result'] {
  if (counts.failing > 0) return 'failing';
  // With no checks at all, CI has not started.
  if (counts.pending > 0 || counts.passed === 0) return 'pending';
  return doubt ? 'unavailable' : 'passed';
}

export const totalOf = ({ counts }: Verdict) => counts.failing + counts.pending + counts.passed;

/** Just after a push, the quickest check may be the only one to have reported. The others get one more poll. */
export function awaitingTheRest(verdict: Verdict, ofEarlierCommit: Verdict): Verdict {
  const pending = totalOf(ofEarlierCommit) - totalOf(verdict);
  const isEarly = verdict.result === 'passed' && verdict.judged === 'reported' && pending > 0;
  return isEarly ? { ...verdict, result: 'pending', counts: { ...verdict.counts, pending } } : verdict;
}

export function judge(
  runs: readonly CheckRun[],
  statuses: readonly Status[],
  requirements: Requirements,
  suites: readonly CheckSuite[],
): Verdict {
  const { named, hasUnnamed, unread } = requirements;
  const reports = [...currentRuns(runs).map(ofRun), ...statuses.map(ofStatus)];
  const byName = Map.groupBy(reports, ({ name }) => name);
  const doubts =
    unread.length > 0 ? [`the required checks could not be read from ${unread.join(' or ')}`] : [];

  const required = named.flatMap(({ name, app }): Check[] => {
    const found = (byName.get(name) ?? []).filter((report) => !app || (report.app ?? app) === app);
    if (found.length === 0) return [{ name, state: 'pending', detail: UNREPORTED, url: null }];
    if (app && !found.some((report) => report.app === app))
      doubts.push(`GitHub does not show that ${inert(name)} came from the app that must report it`);
    return found;
  });
  const judgesAll = named.length === 0 || hasUnnamed || unread.length > 0;
  const workflows = suites.flatMap(ofSuite);
  const judged = [...new Set([...required, ...(judgesAll ? [...reports, ...workflows] : [])])];

  const [failing = [], pending = [], passed = []] = STATES.map((state) =>
    judged.filter((check) => check.state === state),
  );
  const counts = { failing: failing.length, pending: pending.length, passed: passed.length };
  const doubt = doubts[0] ?? null;
  // It is not a required check itself, but it may be why one has not reported.
  const isMissingOne = required.some(({ detail }) => detail === UNREPORTED);
  const unapproved = judgesAll || isMissingOne ? workflows.filter(isUnapprovedWorkflow).slice(0, 1) : [];
  const others = pending.filter((check) => !awaitsApproval(check));
  return {
    result: resultOf(counts, doubt),
    judged: judgesAll ? 'reported' : 'required',
    doubt,
    counts,
    checks: [failing, unapproved, pending.filter(isHeldJob), others, passed]
      // They are sorted by name, since GitHub's order can change between two checks.
      .flatMap((checks) => checks.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)))
      .map(({ name, state, detail, url }) => ({
        name: inert(name),
        state,
        detail: inert(detail.replaceAll('_', ' ')),
        url: linkOf(url),
      })),
  };
}
