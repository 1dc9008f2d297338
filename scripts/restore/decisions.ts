// A restore takes back no decision of the owner's: what was forgotten, corrected, denied or revoked stays so.
// Where the home and the backup both know a thing, the home's is the later. What the owner removed is
// already out of `saved`.
import { approvals, type Request } from '../../state/files/approvals.ts';
import { cfpState } from '../../state/files/cfp-state.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { memory } from '../../state/files/memory.ts';
import { orders } from '../../state/files/orders.ts';
import { type Reminder, reminders } from '../../state/files/reminders.ts';
import { REMEMBERED_REMOVALS, removals } from '../../state/files/removals.ts';
import { travelBookings } from '../../state/files/travel-bookings.ts';
import { type Watch, watches } from '../../state/files/watches.ts';
import { watchlist } from '../../state/files/watchlist.ts';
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
    // A home that has asked that round, and has the request no more, has seen it used or lapse.
    const isUnsettled = ({ status }: Request) => status !== 'pending' || present.rounds < saved.rounds;
    // It may have been revoked since, so the owner has to give it again.
    const withoutGrants = saved.requests
      .filter(isUnsettled)
      .map(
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
    return { ...present, reminders: union(ahead, present.reminders, byId) };
  }),
  rule(removals, (saved, present) => ({
    removed: [...new Set([...saved.removed, ...present.removed])].slice(-REMEMBERED_REMOVALS),
  })),
  rule(dismissals, (saved, present) => ({
    dismissed: union(saved.dismissed, present.dismissed, ({ problem }) => problem),
  })),
  rule(watchlist, (saved, present) => ({ entries: union(saved.entries, present.entries, byId) })),
  rule(cfpState, (saved, present) => ({
    calls: union(saved.calls, present.calls, byId),
    decisions: { ...saved.decisions, ...present.decisions },
  })),
  rule(travelBookings, (saved, present) => ({
    seen: union(saved.seen, present.seen, byId),
    decisions: union(saved.decisions, present.decisions, byId),
  })),
  rule(orders, (saved, present) => ({
    ...(present.imap || present.files ? present : saved),
    orders: union(saved.orders, present.orders, byId),
  })),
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
