// Finds the watch that the owner means.

import { findOne } from '../_kit/find.ts';
import { apiOf } from '../_kit/github.ts';
import { parseAddress } from './address.ts';
import type { Commanding } from './manifest.ts';
import type { Watch, Watches } from './state.ts';

const watchesOn = (file: Watches, url?: string) =>
  file.watches.filter((watch) => watch.url.toLowerCase() === url?.toLowerCase());

export const unfinishedOn = (file: Watches, url?: string) => watchesOn(file, url).find(({ ended }) => !ended);

/** The unfinished watch on that pull request, or else the last finished one. */
export const watchOn = (file: Watches, url?: string) =>
  unfinishedOn(file, url) ?? watchesOn(file, url).at(-1);

export function findWatch({ settings }: Commanding, file: Watches, typed: string): Watch {
  const id = watchOn(file, parseAddress(typed, apiOf(settings)))?.id ?? typed;
  return findOne(id, file.watches, {
    what: 'watch',
    remedy: 'See `daybell watch list`.',
    idOf: (watch) => watch.id,
  });
}
