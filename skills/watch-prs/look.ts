// One look at a pull request: its head commit, that commit's checks, and what its base branch requires.
import { HOUR } from '../../rules/time.ts';
import { type GitHub, Hidden, SET_TOKEN } from '../_kit/github.ts';
import { ServiceError } from '../_kit/service-error.ts';
import { partsOf, sitesOf } from './address.ts';
import { awaitingTheRest, inert, judge, type Verdict } from './judge.ts';
import { PAGE_SIZE, type Pages } from './pages.ts';
import * as replies from './replies.ts';
import { type Requirements, requirementsOf } from './requirements.ts';
import type { Snapshot, Watch } from './state.ts';

const MOST_PUSHES = 3;
const NO_CHECKS = { judged: 'reported', doubt: null, counts: { failing: 0, pending: 0, passed: 0 } } as const;

const branchGroup = (url: string, branch: string) => `${partsOf(url).repository} ${inert(branch)}`;

/** The groups of pages that a watch will read again. */
export function groupsOf({ id, url, snapshot }: Watch): string[] {
  return snapshot ? [id, branchGroup(url, snapshot.branch)] : [id];
}

function unlessHidden(error: unknown): undefined {
  if (!(error instanceof Hidden)) throw error;
}

const needing = (what: string) => (error: unknown) => {
  throw error instanceof Hidden ? new ServiceError(`${error.message} for ${what}`, 'access') : error;
};

export class Looker {
  readonly #github: GitHub;
  readonly #pages: Pages;
  /** Read once a run, however many watches share the branch. */
  readonly #requirements = new Map<string, Promise<Requirements>>();

  constructor(github: GitHub, pages: Pages) {
    this.#github = github;
    this.#pages = pages;
  }

  async look(watch: Watch): Promise<Snapshot> {
    if (!sitesOf(this.#github.api).includes(partsOf(watch.url).site))
      throw new ServiceError(
        'github.base_url now names another server. Put it back, or cancel the watch',
        'access',
      );
    let pull = await this.#pull(watch);
    for (let pushes = 0; pushes < MOST_PUSHES; pushes++) {
      if (pull.state === 'closed')
        return snapshotOf(watch, pull, {
          ...NO_CHECKS,
          checks: [],
          result: pull.merged ? 'merged' : 'closed',
        });
      const verdict = await this.#verdict(watch, pull);
      if (verdict.result !== 'passed') return snapshotOf(watch, pull, verdict);
      // A pass ends the watch, so it must not belong to a commit that was replaced while it was read.
      const { head, base } = pull;
      pull = await this.#pull(watch);
      if (pull.state === 'open' && pull.head.sha === head.sha && pull.base.ref === base.ref)
        return snapshotOf(watch, pull, verdict);
    }
    throw new ServiceError('its head commit kept changing while it was read', 'passing');
  }

  async #pull({ id, url }: Watch): Promise<replies.Pull> {
    const { repository, number } = partsOf(url);
    const remedy = this.#github.isAnonymous
      ? `Check its address or, if it is private, run ${SET_TOKEN}`
      : 'Check its address, and that the token may read its repository';
    const [pull] = await this.#pages
      .read({ path: `/repos/${repository}/pulls/${number}`, schema: replies.pull, group: id })
      .catch(needing(`the pull request. ${remedy}`));
    return pull as replies.Pull;
  }

  async #verdict({ id: group, url }: Watch, { head, base }: replies.Pull): Promise<Verdict> {
    const commit = `/repos/${partsOf(url).repository}/commits/${head.sha}`;
    // Before the runs, so that a workflow that starts between the two reads is seen by one of them.
    const suites = await this.#pages
      .read({ path: `${commit}/check-suites?per_page=${PAGE_SIZE}`, schema: replies.checkSuites, group })
      .catch(unlessHidden);
    const runs = await this.#pages
      .read({
        path: `${commit}/check-runs?filter=latest&per_page=${PAGE_SIZE}`,
        schema: replies.checkRuns,
        group,
      })
      .catch(
        needing('its check runs. A fine-grained token cannot read a private repository’s: use a classic one'),
      );
    const statuses = await this.#pages
      .read({ path: `${commit}/status?per_page=${PAGE_SIZE}`, schema: replies.combinedStatus, group })
      .catch(needing('its commit statuses. Let the token read them'));
    const judgeBy = async (maxAge: number) =>
      judge(
        runs.flatMap(({ check_runs }) => check_runs),
        statuses.flatMap((page) => page.statuses),
        await this.#requirementsOf(url, base.ref, maxAge),
        suites?.flatMap(({ check_suites }) => check_suites) ?? [],
      );
    // On a small allowance, requirements are read once an hour, and again before a pass is believed.
    const provisional = this.#github.allowance ? await judgeBy(HOUR) : undefined;
    return provisional && provisional.result !== 'passed' ? provisional : judgeBy(0);
  }

  #requirementsOf(url: string, branch: string, maxAge: number): Promise<Requirements> {
    const { repository } = partsOf(url);
    const name = encodeURIComponent(branch);
    const read = async () => {
      const from = { group: branchGroup(url, branch), maxAge };
      const protection = await this.#pages
        .read({ ...from, path: `/repos/${repository}/branches/${name}`, schema: replies.branch })
        .catch(unlessHidden);
      const rules = await this.#pages
        .read({
          ...from,
          path: `/repos/${repository}/rules/branches/${name}?per_page=${PAGE_SIZE}`,
          schema: replies.rules,
        })
        .catch((error) => (error instanceof Hidden && error.isNotInPlan ? [] : unlessHidden(error)));
      return requirementsOf(protection?.[0], rules?.flat());
    };
    const key = `${repository} ${name} ${maxAge}`;
    const reading = this.#requirements.get(key) ?? read();
    this.#requirements.set(key, reading);
    return reading;
  }
}

function snapshotOf({ snapshot: last }: Watch, pull: replies.Pull, verdict: Verdict): Snapshot {
  const commit = pull.head.sha;
  const wasMergeable = !(last?.commit === commit && last.has_conflict);
  return {
    title: inert(pull.title ?? ''),
    commit,
    branch: inert(pull.base.ref),
    has_conflict: pull.state === 'open' && !(pull.mergeable ?? wasMergeable),
    ...(last && last.commit !== commit ? awaitingTheRest(verdict, last) : verdict),
  };
}
