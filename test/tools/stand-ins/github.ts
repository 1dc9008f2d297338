// GitHub's REST API on loopback, as far as a watch uses it, for the tests and the benchmark.
import { hash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { HOUR, SECOND } from '../../../rules/time.ts';
import { serveOnLoopback } from './fixture.ts';

export const ACTIONS_APP = 15368;

interface Pull {
  title: string;
  sha: string;
  base: string;
  state: 'open' | 'closed';
  merged: boolean;
  mergeable: boolean | null;
}

interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string | number>;
}

export const commitNamed = (name: string) => hash('sha1', name);

export const refusal = (status: number, message: string, headers = {}): Answer => ({
  status,
  headers,
  body: { message, documentation_url: 'https://docs.github.com/rest' },
});

/** One page of `items`, with a Link header if there are more. */
function paged(url: URL, items: readonly unknown[], wrap = (page: unknown[]): unknown => page): Answer {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const page = Number(url.searchParams.get('page') ?? 1);
  const last = Math.ceil(items.length / size);
  const link = (to: number, rel: string) => {
    url.searchParams.set('page', String(to));
    return `<${url}>; rel="${rel}"`;
  };
  const links = [
    ...(page > 1 ? [link(page - 1, 'prev')] : []),
    ...(page < last ? [link(page + 1, 'next'), link(last, 'last')] : []),
  ];
  return {
    status: 200,
    body: wrap(items.slice((page - 1) * size, page * size)),
    headers: links.length > 0 ? { link: links.join(', ') } : {},
  };
}

class Repository {
  isPrivate = false;
  readonly pulls = new Map<number, Pull>();
  /** By branch: the checks that its protection requires, and its rulesets' rules. */
  readonly protection = new Map<string, { context: string; app_id?: number | null }[]>();
  readonly rules = new Map<string, object[]>();
  /** By commit, and then by suite and name, since `filter=latest` gives the latest of each suite. */
  readonly #runs = new Map<string, Map<string, object>>();
  /** By commit: the suites that have no runs. */
  readonly emptySuites = new Map<string, { status: string; conclusion?: string; slug?: string }[]>();
  readonly #statuses = new Map<string, Map<string, { state: string }>>();
  readonly #site: string;
  #lastId = 0;

  constructor(name: string) {
    this.#site = `https://github.com/${name}`;
  }

  open(number: number, changes: Partial<Pull> = {}): Pull {
    const sha = commitNamed(`${this.#site}${number}`);
    const pull: Pull = {
      title: 'Fix the login form',
      sha,
      base: 'main',
      state: 'open',
      merged: false,
      mergeable: true,
      ...changes,
    };
    this.pulls.set(number, pull);
    return pull;
  }

  /** `outcome` is a conclusion, or the status of a run that has none yet. */
  check(sha: string, name: string, outcome: string, { app = ACTIONS_APP, suite = 1, ...times } = {}): void {
    const id = ++this.#lastId;
    const isComplete = !['queued', 'in_progress', 'waiting', 'requested', 'pending'].includes(outcome);
    const at = new Date(Date.UTC(2027, 0, 1, 0, id)).toISOString().replace('.000', '');
    const run = {
      id,
      name,
      head_sha: sha,
      app: { id: app },
      check_suite: { id: suite },
      html_url: `${this.#site}/runs/${id}`,
      status: isComplete ? 'completed' : outcome,
      conclusion: isComplete ? outcome : null,
      started_at: at,
      completed_at: isComplete ? at : null,
      ...times,
      output: { title: name, summary: 'A line of the log.\n'.repeat(50) },
    };
    this.#runs.set(sha, (this.#runs.get(sha) ?? new Map()).set(`${app} ${suite} ${name}`, run));
  }

  status(sha: string, context: string, state: string, { app = 0, ...rest } = {}): void {
    const id = ++this.#lastId;
    const avatar_url = `https://avatars.githubusercontent.com/${app ? `in/${app}` : 'u/1'}?v=4`;
    const status = { id, context, state, avatar_url, target_url: `https://ci.example.com/${id}`, ...rest };
    this.#statuses.set(sha, (this.#statuses.get(sha) ?? new Map()).set(context, status));
  }

