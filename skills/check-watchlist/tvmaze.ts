// Asks TVmaze one thing at a time, inside its rate limit.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../rules/time.ts';
import { MIB } from '../../state/read-file.ts';
import { isLoopback, jsonOf, request, statusError } from '../_kit/http.ts';
import { ServiceError } from '../_kit/service-error.ts';
import { readListing, readMatches } from './tvmaze-replies.ts';

// TVmaze allows 20 calls in 10 seconds.
const SPACING = SECOND / 2;
const USUAL_PAUSE = 5 * SECOND;
const LONGEST_PAUSE = 15 * SECOND;
const MOST_TRIES = 3;
// A daily serial has over ten thousand episodes.
const LIMITS = { timeLimit: 10 * SECOND, sizeLimit: 20 * MIB };
const REMEDY = 'Check check-watchlist.base_url in config.yaml';

export class RateLimited extends ServiceError {}

export function openTvmaze(
  url = 'https://api.tvmaze.com',
  spacing = isLoopback(new URL(url).hostname) ? 0 : SPACING,
) {
  let wait = 0;

  async function get<Value>(path: string, read: (json: unknown) => Value | undefined, ifMissing: string) {
    for (let tries = 1; ; tries++) {
      if (wait > 0) await sleep(wait);
      wait = spacing;
      const reply = await request(url + path, LIMITS);
      if (reply.ok) {
        const value = read(jsonOf(reply));
        if (value) return value;
        throw new ServiceError(`its answer is not what TVmaze sends. ${REMEDY}`, 'refused');
      }
      const error = statusError(reply, reply.status === 404 ? ifMissing : REMEDY);
      if (reply.status !== 429) throw error;
      const pause = error.retryAfter ?? USUAL_PAUSE;
      if (tries === MOST_TRIES || pause > LONGEST_PAUSE)
        throw new RateLimited('TVmaze is limiting requests (429)', 'passing', pause);
      wait = Math.max(wait, pause);
    }
  }

  return {
    spacing,
    search: (title: string) => get(`/search/shows?q=${encodeURIComponent(title)}`, readMatches, REMEDY),
    listing(id: number, withEpisodes: boolean) {
      const path = `/shows/${id}?embed[]=seasons&embed[]=nextepisode${withEpisodes ? '&embed[]=episodes' : ''}`;
      return get(path, readListing, `TVmaze has no show ${id}: add it again by its title`);
    },
  };
}

export type Tvmaze = ReturnType<typeof openTvmaze>;
