// How each order stands today. None of it is stored, so a wrong clock changes nothing for good.
import { localDate } from '../../rules/local-time.ts';
import { daysBetween } from '../../rules/time.ts';
import type { Order, Orders, Status } from './state.ts';

const NEWS_DAYS = 14;
const OVERDUE_DAYS = { from: 3, to: 30 };
const UNSHIPPED_DAYS = { from: 7, to: 90 };
const SILENT_DAYS = 10;

export type Flag = 'cancelled' | 'refunded' | 'part_refund' | 'undelivered' | 'overdue' | 'never_shipped';

export interface JudgedOrder {
  order: Order;
  status: Status | 'assumed_delivered';
  /** A snoozed order keeps its flag. */
  flag: Flag | null;
}

export function judge({ orders, caught_up }: Orders, now: number, zone: string): JudgedOrder[] {
  const age = (date: string) => daysBetween(date, localDate(now, zone));
  // A snooze does not use up the days in which an order can be raised.
  const ageAfterSnooze = (instant: string, { snoozed_until }: Order) =>
    age(localDate(Math.max(Date.parse(instant), Date.parse(snoozed_until ?? instant)), zone));

  const numberless = Map.groupBy(
    orders.values().filter(({ number }) => !number),
    ({ sender }) => sender,
  );
  /** Later mail from its shop, which names no order, may be about this one. */
  const mayBeSettled = ({ sender, status_at }: Order, ...stillOpen: Status[]) =>
    numberless
      .get(sender)
      ?.some((other) => other.status_at >= status_at && !stillOpen.includes(other.status));

  function statusAndFlag(order: Order): [JudgedOrder['status'], Flag?] {
    const { status, expected, ordered_on, acknowledged } = order;
    if (status === 'cancelled' || status === 'refunded' || status === 'undelivered') {
      const days = status === 'undelivered' ? OVERDUE_DAYS.to : NEWS_DAYS;
      const isNews = acknowledged !== status && ageAfterSnooze(order.status_at, order) <= days;
      return isNews ? [status, status] : [status];
    }
    if (status === 'delivered') return [status];
    if (acknowledged) return ['assumed_delivered'];
    if (status === 'unknown') return [status];

    const canTell = caught_up && order.number !== null;
    if (expected) {
      const late = age(expected.on);
      const isSilent = late >= SILENT_DAYS && ageAfterSnooze(order.last_mail_at, order) >= SILENT_DAYS;
      if (isSilent || late > OVERDUE_DAYS.to) return ['assumed_delivered'];
      const isOverdue =
        canTell && late >= OVERDUE_DAYS.from && !mayBeSettled(order, 'unknown', 'ordered', 'shipped');
      return isOverdue ? [status, 'overdue'] : [status];
    }
    const waited = age(ordered_on ?? order.status_at.slice(0, 10));
    if (waited > UNSHIPPED_DAYS.to) return ['assumed_delivered'];
    const isWaiting = status === 'ordered' && !order.never_ships && waited >= UNSHIPPED_DAYS.from;
    const mayHaveShipped = (order.unclear_at ?? '') > order.status_at || mayBeSettled(order, 'ordered');
    return canTell && isWaiting && !mayHaveShipped ? [status, 'never_shipped'] : [status];
  }

  return orders.map((order) => {
    const [status, flag] = statusAndFlag(order);
    const { part_refund_at, acknowledged } = order;
    const hasNewRefund =
      part_refund_at &&
      !acknowledged &&
      status !== 'refunded' &&
      ageAfterSnooze(part_refund_at, order) <= NEWS_DAYS;
    return { order, status, flag: flag ?? (hasNewRefund ? 'part_refund' : null) };
  });
}
