// A restore takes back no decision of the owner's: what was forgotten, corrected, denied or revoked stays so.
import { approvals, type Request } from '../../state/files/approvals.ts';
import { memory } from '../../state/files/memory.ts';
import { type Reminder, reminders } from '../../state/files/reminders.ts';
import { type Watch, watches } from '../../state/files/watches.ts';
import { rule, union } from './rule.ts';

const byId = ({ id }: { id: string }) => id;

/** It may have been sent since the backup, so it is named and not sent. */
export function fellDue({ due_at, sent_at }: Reminder, now: number): boolean {
  return !sent_at && Date.parse(due_at) <= now;
}

export const DECISION_RULES = [
  rule(memory, (saved, present) => {
    const tombstones = union(saved.tombstones, present.tombstones, byId);
    const forgotten = new Set(tombstones.map(byId));
    const revisions = new Map(saved.facts.map(({ id, revision }) => [id, revision]));
    const notOlder = present.facts.filter(({ id, revision }) => revision >= (revisions.get(id) ?? 0));
    return {
      facts: union(saved.facts, notOlder, byId).filter(({ id }) => !forgotten.has(id)),
      tombstones,
      offered: [...new Set([...saved.offered, ...present.offered])],
    };
  }),
  rule(approvals, (saved, present) => {
    // It may have been revoked since, so the owner has to give it again.
    const withoutGrants = saved.requests.map(
      (request): Request => (request.status === 'granted' ? { ...request, status: 'expired' } : request),
    );
    const denials = saved.requests.filter(({ status }) => status === 'denied');
    return {
      requests: union(withoutGrants, [...present.requests, ...denials], byId),
      rounds: Math.max(saved.rounds, present.rounds),
    };
  }),
  rule(reminders, (saved, present, now) => {
    const ahead = saved.reminders.filter((reminder) => !reminder.sent_at && !fellDue(reminder, now));
    return { reminders: union(ahead, present.reminders, byId) };
  }),
  // A watch that this home knows keeps its pause, its end, and what has been told of it.
  rule(watches, (saved, present) => {
    const unclaimed = saved.watches.map((watch) => ({ ...watch, claim: null }));
    const isWatchedAnew = ({ id, url, ended }: Watch) =>
      !ended && present.watches.some((other) => other.url === url && other.id !== id);
    return {
      ...present,
      watches: union(
        unclaimed.filter((watch) => !isWatchedAnew(watch)),
        present.watches,
        byId,
      ),
    };
  }),
];
