// Runs one skill: claims its occurrence, runs its chain and then the skill, and records the outcome.

import { withReading } from '../../rules/clock.ts';
import { judge, missedDates } from '../../rules/due.ts';
import {
  type Claim,
  type Ending,
  isFailure,
  newRecord,
  type RunRecord,
  runKey,
  withClaim,
  withEnding,
} from '../../rules/run-record.ts';
import { iso, MINUTE } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import { WHATEVER_IS_DUE } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { type ActivityEvent, logActivity } from '../../state/activity.ts';
import { newClaim } from '../../state/claims.ts';
import { runs, withRecord } from '../../state/files/runs.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { type Chain, startChain } from './chain.ts';
import type { Host, Job } from './job.ts';
import { ask, findSkill, runningWhenDue } from './manifests.ts';
import type { Report } from './reports.ts';
import type { Session } from './session.ts';

// A claim outlasts the skills' time limits by this much, to allow for starting processes, locks and delivery.
const LEASE_MARGIN = 2 * MINUTE;
const LONGEST_DETAIL = 1000;

interface Run extends Pick<Job, 'runKey' | 'scheduled'> {
  occurrence: string;
  chain: Chain;
  /** Only a scheduled run has a claim. */
  claim?: Claim;
  runOthers?: () => Promise<void>;
  events?: ActivityEvent[];
}

function closed(record: RunRecord, claim: Claim | undefined, ending: Ending, isLastTry?: boolean): RunRecord {
  if (!claim) return { ...record, last: ending };
  // If the claim was taken over meanwhile, the record is its new holder's to close.
  if (record.attempt?.claim?.id !== claim.id) return record;
  if (isLastTry) return withEnding(record, ending, 'never');
  return withEnding(record, ending, ending.outcome === 'interrupted' ? 'at once' : 'later');
}

