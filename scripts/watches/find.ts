// Finds the watch that the owner means.
import { UsageError } from '../../rules/errors.ts';
import { quote, suggestion } from '../../rules/wording.ts';
import { apiOf, parseAddress } from '../../skills/watch-prs/address.ts';
import type { Watch, Watches } from '../../state/files/watches.ts';
import type { Session } from '../session.ts';

/** The unfinished watch on that pull request, or else the last finished one. */
export function watchOn({ watches: all }: Watches, url: string | undefined): Watch | undefined {
  const found = all.filter((watch) => watch.url.toLowerCase() === url?.toLowerCase());
  return found.find(({ ended }) => !ended) ?? found.at(-1);
}

export function findWatch({ settings }: Session, file: Watches, typed: string): Watch {
  const found =
    file.watches.find(({ id }) => id === typed.toLowerCase()) ??
    watchOn(file, parseAddress(typed, apiOf(settings)));
  if (found) return found;
  const hint = suggestion(
    typed,
    file.watches.map(({ id }) => id),
  );
  throw new UsageError(`There is no watch ${quote(typed)}.${hint} See \`daybell watch list\`.`);
}
