// Records each finished watch in memory, as an observation.
import { localDate } from '../../rules/local-time.ts';
import { remember } from '../_kit/memory.ts';
import { shortName } from './address.ts';
import type { Run } from './manifest.ts';
import type { Snapshot, Watch } from './state.ts';
import { describeSnapshot, shortCommit } from './wording.ts';

const outcomeOf = (snapshot: Snapshot) =>
  snapshot.result === 'passed'
    ? `its ${snapshot.judged} checks passed on ${shortCommit(snapshot)}`
    : `it was ${describeSnapshot(snapshot)}`;

/** The title stays out: it is someone else's text, and memory can reach an agent's prompt. */
export async function recordFinished(context: Run, finished: readonly Watch[]): Promise<void> {
  const offers = finished.map(({ id, added_at, url, snapshot, ended }) => {
    const how = ended?.why === 'expired' || !snapshot ? 'it reached its end date' : outcomeOf(snapshot);
    return {
      key: `${id} ${added_at}`,
      status: 'observed' as const,
      text: `The watch on ${shortName(url)} finished on ${localDate(context.now, context.zone)}: ${how}.`,
      evidence: snapshot ? [url, snapshot.commit] : [url],
    };
  });
  await remember(context, 'watch-prs', ...offers);
}
