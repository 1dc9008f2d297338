// What `daybell doctor` tries of GitHub and the model. Nothing is saved, and no notice is sent.

import * as z from 'zod/mini';
import { formatMoment } from '../../rules/local-time.ts';
import { MINUTE } from '../../rules/time.ts';
import { apiOf, GitHub, Hidden, TOKEN } from '../_kit/github.ts';
import type { Probe } from '../_kit/hooks.ts';
import { ServiceError } from '../_kit/service-error.ts';
import { partsOf } from './address.ts';
import { snapshotReader } from './look.ts';
import type { Commanding } from './manifest.ts';
import { openModel } from './model/index.ts';
import type { Change } from './model/summary.ts';
import { openPages, type Pages } from './pages.ts';
import { isPolled, watches } from './state.ts';
import { rateLimitFor } from './timing.ts';
import { describeSnapshot } from './wording.ts';

const MOST_REPOSITORIES = 5;
const apiRoot = z.object({ current_user_url: z.string() });
const MADE_UP: Change = {
  repository: 'example/app',
  number: 1,
  title: 'Fix a typo',
  after: 'passed',
  checks: [{ name: 'test', state: 'passed' }],
};

async function tryServer(github: GitHub, pages: Pages): Promise<string> {
  await pages.read('doctor', '/', apiRoot).catch((error) => {
    throw error instanceof Hidden
      ? new ServiceError(`${error.message}. Check github.base_url`, 'refused')
      : error;
  });
  return github.isAnonymous ? 'reached, with no token' : 'the token is accepted';
}

async function gitHubProbes(context: Commanding): Promise<Probe[]> {
  const { home, settings, secrets, clock, zone } = context;
  const file = await context.state.read(watches).catch(() => watches.empty);
  const polled = file.watches.filter(isPolled);
  const token = secrets.get(TOKEN);
  if (polled.length === 0 && !token && !settings.github) return [];

  const now = clock();
  const limit = rateLimitFor(file, !token, now);
  if (limit) {
    const until = formatMoment(Date.parse(limit.until), zone);
    return [{ check: 'github', run: () => Promise.reject(new Error(`Its rate limit holds until ${until}`)) }];
  }
  const github = new GitHub(apiOf(settings), token, clock, now + MINUTE);
  const pages = openPages(github, home, now);
  if (polled.length === 0) return [{ check: 'github', run: () => tryServer(github, pages) }];

  // Access is given by repository, so one watch speaks for each, and one in trouble speaks first.
  const troubledFirst = polled.toSorted((a, b) => Number(!!b.trouble) - Number(!!a.trouble));
  const look = snapshotReader(github, pages);
  return [...Map.groupBy(troubledFirst, ({ url }) => partsOf(url).repository).values()]
    .slice(0, MOST_REPOSITORIES)
    .flatMap((group) => group.slice(0, 1))
    .map((watch) => ({ check: `watch ${watch.id}`, run: () => look(watch).then(describeSnapshot) }));
}

function modelProbes(context: Commanding): Probe[] {
  const model = openModel({ ...context, dryRun: false });
  if (!model) return [];
  const run = async () => {
    const { reason } = await model.summarise(MADE_UP);
    if (reason) throw new Error(`It gave no summary: ${reason}`);
    return 'it summarised a made-up pull request';
  };
  return [{ check: 'model', run }];
}

export default async function probes(context: Commanding): Promise<Probe[]> {
  return [...(await gitHubProbes(context)), ...modelProbes(context)];
}
