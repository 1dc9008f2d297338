// Tells the next brief of each flag once, and once more after each snooze.

import { isSnoozed } from '../../rules/snooze.ts';
import { count } from '../../rules/wording.ts';
import { digest } from '../_kit/digest.ts';
import { itemId, queueForBrief } from '../_kit/for-brief.ts';
import type { Context } from '../_kit/skill.ts';
import { judge } from './judge.ts';
import type { checkOrders } from './manifest.ts';
import { orders } from './state.ts';
import { flagText, nameOf } from './wording.ts';

const MOST_LINES = 5;
const MOST_REMEMBERED = 8;

export async function raiseFlags({ state, now, zone }: Context<typeof checkOrders>, isCaughtUp: boolean) {
  const known = { ...(await state.read(orders)), caught_up: isCaughtUp };
  const fresh = judge(known, now, zone).flatMap(({ order, flag }) => {
    const key = [flag, order.snoozed_until].filter(Boolean).join(' after ');
    const isNews = flag && !isSnoozed(order.snoozed_until, now) && !order.raised.includes(key);
    return isNews ? { order, flag, key } : [];
  });
  if (fresh.length === 0) return [];

  const item = (subject: string, news: string, text: string) => ({
    id: itemId('check-orders', subject, news),
    section: 'Orders',
    text,
  });
  const items = fresh.map(({ order, flag, key }) =>
    item(order.id, key, `${nameOf(order)} ${flagText(order, flag)} (${order.id})`),
  );
  const rest = items.splice(MOST_LINES).map(({ id }) => id);
  if (rest.length > 0)
    items.push(item('more', digest(rest), `${count(rest.length, 'more order')} to look at: daybell orders`));
  await queueForBrief(state, items);

  const keys = new Map(fresh.map(({ order, key }) => [order.id, key]));
  await state.update(orders, (stored) => ({
    ...stored,
    orders: stored.orders.map((order) => ({
      ...order,
      raised: order.raised.concat(keys.get(order.id) ?? []).slice(-MOST_REMEMBERED),
    })),
  }));
  return fresh.map(({ order: { id, merchant, number }, flag }) => ({ id, merchant, number, flag }));
}
