import { iso } from '../../rules/time.ts';
import { TOKEN } from '../_kit/github.ts';
import type { Commanding } from './manifest.ts';
import { watches, withWatches } from './state.ts';

/** With a new token, blocked watches need not sit out their backoff. */
export default async function recheckBlockedWatches(
  { state, clock }: Commanding,
  secret: string,
): Promise<void> {
  if (secret !== TOKEN) return;
  await state.update(watches, (file) =>
    withWatches(
      file,
      file.watches.flatMap((watch) =>
        watch.status === 'blocked' ? { ...watch, next_check_at: iso(clock()) } : [],
      ),
    ),
  );
}
