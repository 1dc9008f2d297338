import { formatDate } from '../../rules/local-time.ts';
import type { Flag } from './judge.ts';
import type { Order } from './state.ts';

export const HOW_TO_CONFIGURE =
  'No mail is read for orders yet. In config.yaml, give check-orders an imap section (host, username) or a folder of .eml files.';

export function nameOf({ merchant, description, number }: Order): string {
  return `${merchant}: ${description ?? (number ? `order ${number}` : 'an order')}`;
}

export function flagText({ expected, ordered_on }: Order, flag: Flag): string {
  if (flag === 'overdue' && expected) return `was due ${formatDate(expected.on)}`;
  if (flag === 'never_shipped' && ordered_on)
    return `was ordered ${formatDate(ordered_on)} and has not shipped`;
  if (flag === 'undelivered') return 'could not be delivered';
  if (flag === 'part_refund') return 'had a refund, which may be partial';
  return `was ${flag}`;
}