  answer(url: URL, [kind, name = '', part = '']: string[]): Answer | undefined {
    if (kind === 'pulls') return this.#pull(Number(name));
    if (kind === 'branches') return this.#branch(name);
    if (kind === 'rules') return paged(url, this.rules.get(part) ?? []);
    if (part === 'check-suites') return this.#suites(url, name);
    if (part === 'check-runs') {
      const runs = [...(this.#runs.get(name)?.values() ?? [])].reverse();
      return paged(url, runs, (check_runs) => ({ total_count: runs.length, check_runs }));
    }
    if (part !== 'status') return undefined;
    const all = [...(this.#statuses.get(name)?.values() ?? [])];
    const has = (pattern: RegExp) => all.some(({ state }) => pattern.test(state));
    const state = has(/failure|error/)
      ? 'failure'
      : all.length === 0 || has(/pending/)
        ? 'pending'
        : 'success';
    return paged(url, all, (statuses) => ({ state, sha: name, total_count: all.length, statuses }));
  }

  #suites(url: URL, sha: string): Answer {
    const suites = (this.emptySuites.get(sha) ?? []).map(
      ({ status, conclusion = null, slug = 'github-actions' }) => ({
        status,
        conclusion,
        app: { slug },
        latest_check_runs_count: 0,
      }),
    );
    const runs = this.#runs.get(sha)?.size;
    if (runs)
      suites.push({
        status: 'in_progress',
        conclusion: null,
        app: { slug: 'github-actions' },
        latest_check_runs_count: runs,
      });
    return paged(url, suites, (check_suites) => ({ total_count: suites.length, check_suites }));
  }

  #pull(number: number): Answer | undefined {
    const pull = this.pulls.get(number);
    if (!pull) return undefined;
    const { sha, base, ...fields } = pull;
    const body = {
      ...fields,
      number,
      draft: false,
      head: { sha },
      base: { ref: base },
      html_url: `${this.#site}/pull/${number}`,
      merged_at: pull.merged ? '2027-01-01T00:00:00Z' : null,
      merge_commit_sha: commitNamed(sha),
      body: 'The description, which no watch needs.',
    };
    return { status: 200, body };
  }

  #branch(name: string): Answer {
    const checks = this.protection.get(name) ?? [];
    const enabled = checks.length > 0;
    const required_status_checks = {
      enforcement_level: enabled ? 'non_admins' : 'off',
      contexts: checks.map(({ context }) => context),
      checks: checks.map((check) => ({ app_id: null, ...check })),
    };
    return {
      status: 200,
      body: {
        name,
        protected: enabled || this.rules.has(name),
        protection: { enabled, required_status_checks },
      },
    };
  }
}

export async function serveGitHub({ token, clock }: { token?: string; clock: () => number }) {
  const repositories = new Map<string, Repository>();
  const allowances = new Map<boolean, { remaining: number; reset: number }>();
  const github = {
    /** The one that it accepts. */
    token,
    requests: [] as { method?: string; path: string; authorization?: string; status: number }[],
    /** Asked first. It may answer in GitHub's place, or drop the connection. */
    intercept: undefined as ((path: string) => Promise<Answer | 'drop' | undefined>) | undefined,
    repository(name: string): Repository {
      const repository = repositories.get(name) ?? new Repository(name);
      repositories.set(name, repository);
      return repository;
    },
    /** This hour's, with a token or without. */
    allowance(hasToken: boolean) {
      const known = allowances.get(hasToken);
      const fresh = { remaining: hasToken ? 5000 : 60, reset: Math.floor((clock() + HOUR) / SECOND) };
      const current = known && known.reset * SECOND > clock() ? known : fresh;
      allowances.set(hasToken, current);
      return current;
    },
  };

  function route({ method, url = '', headers }: IncomingMessage): Answer {
    if (!headers['user-agent']) return refusal(403, 'Request forbidden by administrative rules.');
    if (headers['x-github-api-version'] !== '2022-11-28')
      return refusal(400, 'This API version is not supported.');
    const address = new URL(url, `http://${headers.host}`);
    const [, , owner, name, ...rest] = address.pathname
      .replace(/^\/api\/v3/, '')
      .split('/')
      .map(decodeURIComponent);
    const repository = repositories.get(`${owner}/${name}`.toLowerCase());
    const isShown = method === 'GET' && (headers.authorization || !repository?.isPrivate);
    return (isShown && repository?.answer(address, rest)) || refusal(404, 'Not Found');
  }

  function answer(request: IncomingMessage): Answer {
    const { authorization, 'if-none-match': known } = request.headers;
    if (authorization && authorization !== `Bearer ${github.token}`) return refusal(401, 'Bad credentials');
    const allowance = github.allowance(!!authorization);
    let reply = refusal(403, 'API rate limit exceeded.');
    if (allowance.remaining > 0) {
      reply = route(request);
      const etag = `W/"${hash('sha1', JSON.stringify(reply.body))}"`;
      if (reply.status === 200)
        reply =
          etag === known
            ? { status: 304, headers: { etag } }
            : { ...reply, headers: { ...reply.headers, etag } };
      if (reply.status !== 304 || !authorization) allowance.remaining--;
    }
    const limits = {
      'x-ratelimit-limit': authorization ? 5000 : 60,
      'x-ratelimit-remaining': allowance.remaining,
      'x-ratelimit-reset': allowance.reset,
    };
    return { ...reply, headers: { ...reply.headers, ...limits } };
  }

  const server = await serveOnLoopback(async (request, response) => {
    const { method, url: path = '', headers } = request;
    const reply = (await github.intercept?.(path)) ?? answer(request);
    github.requests.push({
      method,
      path,
      authorization: headers.authorization,
      status: reply === 'drop' ? 0 : reply.status,
    });
    if (reply === 'drop') return void request.socket.destroy();
    const always = {
      'content-type': 'application/json; charset=utf-8',
      date: new Date(clock()).toUTCString(),
    };
    response.writeHead(reply.status, { ...always, ...reply.headers }).end(JSON.stringify(reply.body));
  });
  return Object.assign(github, server);
}
