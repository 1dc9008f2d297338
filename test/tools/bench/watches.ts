// A poll with no ETags to send: ten watches to a repository, twenty checks each, and one in ten newly failing.
import { DAY, HOUR, iso } from '../../../rules/time.ts';
import { TOKEN } from '../../../skills/_kit/github.ts';
import { newWatch } from '../../../skills/watch-prs/commands.ts';
import { type Watch, watches } from '../../../skills/watch-prs/state.ts';
import { saveSecret } from '../../../state/secrets-file.ts';
import { Store } from '../../../state/store.ts';
import type { Fixture } from '../stand-ins/fixture.ts';
import { ACTIONS_APP, serveGitHub } from '../stand-ins/github.ts';
import { MORNING } from './homes.ts';

const CHECKS = Array.from({ length: 20 }, (_, index) => `test (${index})`);

/** 10 watches, or 200. Empty the home's cache before each trial, or later ones get only 304s. */
export async function workload(home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  const size = scale === 1 ? 10 : 200;
  const token = 'benchmark-token';
  // A new hour for each request, so that no number of trials meets the rate limit.
  let hours = 0;
  const github = await serveGitHub({ token, clock: () => MORNING + hours++ * HOUR });
  const added: Watch[] = [];
  for (let number = 1; number <= size; number++) {
    const name = `acme/service-${Math.ceil(number / 10)}`;
    const repository = github.repository(name);
    repository.protection.set(
      'main',
      CHECKS.map((context) => ({ context, app_id: ACTIONS_APP })),
    );
    const { sha } = repository.open(number);
    const first = number % 10 === 0 ? 'failure' : 'in_progress';
    for (const [index, check] of CHECKS.entries())
      repository.check(sha, check, index === 0 ? first : 'success');
    repository.status(sha, 'coverage', 'success');
    const url = `https://github.com/${name}/pull/${number}`;
    added.push(newWatch(added, { url, until: iso(MORNING + DAY), notify: ['passing', 'failing'] }, MORNING));
  }
  // The same server answers the review queue's searches.
  const items = added
    .slice(0, 100)
    .map(({ id, url, added_at }) => ({ title: id, html_url: url, created_at: added_at }));
  const found = { status: 200, body: { total_count: size, incomplete_results: false, items } };
  github.intercept = async (path) => (path.startsWith('/search/') ? found : undefined);
  await new Store(home).update(watches, (file) => ({ ...file, watches: added }));
  await saveSecret(home, TOKEN, token);
  return {
    config: `github: { base_url: "${github.url}" }\nreview-queue: {}\n`,
    size: `${size} watches`,
    close: github.close,
  };
}
