import { unanswered } from '../_kit/awaiting.ts';
import type { StatusPart } from '../_kit/hooks.ts';
import type { Commanding } from './manifest.ts';

/** A file that cannot be read gives null, not "none". */
export default async function openRequests(context: Commanding): Promise<StatusPart> {
  const approvals = await unanswered(context.state, context).catch(() => null);
  const counts = Object.entries(approvals ?? {}).flatMap(([kind, { length }]) =>
    length > 0 ? `${length} ${kind}` : [],
  );
  const needsOwner = !approvals || counts.length > 0;
  return {
    json: { approvals },
    line: needsOwner ? `Approvals: ${counts.join(', ') || 'unknown'}. See \`daybell approvals\`` : undefined,
  };
}
