import { iso } from '../../rules/time.ts';
import { TOKEN } from '../_kit/github.ts';
import type { Commanding } from './manifest.ts';
import { type Watch, watches } from './state.ts';

/** With a new token, blocked watches need not sit out their backoff. */
export default async function recheckBlocked({ state, clock }: Commanding, secret: string): Promise<void> {
  if (secret !== TOKEN) return;
  const recheck = (watch: Watch) =>
    watch.status === 'blocked' ? { ...watch, next_check_at: iso(clock()) } : watch;
  await state.update(watches, (file) => ({ ...file, watches: file.watches.map(recheck) }));
}
