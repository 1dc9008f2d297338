import * as z from 'zod/mini';
import { formatDate, formatMoment } from '../../rules/local-time.ts';
import { isSnoozed, parseUntil, UNTIL_HELP, USUAL_SNOOZE } from '../../rules/snooze.ts';
import { table } from '../../rules/wording.ts';
import { command } from '../_kit/command.ts';
import { findOne } from '../_kit/find.ts';
import { withdrawFromBrief } from '../_kit/for-brief.ts';
import { flag, option } from '../_kit/inputs.ts';
import { type JudgedOrder, judge } from './judge.ts';
import type { Commanding } from './manifest.ts';
import { type Order, orders } from './state.ts';
import { flagText, HOW_TO_CONFIGURE, nameOf } from './wording.ts';

const isOnItsWay = (status: JudgedOrder['status']) => status === 'ordered' || status === 'shipped';

function remark({ order, status, flag }: JudgedOrder, { now, zone }: Commanding): string {
  const { snoozed_until: until, expected } = order;
  if (until && isSnoozed(until, now)) return `snoozed until ${formatMoment(Date.parse(until), zone)}`;
  if (flag) return `! ${flagText(order, flag)}`;
  return expected && isOnItsWay(status) ? `due ${formatDate(expected.on)}` : '';
}

const list = command({
  usage: 'orders list',
  isDefault: true,
  summary: 'list the orders that are flagged or on their way',
  example: 'orders --all',
  whenConfigIsBroken: 'warn',
  input: z.object({ all: flag('the settled ones too') }),
  tool: { name: 'list_orders', isChatOnly: true, chat: { summary: 'open orders' } },
  async run(context: Commanding, { all }) {
    const stored = await context.state.read(orders);
    const shown = judge(stored, context.now, context.zone)
      .filter(({ status, flag }) => all || flag || isOnItsWay(status))
      .sort((a, b) => Number(!a.flag) - Number(!b.flag));
    const row = (judged: JudgedOrder) => {
      const { order, status } = judged;
      return [order.id, status.replace('_', ' '), nameOf(order), order.total ?? '', remark(judged, context)];
    };
    const none = context.options ? 'No open orders.' : HOW_TO_CONFIGURE;
    const isBehind = !stored.caught_up && stored.orders.length > 0;
    return {
      json: shown.map(({ order: { raised, status_at, expected, acknowledged, ...order }, status, flag }) => ({
        ...order,
        status,
        flag,
        expected_on: expected?.on ?? null,
        acknowledged: acknowledged !== null,
      })),
      text: () => table(shown.map(row)) || none,
      warnings: isBehind ? ['Some mail is still unread. `daybell run check-orders` reads more.'] : [],
    };
  },
});

function findOrder(known: readonly Order[], typed: string): Order {
  return findOne(typed.replace('#', ''), known, {
    what: 'order',
    remedy: 'See `daybell orders --all`.',
    idOf: ({ id }) => id,
    labelOf: nameOf,
    namesOf: ({ number }) => [number],
  });
}

async function decide(context: Commanding, typed: string, decision: (order: Order) => Partial<Order>) {
  const { after } = await context.state.update(orders, (stored) => {
    const chosen = findOrder(stored.orders, typed);
    const decided = { ...chosen, ...decision(chosen) };
    return { ...stored, orders: stored.orders.map((order) => (order === chosen ? decided : order)) };
  });
  const order = findOrder(after.orders, typed);
  await withdrawFromBrief(context.state, context.skill, order.id);
  return order;
}

const acknowledge = command({
  usage: 'orders ack <id>',
  summary: 'settle an order, by its id or number; only a later cancellation or refund is raised',
  example: 'orders ack 3f9a21c4',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  input: z.object({ id: z.string() }),
  async run(context: Commanding, { id }) {
    const order = await decide(context, id, ({ status }) => ({ acknowledged: status, snoozed_until: null }));
    return { json: { id: order.id, acknowledged: true }, text: () => `Acknowledged ${nameOf(order)}.` };
  },
});

const snooze = command({
  usage: 'orders snooze <id>',
  summary: 'say nothing of an order for a while',
  example: 'orders snooze 3f9a21c4 --until 3d',
  changes: 'removes',
  whenConfigIsBroken: 'warn',
  input: z.object({ id: z.string(), until: option('time', `${UNTIL_HELP} (default: ${USUAL_SNOOZE})`) }),
  tool: {
    name: 'snooze_order',
    isChatOnly: true,
    quotes: 'list_orders',
    chat: { usage: '/snooze <id> [until]', summary: 'silence an order', isReadAsSent: true },
  },
  async run(context: Commanding, { id, until = USUAL_SNOOZE }) {
    const { now, zone } = context;
    const snoozed_until = parseUntil(until, now, zone);
    const order = await decide(context, id, () => ({ snoozed_until }));
    return {
      json: { id: order.id, snoozed_until },
      text: () => `Snoozed ${nameOf(order)} until ${formatMoment(Date.parse(snoozed_until), zone)}.`,
    };
  },
});

export const summary = 'list, acknowledge and snooze orders found in your mail';
export default [list, acknowledge, snooze];