export class Runner {
  readonly reports: Report[] = [];
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Runs the skill outside its schedule, which this neither needs nor uses up. */
  async runNow(skill: Skill, occurrence: string, host?: Host, events?: ActivityEvent[]): Promise<Report> {
    const runKey = `${iso(this.#session.clock())}/${uniqueId()}`;
    using chain = await startChain(this.#session, skill, host);
    return await this.#perform(skill, { occurrence, runKey, chain, events });
  }

  /** Runs it because the owner asked, and notes that in the activity log. */
  runByHand(skill: Skill): Promise<Report> {
    return this.runNow(skill, 'manual', undefined, [{ kind: 'command', detail: 'run' }]);
  }

  /** Runs the heartbeat without its chain, so that the owner need not wait a quarter of an hour for its checks. */
  runChecks(): Promise<Report> {
    return this.runNow({ ...findSkill(this.#session, 'heartbeat'), chain: [] }, iso(this.#session.clock()));
  }

  /** Runs a skill that has no schedule, if its manifest says that there is work for it. */
  async runIfWanted(name: string): Promise<Report | undefined> {
    const skill = findSkill(this.#session, name);
    if (this.#session.signal?.aborted || !(await ask(this.#session, skill, 'isWanted'))) return undefined;
    return this.runNow(skill, iso(this.#session.clock()));
  }

  /** Gives no report if the skill is not due, or another process got there first. */
  async runIfDue(skill: Skill, runOthers?: Run['runOthers']): Promise<Report | undefined> {
    const { signal, clock, asRunner: state } = this.#session;
    const { name, schedule } = skill;
    if (!schedule || signal?.aborted) return undefined;
    using chain = await startChain(this.#session, skill);
    const now = clock();
    const zone = await this.#session.zone(now);
    const claim = newClaim(now, this.#longestRun(skill) + LEASE_MARGIN);

    const { before, after } = await state.update(runs, (file) => {
      const record = file.skills[name] ?? newRecord(now);
      const { standing, occurrence } = judge(schedule, record, now, zone);
      return standing === 'due' ? withRecord(file, name, withClaim(record, occurrence.id, claim)) : file;
    });
    const attempt = after.skills[name]?.attempt;
    if (attempt?.claim?.id !== claim.id) return undefined;

    const record = before.skills[name] ?? newRecord(now);
    const { id: occurrence, dueAt, lapsesAt } = judge(schedule, record, now, zone).occurrence;
    const firstAttemptAt = Math.min(Date.parse(attempt.first_at), now);
    const missed = missedDates(schedule, record, now, zone);
    const scheduled = { occurrence, dueAt, lapsesAt, firstAttemptAt, missed };
    const key = runKey(record, occurrence);
    return await this.#perform(skill, { occurrence, runKey: key, scheduled, chain, claim, runOthers });
  }

  #longestRun({ timeLimit, chain = [], thenChain = [] }: Skill): number {
    const steps = [...chain, ...thenChain].flatMap((step) =>
      step === WHATEVER_IS_DUE ? runningWhenDue(this.#session) : findSkill(this.#session, step),
    );
    return steps.reduce((sum, step) => sum + this.#longestRun(step), timeLimit);
  }

  async #runSteps({ chain, occurrence, runOthers }: Run): Promise<Job['steps']> {
    const steps: Job['steps'] = {};
    for (const { step, host } of chain.steps) {
      if (this.#session.signal?.aborted) break;
      if (host) {
        const { finished, detail, outcome } = await this.runNow(
          findSkill(this.#session, step),
          occurrence,
          host,
        );
        steps[step] = finished ? { data: finished.data } : { failure: detail ?? outcome };
      } else await runOthers?.();
    }
    return steps;
  }

  async #perform({ name, own, timeLimit, reportsInBrief, runsOnce }: Skill, run: Run): Promise<Report> {
    const { home, settings, configText, clock, mode, signal, asRunner: state } = this.#session;
    const { occurrence, runKey, scheduled, chain, claim } = run;
    const steps = await this.#runSteps(run);

    const now = clock();
    const zone = await this.#session.zone(now);
    const dryRun = mode === 'preview';
    const ownSkills = own ? [] : this.#session.ownSkills;
    const byHand = occurrence === 'manual';
    const job = { skill: name, own, ownSkills, home, now, zone, settings, dryRun, byHand, steps };
    const started = performance.now();
    const result = await chain.host.run({ ...job, runKey, scheduled, configText }, timeLimit, signal);
    const duration = Math.round(performance.now() - started);

    const told = result.detail ?? result.finished?.warnings?.join(' ') ?? '';
    const detail = oneLine(told).slice(0, LONGEST_DETAIL) || undefined;
    const report: Report = { ...result, detail, skill: name, occurrence };
    this.reports.push(report);
    // Later steps run before the record is closed, so that a night that is cut short is taken up again.
    for (const step of chain.laterSteps)
      if (!signal?.aborted) await this.runNow(findSkill(this.#session, step), occurrence);
    if (dryRun) return report;

    const isCutShort = result.outcome === 'ok' && chain.laterSteps.length > 0 && signal?.aborted;
    const outcome = isCutShort ? 'interrupted' : result.outcome;
    const at = iso(clock());
    await state.update(runs, (file) => {
      const record = file.skills[name] ?? newRecord(now);
      const since = reportsInBrief && isFailure(outcome) ? (record.last?.in_brief_since ?? at) : undefined;
      const ending = { outcome, at, detail, in_brief_since: since };
      // A step back is left for the start of a tick, when nothing is running.
      const read = file.clock && withReading(file.clock, Math.max(clock(), file.clock.at));
      return {
        ...withRecord(file, name, closed(record, claim, ending, result.isFinal || runsOnce)),
        clock: read,
      };
    });
    const events = [...(run.events ?? []), ...(result.events ?? [])];
    logActivity(home, {
      skill: name,
      occurrence,
      started_at: iso(now),
      outcome,
      zone,
      duration_ms: duration,
      detail,
      events: events.length > 0 ? events : undefined,
    });
    return report;
  }
}
