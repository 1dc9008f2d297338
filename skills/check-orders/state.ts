import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { right } from '../../state/contract.ts';
import { dateField, defineFile, instantField, union, type ValueOf } from '../../state/state-file.ts';

/** From the least to the most final. */
export const STATUSES = [
  'unknown',
  'ordered',
  'shipped',
  'undelivered',
  'delivered',
  'cancelled',
  'refunded',
] as const;

const order = () =>
  z.object({
    id: z.string(),
    /** The sender's domain or, where many shops share that, its address. */
    sender: z.string(),
    merchant: z.string(),
    number: z.nullable(z.string()),
    description: z.nullable(z.string()),
    total: z.nullable(z.string()),
    status: z.enum(STATUSES),
    status_at: instantField,
    ordered_on: z.nullable(dateField),
    expected: z.nullable(z.object({ on: dateField, said_at: instantField })),
    last_mail_at: instantField,
    /** The latest mail about it that was not understood. */
    unclear_at: z.optional(instantField),
    /** The latest refund that is not known to cover the whole order. */
    part_refund_at: z.optional(instantField),
    never_ships: z.boolean(),
    /** What the brief has been told of it. */
    raised: z.array(z.string()),
    /** Its status when the owner acknowledged it. */
    acknowledged: z.nullable(z.enum(STATUSES)),
    snoozed_until: z.nullable(instantField),
  });

export const orders = defineFile({
  name: 'orders.json',
  holds: 'Orders found in mail, what was said of each, and which mail has been read',
  version: 1,
  // Built on first use, so that a tick does not pay for it.
  schema: z.lazy(() =>
    z.object({
      orders: z.array(order()),
      /** The spans of UIDs that have been read. `mailbox` is a digest that covers its UIDVALIDITY. */
      imap: z.nullable(z.object({ mailbox: z.string(), read: z.array(z.tuple([z.number(), z.number()])) })),
      /** A digest for each .eml file that has been read, with spaces between. */
      files: z.string(),
      /** Whether the last run left no mail unread. */
      caught_up: z.boolean(),
    }),
  ),
  empty: { orders: [], imap: null, files: '', caught_up: false },
  restore: (saved, present) => ({
    ...(present.imap || present.files ? present : saved),
    orders: union(saved.orders, present.orders),
  }),
});

export type Orders = ValueOf<typeof orders>;
export type Order = Orders['orders'][number];
export type Status = Order['status'];

const withoutDecisions = (value: Orders) => ({
  ...value,
  orders: value.orders.map((order) => ({ ...order, acknowledged: null, snoozed_until: null })),
});

export const ordersByOwner = right(orders, 'acknowledges and snoozes', (before, after) =>
  isDeepStrictEqual(withoutDecisions(before), withoutDecisions(after)),
);
