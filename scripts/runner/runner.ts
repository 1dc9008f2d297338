// Runs one skill: claims its occurrence, runs its chain and then the skill, and records the outcome.

import { withReading } from '../../rules/clock.ts';
import { judge, missedDates } from '../../rules/due.ts';
import {
  type Ending,
  isFailure,
  newRecord,
  type RunRecord,
  runKey,
  withClaim,
  withEnding,
} from '../../rules/run-record.ts';
import type { Schedule } from '../../rules/schedule.ts';
import { iso, MINUTE } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import { WHATEVER_IS_DUE } from '../../skills/_kit/manifest.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { type ActivityEvent, logActivity } from '../../state/activity.ts';
import { newClaim } from '../../state/claims.ts';
import { runs, withRecord } from '../../state/files/runs.ts';
import { uniqueId } from '../../state/unique-id.ts';
import { type Chain, withChain } from './chain.ts';
import type { Host, Job, JobResult } from './job.ts';
import { ask, findSkill, runningWhenDue } from './manifests.ts';
import type { Report } from './reports.ts';
import type { Session } from './session.ts';

// A claim outlasts the skills' time limits by this much, to allow for starting processes, locks and delivery.
const LEASE_MARGIN = 2 * MINUTE;
const LONGEST_DETAIL = 1000;

export class Runner {
  readonly reports: Report[] = [];
  readonly #session: Session;
  #askedFor?: string;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Runs the skill outside its schedule, which this neither needs nor uses up. */
  async runNow(skill: Skill, occurrence: string, host?: Host): Promise<Report> {
    const key = `${iso(this.#session.clock())}/${uniqueId()}`;
    return withChain(this.#session, skill, host, (chain) =>
      this.#perform(skill, occurrence, { runKey: key, chain }, (record, last) => ({ ...record, last })),
    );
  }

  /** Runs it because the owner asked, and notes that in the activity log. */
  runByHand(skill: Skill): Promise<Report> {
    this.#askedFor = skill.name;
    return this.runNow(skill, 'manual');
  }

  /** The heartbeat's checks without its chain, so that the owner need not wait a quarter of an hour for them. */
  runChecks(): Promise<Report> {
    return this.runNow({ ...findSkill(this.#session, 'heartbeat'), chain: [] }, iso(this.#session.clock()));
  }

  /** Runs a skill that has no schedule, if its manifest says that there is work for it. */
  async runIfWanted(name: string): Promise<Report | undefined> {
    const skill = findSkill(this.#session, name);
    if (this.#session.signal?.aborted || !(await ask(this.#session, skill, 'isWanted'))) return undefined;
    return this.runNow(skill, iso(this.#session.clock()));
  }

  /** Undefined when it is not due, or another process got there first. */
  async runIfDue(skill: Skill, runOthers?: () => Promise<void>): Promise<Report | undefined> {
    const { signal } = this.#session;
    const { schedule } = skill;
    if (!schedule || signal?.aborted) return undefined;
    return withChain(this.#session, skill, undefined, (chain) =>
      this.#claimAndPerform(skill, schedule, chain, runOthers),
    );
  }

  async #claimAndPerform(
    skill: Skill,
    schedule: Schedule,
    chain: Chain,
    runOthers?: () => Promise<void>,
  ): Promise<Report | undefined> {
    const { asRunner: state } = this.#session;
    const { name } = skill;
    const now = this.#session.clock();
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
    const { id, dueAt, lapsesAt } = judge(schedule, record, now, zone).occurrence;
    const firstAttemptAt = Math.min(Date.parse(attempt.first_at), now);
    const scheduled = {
      occurrence: id,
      dueAt,
      lapsesAt,
      firstAttemptAt,
      missed: missedDates(schedule, record, now, zone),
    };

    // If the claim was taken over meanwhile, the record is its new holder's to close.
    return this.#perform(
      skill,
      id,
      { runKey: runKey(record, id), scheduled, chain, runOthers },
      (current, ending, { isFinal }) => {
        if (current.attempt?.claim?.id !== claim.id) return current;
        const isLastTry = isFinal || skill.runsOnce;
        return withEnding(
          current,
          ending,
          isLastTry ? 'never' : ending.outcome === 'interrupted' ? 'at once' : 'later',
        );
      },
    );
  }

  #longestRun({ timeLimit, chain = [], thenChain = [] }: Skill): number {
    const steps = [...chain, ...thenChain].flatMap((step) =>
      step === WHATEVER_IS_DUE ? runningWhenDue(this.#session) : findSkill(this.#session, step),
    );
    return steps.reduce((sum, step) => sum + this.#longestRun(step), timeLimit);
  }

  async #perform(
    { name, own, timeLimit, reportsInBrief }: Skill,
    occurrence: string,
    {
      chain,
      runOthers,
      ...run
    }: Pick<Job, 'runKey' | 'scheduled'> & { chain: Chain; runOthers?: () => Promise<void> },
    record: (current: RunRecord, ending: Ending, result: JobResult) => RunRecord,
  ): Promise<Report> {
    const { home, settings, clock, mode, signal, asRunner: state } = this.#session;
    const steps: Job['steps'] = {};
    for (const { step, host } of chain.steps) {
      if (signal?.aborted) break;
      const report = await (host
        ? this.runNow(findSkill(this.#session, step), occurrence, host)
        : runOthers?.());
      if (report)
        steps[step] = report.finished
          ? { data: report.finished.data }
          : { failure: report.detail ?? report.outcome };
    }

    const now = clock();
    const zone = await this.#session.zone(now);
    const dryRun = mode === 'preview';
    const ownSkills = own ? [] : this.#session.ownSkills;
    const byHand = occurrence === 'manual';
    const job = { skill: name, own, ownSkills, home, now, zone, settings, dryRun, byHand, steps, ...run };
    const started = performance.now();
    const result = await chain.own.run({ ...job, configText: this.#session.configText }, timeLimit, signal);
    const duration = Math.round(performance.now() - started);

    const { outcome } = result;
    const detail =
      oneLine(result.detail ?? result.finished?.warnings?.join(' ') ?? '').slice(0, LONGEST_DETAIL) ||
      undefined;
    const report: Report = { ...result, detail, skill: name, occurrence };
    this.reports.push(report);
    // Later steps run before the record is closed, so that a night that is cut short is taken up again.
    for (const step of chain.laterSteps)
      if (!signal?.aborted) await this.runNow(findSkill(this.#session, step), occurrence);
    if (dryRun) return report;

    const isCutShort = outcome === 'ok' && chain.laterSteps.length > 0 && signal?.aborted;
    const ending: Ending = { outcome: isCutShort ? 'interrupted' : outcome, at: iso(clock()), detail };
    await state.update(runs, (file) => {
      const current = file.skills[name] ?? newRecord(now);
      const failingSince =
        reportsInBrief && isFailure(outcome) ? (current.last?.in_brief_since ?? ending.at) : undefined;
      const closed = record(current, { ...ending, in_brief_since: failingSince }, result);
      // A step back is left for the start of a tick, when nothing is running.
      const read = file.clock && withReading(file.clock, Math.max(clock(), file.clock.at));
      return { ...withRecord(file, name, closed), clock: read };
    });
    const asked: ActivityEvent[] =
      byHand && name === this.#askedFor ? [{ kind: 'command', detail: 'run' }] : [];
    const events = [...asked, ...(result.events ?? [])];
    logActivity(home, {
      skill: name,
      occurrence,
      started_at: iso(now),
      outcome: ending.outcome,
      zone,
      duration_ms: duration,
      detail,
      events: events.length > 0 ? events : undefined,
    });
    return report;
  }
}
