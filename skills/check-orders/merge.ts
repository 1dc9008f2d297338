// Joins what several mails say of one order. Its status and dates come out the same in whatever order
// the mails are read, and however often.
import { iso } from '../../rules/time.ts';
import { type Order, STATUSES } from './state.ts';

export const MOST_ORDERS = 2000;

const rank = ({ status }: Order) => STATUSES.indexOf(status);
const latest = (...instants: (string | undefined)[]) => instants.filter(Boolean).sort().at(-1);

function combine(known: Order, news: Order): Order {
  const isFurther = rank(news) === rank(known) ? news.status_at < known.status_at : rank(news) > rank(known);
  const { status, status_at } = isFurther ? news : known;
  // A confirmation describes the whole order. Other mail may be about a part of it.
  const [better, other] = news.status === 'ordered' ? [news, known] : [known, news];
  const promises = [known.expected, news.expected].filter((promise) => promise !== null);
  return {
    ...known,
    merchant: better.merchant,
    description: better.description ?? other.description,
    total: better.total ?? other.total,
    status,
    status_at,
    ordered_on: [known.ordered_on, news.ordered_on].filter(Boolean).sort()[0] ?? null,
    expected: promises.sort((a, b) => (b.said_at + b.on).localeCompare(a.said_at + a.on))[0] ?? null,
    last_mail_at: iso(Math.max(Date.parse(known.last_mail_at), Date.parse(news.last_mail_at))),
    unclear_at: latest(known.unclear_at, news.unclear_at),
    part_refund_at: latest(known.part_refund_at, news.part_refund_at),
    never_ships: known.never_ships || news.never_ships,
  };
}

/** A carrier writes from its own domain but names the merchant, and few shops share a long number. */
function namesOf({ id, number, merchant }: Order): string[] {
  if (!number) return [id];
  return [id, `${merchant.toLowerCase()} ${number}`, ...(number.length >= 10 ? [` ${number}`] : [])];
}

/** Newest first, and no more than the most that are kept. */
export function merge(stored: readonly Order[], found: readonly Order[]): Order[] {
  const byId = new Map<string, Order>();
  const idByName = new Map<string, string>();
  const keep = (order: Order, id = order.id) => {
    const known = byId.get(id);
    byId.set(id, known ? combine(known, order) : order);
    for (const name of namesOf(order)) idByName.getOrInsert(name, id);
  };
  for (const order of stored) keep(order);
  for (const order of found) {
    const knownIds = namesOf(order).flatMap((name) => idByName.get(name) ?? []);
    keep(order, knownIds[0]);
  }
  return [...byId.values()]
    .sort((a, b) => Date.parse(b.last_mail_at) - Date.parse(a.last_mail_at))
    .slice(0, MOST_ORDERS);
}
