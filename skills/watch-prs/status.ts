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
  const [first, ...others] = blocked ?? [];
  const named =
    first && `${first.id}${others.length > 0 ? ` and ${others.length} more` : ''} (${oneLine(first.reason)})`;
  return {
    json: { blocked_watches: blocked ?? null },
    line:
      blocked?.length === 0
        ? undefined
        : `Blocked watches: ${named ?? 'unknown'}. See \`daybell watch list\``,
  };
}
