import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { choice, feature, list, section, text, wholeNumber } from '../../state/config/fields.ts';
import { wholeFile } from '../../state/contract.ts';
import { addPending, removePending } from '../../state/files/brief-pending.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { orders, ordersByOwner } from './state.ts';

const addresses = () => {
  const shape = z.regex(/^([^\s@,;<>]*@)?[^\s@,;<>/]+$/, 'This is not one mail address or domain.');
  return z._default(list(text.check(z.toLowerCase(), shape), 200), []);
};

export const checkOrders = defineSkill({
  name: 'check-orders',
  order: 60,
  stepOf: 'nightly-housekeeping',
  runsWhen: 'each night, as a step of nightly-housekeeping, once it is configured',
  isIdle: async ({ options }) => !options?.imap && !options?.folder,
  timeLimit: 3 * MINUTE,
  options: feature(() => ({
    imap: z.optional(
      section({
        host: text.check(z.regex(/^([^\s/@:]+|[\da-f]*:[\da-f]*:[\da-f:]+)$/i, 'Give only the host’s name.')),
        port: z.optional(wholeNumber(1, 65535)),
        username: text,
        mailbox: z._default(text, 'INBOX'),
        security: z.optional(choice('tls', 'starttls', 'none')),
      }),
    ),
    folder: z.optional(text),
    ignore_to: addresses(),
    ignore_from: addresses(),
    never_ship: addresses(),
  })),
  writes: [wholeFile(orders), addPending],
  run: () => import('./run.ts'),
  commands: { orders: () => import('./commands.ts') },
  ownerWrites: [ordersByOwner, removePending],
  brief: { guardedBy: 'list_orders' },
  hooks: { demo: () => import('./demo.ts') },
});

export type Options = NonNullable<z.output<NonNullable<typeof checkOrders.options>>>;
export type ImapOptions = NonNullable<Options['imap']>;

export type Commanding = CommandContext<typeof checkOrders>;
