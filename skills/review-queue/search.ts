// Asks GitHub which pull requests wait for the owner, and which of theirs are open.

import * as z from 'zod/mini';
import { messageOf, UsageError } from '../../rules/errors.ts';
import { SECOND } from '../../rules/time.ts';
import { oneLine } from '../../rules/wording.ts';
import { instantField } from '../../state/state-file.ts';
import { apiOf, GitHub, SET_TOKEN, TOKEN } from '../_kit/github.ts';
import type { Commanding } from './manifest.ts';

const PATIENCE = 30 * SECOND;
const OPEN = 'is:pr is:open archived:false';
const ADDRESS = /^https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)$/;

const reply = z.object({
  total_count: z.number(),
  incomplete_results: z.boolean(),
  items: z.array(
    z.object({
      title: z.string(),
      html_url: z.string().check(z.regex(ADDRESS)),
      created_at: instantField,
      draft: z.optional(z.boolean()),
      user: z.nullish(z.object({ login: z.string() })),
    }),
  ),
});

export interface PullRequest {
  /** "owner/repo#7" */
  name: string;
  title: string;
  url: string;
  author: string | null;
  created_at: string;
  draft: boolean;
}

export interface Found {
  /** The oldest hundred at most, oldest first. */
  pull_requests: PullRequest[];
  /** Null when it is not known, and then `unknown` says why. */
  total: number | null;
  unknown: string | null;
}

export interface Queue {
  to_review: Found;
  mine: Found;
}

function readReply(text: string): Found {
  const { data } = reply.safeParse(JSON.parse(text));
  if (!data) throw new SyntaxError('It has the wrong shape.');
  const { total_count, incomplete_results: isIncomplete, items } = data;
  const found = items.map(({ title, html_url: url, user, created_at, draft = false }) => ({
    name: url.replace(ADDRESS, '$1#$2'),
    title: oneLine(title),
    url,
    author: user ? oneLine(user.login) : null,
    created_at,
    draft,
  }));
  return {
    pull_requests: found.sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at)),
    total: isIncomplete ? null : total_count,
    unknown: isIncomplete ? 'GitHub did not finish its search' : null,
  };
}

async function search(github: GitHub, terms: string): Promise<Found> {
  const query = new URLSearchParams({
    q: `${OPEN} ${terms}`,
    sort: 'created',
    order: 'asc',
    per_page: '100',
  });
  try {
    return readReply((await github.get(`${github.api}/search/issues?${query}`)).text);
  } catch (error) {
    const unknown =
      error instanceof SyntaxError ? 'GitHub’s answer was not a list of pull requests' : messageOf(error);
    return { pull_requests: [], total: null, unknown };
  }
}

export async function readQueue({
  options,
  settings,
  secrets,
  clock,
}: Pick<Commanding, 'options' | 'settings' | 'secrets' | 'clock'>): Promise<Queue> {
  if (!options) throw new UsageError('The review queue is off. Add `review-queue: {}` to config.yaml.');
  const token = secrets.get(TOKEN);
  if (!token) throw new UsageError(`GitHub needs a token to know who you are. Set one with ${SET_TOKEN}.`);
  const github = new GitHub(apiOf(settings), token, clock, clock() + PATIENCE);
  // GitHub asks for one request at a time, and a refused token then costs only one.
  return {
    to_review: await search(github, `draft:false ${options.teams ? '' : 'user-'}review-requested:@me`),
    mine: await search(github, 'author:@me'),
  };
}
