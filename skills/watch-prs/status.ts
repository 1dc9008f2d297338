import { oneLine } from '../../rules/wording.ts';
import type { StatusPart } from '../_kit/hooks.ts';
import type { Commanding } from './manifest.ts';
import { watches } from './state.ts';

/** A file that cannot be read gives null, not "none". */
export default async function blockedWatches({ state }: Commanding): Promise<StatusPart> {
  const file = await state.read(watches).catch(() => undefined);
  const blocked = file?.watches
    .filter(({ status }) => status === 'blocked')
    .map(({ id, trouble }) => ({ id, reason: trouble?.reason ?? 'unknown' }));
  const json = { blocked_watches: blocked ?? null };
  if (blocked?.length === 0) return { json };
  const [first, ...others] = blocked ?? [];
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  const named = first ? `${first.id}${more} (${oneLine(first.reason)})` : 'unknown';
  return { json, line: `Blocked watches: ${named}. See \`daybell watch list\`` };
}
