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

/** Gives the function that looks at one watch's pull request. */
export function snapshotReader(github: GitHub, pages: Pages): (watch: Watch) => Promise<Snapshot> {
  // They are read once a run, however many watches share the branch.
  const requirements = new Map<string, Promise<Requirements>>();

  async function readPull({ id, url }: Watch): Promise<replies.Pull> {
    const { repository, number } = partsOf(url);
    const remedy = github.isAnonymous
      ? `Check its address or, if it is private, run ${SET_TOKEN}`
      : 'Check its address, and that the token may read its repository';
    const [pull] = await pages
      .read(id, `/repos/${repository}/pulls/${number}`, replies.pull)
      .catch(needing(`the pull request. ${remedy}`));
    return pull as replies.Pull;
  }

  function readRequirements(url: string, branch: string, maxAge: number): Promise<Requirements> {
    const root = `/repos/${partsOf(url).repository}`;
    const name = encodeURIComponent(branch);
    const group = branchGroup(url, branch);
    return requirements.getOrInsertComputed(`${root} ${name} ${maxAge}`, async () => {
      const protection = await pages
        .read(group, `${root}/branches/${name}`, replies.branch, maxAge)
        .catch(unlessHidden);
      const rules = await pages
        .read(group, `${root}/rules/branches/${name}?per_page=${PAGE_SIZE}`, replies.rules, maxAge)
        .catch((error) => (error instanceof Hidden && error.isNotInPlan ? [] : unlessHidden(error)));
      return requirementsOf(protection?.[0], rules?.flat());
    });
  }

  async function readVerdict({ id, url }: Watch, { head, base }: replies.Pull): Promise<Verdict> {
    const commit = `/repos/${partsOf(url).repository}/commits/${head.sha}`;
    // Suites are read before runs, so that a workflow that starts between the two reads is seen by one of them.
    const suites = await pages
      .read(id, `${commit}/check-suites?per_page=${PAGE_SIZE}`, replies.checkSuites)
      .catch(unlessHidden);
    const runs = await pages
      .read(id, `${commit}/check-runs?filter=latest&per_page=${PAGE_SIZE}`, replies.checkRuns)
      .catch(
        needing('its check runs. A fine-grained token cannot read a private repository’s: use a classic one'),
      );
    const statuses = await pages
      .read(id, `${commit}/status?per_page=${PAGE_SIZE}`, replies.combinedStatus)
      .catch(needing('its commit statuses. Let the token read them'));
    const judgeBy = async (maxAge: number) =>
      judge(
        runs.flatMap(({ check_runs }) => check_runs),
        statuses.flatMap((page) => page.statuses),
        await readRequirements(url, base.ref, maxAge),
        suites?.flatMap(({ check_suites }) => check_suites) ?? [],
      );
    // On a small allowance, requirements are read once an hour, and again before a pass is believed.
    const provisional = github.allowance ? await judgeBy(HOUR) : undefined;
    return provisional && provisional.result !== 'passed' ? provisional : judgeBy(0);
  }

  return async (watch) => {
    if (!sitesOf(github.api).includes(partsOf(watch.url).site))
      throw new ServiceError(
        'github.base_url now names another server. Put it back, or cancel the watch',
        'access',
      );
    let pull = await readPull(watch);
    for (let pushes = 0; pushes < MOST_PUSHES; pushes++) {
      if (pull.state === 'closed')
        return snapshotOf(watch, pull, {
          ...NO_CHECKS,
          checks: [],
          result: pull.merged ? 'merged' : 'closed',
        });
      const verdict = await readVerdict(watch, pull);
      if (verdict.result !== 'passed') return snapshotOf(watch, pull, verdict);
      // A pass ends the watch, so it must not belong to a commit that was replaced while it was read.
      const { head, base } = pull;
      pull = await readPull(watch);
      if (pull.state === 'open' && pull.head.sha === head.sha && pull.base.ref === base.ref)
        return snapshotOf(watch, pull, verdict);
    }
    throw new ServiceError('its head commit kept changing while it was read', 'passing');
  };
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
