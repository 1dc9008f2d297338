import { formatMoment } from '../../rules/local-time.ts';
import { count, firstThree } from '../../rules/wording.ts';
import { shortName } from './address.ts';
import type { Step } from './advance.ts';
import { isHeldJob, isUnapprovedWorkflow, totalOf } from './judge.ts';
import type { Check, Snapshot, Watch } from './state.ts';

const LISTED = 5;

export const shortCommit = ({ commit }: Snapshot) => commit.slice(0, 7);

function checksClause(snapshot: Snapshot): string {
  const { result, judged, counts, checks, doubt } = snapshot;
  const total = totalOf(snapshot);
  if (total === 0) return 'no check has reported yet';
  const some = (many: number | 'all') =>
    total === 1
      ? `the ${judged} check ${checks[0]?.name}`
      : `${many === 'all' ? many : `${many} of`} ${count(total, `${judged} check`)}`;
  if (result === 'failing') return `${some(counts.failing)} failed`;
  if (checks.some(isUnapprovedWorkflow)) return 'a workflow waits for approval';
  if (result === 'pending') return `waiting for ${some(counts.pending)}`;
  return `${some('all')} ${doubt ? 'finished without failing' : 'passed'}`;
}

/** "1 of 3 required checks failed on 4f2a9c1" */
export function describeSnapshot(snapshot: Snapshot): string {
  const { result, doubt, has_conflict, branch } = snapshot;
  if (result === 'merged') return `merged into ${branch}`;
  if (result === 'closed') return 'closed without being merged';
  const reservations = [
    result === 'failing' && snapshot.checks.some(isUnapprovedWorkflow) && 'a workflow waits for approval',
    doubt,
    has_conflict && `it has a merge conflict with ${branch}`,
  ].filter(Boolean);
  const clause = `${checksClause(snapshot)} on ${shortCommit(snapshot)}`;
  if (reservations.length === 0) return clause;
  return `${clause}, ${result === 'failing' ? 'and' : 'but'} ${reservations.join(', and ')}`;
}

/** A line for each of these checks, and one for the rest of the `total`. */
export function checkLines(checks: readonly Check[], total = checks.length): string[] {
  const lines = checks.map(({ name, detail, url }) => `• ${name}: ${detail}${url ? ` ${url}` : ''}`);
  return total > checks.length ? [...lines, `• and ${total - checks.length} more`] : lines;
}

export function failingIn({ checks }: Snapshot): Check[] {
  return checks.filter(({ state }) => state === 'failing').slice(0, LISTED);
}

function named({ url, snapshot }: Watch): string {
  return snapshot?.title ? `${shortName(url)} “${snapshot.title}”` : shortName(url);
}

function closingOf({ id, ended }: Watch, { result }: Snapshot): string {
  if (ended) return 'The watch has finished.';
  return result === 'unavailable'
    ? `Still watching, since that may not be all it needs. If it is: \`daybell watch cancel ${id}\`.`
    : 'Still watching.';
}

export function resultNotice({ before, watch }: Step, snapshot: Snapshot): string {
  const isPushed = before.snapshot && before.snapshot.commit !== snapshot.commit && !watch.ended;
  const changes = [before.trouble?.is_told && ' can be read again', isPushed && ' has a new commit'];
  const held = snapshot.checks.filter(isHeldJob).slice(0, LISTED);
  return [
    `${named(watch)}${changes.filter(Boolean).join(' and')}: ${describeSnapshot(snapshot)}.`,
    ...checkLines(failingIn(snapshot), snapshot.counts.failing),
    ...checkLines(held.map((check) => ({ ...check, detail: 'waiting, and may need your approval' }))),
    watch.url,
    closingOf(watch, snapshot),
  ].join('\n');
}

export function expiryNotice(watch: Watch, zone: string): string {
  const { snapshot, checked_at, url } = watch;
  const last =
    snapshot && checked_at
      ? `When last checked, on ${formatMoment(Date.parse(checked_at), zone)}: ${describeSnapshot(snapshot)}.`
      : 'It could never be checked.';
  return `${named(watch)}: the watch has reached its end date, and stopped. ${last}\n${url}`;
}

/** One notice for all the watches that met the same fault, recovered from one, or ran out together. */
export function sharedNotice(steps: readonly [Step, ...Step[]], zone: string): string {
  const [{ news, watch }] = steps;
  const which =
    steps.length === 1 ? named(watch) : firstThree(steps.map((step) => shortName(step.watch.url)));
  const links = steps.slice(0, 3).map((step) => step.watch.url);
  if (news === 'expired')
    return [`The watches on ${which} have reached their end date, and stopped.`, ...links].join('\n');
  const { since = '', reason } = watch.trouble ?? {};
  const opening =
    news === 'recovered'
      ? `${which} can be read again, and nothing new needs you.`
      : news === 'blocked'
        ? `Watching ${which} is blocked: ${reason}.`
        : `${which} could not be checked since ${formatMoment(Date.parse(since), zone)}: ${reason}.`;
  return [
    opening,
    ...links,
    `${news === 'recovered' ? 'Still watching.' : 'Daybell keeps trying.'} See \`daybell watch list\`.`,
  ].join('\n');
}

export function describePayload(payload: object): string {
  return `The model would get this, and nothing else:\n${JSON.stringify(payload, null, 2)}`;
}
