import { UsageError } from '../../rules/errors.ts';
import { apiOf } from '../_kit/github.ts';
import { parseAddress } from './address.ts';
import { watchOn } from './find.ts';
import type { Commanding } from './manifest.ts';
import { watches } from './state.ts';

/** A watch that finished long ago is only in the log, so an id need not be known. */
export default async function watchId({ settings, state }: Commanding, typed: string): Promise<string> {
  const url = parseAddress(typed, apiOf(settings));
  if (!url) return typed;
  const found = watchOn(await state.read(watches), url);
  if (!found)
    throw new UsageError('That pull request is not in `daybell watch list`. Give the id that its watch had.');
  return found.id;
}
