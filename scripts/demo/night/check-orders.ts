// An adapter for the trip is late, a book came, a jacket was cancelled, and a shop is advertising.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wallOf } from '../../../rules/time.ts';
import { PRIVATE_FOLDER } from '../../../state/home.ts';
import type { Fixture } from '../../stand-ins/fixture.ts';
import { eml, jsonLd } from '../eml.ts';

export async function sample(home: string, date: (day: number) => string): Promise<Fixture> {
  const adapter = jsonLd({
    '@type': 'ParcelDelivery',
    expectedArrivalUntil: date(-4),
    itemShipped: { name: 'Travel adapter' },
    partOfOrder: { '@type': 'Order', orderNumber: 'V-20418', merchant: { name: 'Volthaus' } },
  });
  const books = 'Elm Books <orders@elmbooks.example>';
  const outfitter = 'Northway <shop@northway.example>';
  const mails: [day: number, from: string, subject: string, html: string][] = [
    [-12, books, 'Order 77120 confirmed', '<p>Total: $18.00</p>'],
    [-8, 'Volthaus <ship@volthaus.example>', 'Your order is on its way', adapter],
    [-6, books, 'Order 77120 was delivered', '<p>Enjoy it.</p>'],
    [-3, outfitter, 'Order 5531 confirmed: "Rain jacket"', '<p>Total: $89.00</p>'],
    [-1, outfitter, '20% off your next order', '<p>This week only.</p>'],
    [0, outfitter, 'Order 5531 has been cancelled', '<p>It is out of stock.</p>'],
  ];
  mkdirSync(join(home, 'mail'), PRIVATE_FOLDER);
  for (const [index, [day, from, subject, html]] of mails.entries()) {
    const sentAt = wallOf(date(day), '16:00');
    writeFileSync(join(home, 'mail', `${index + 1}.eml`), eml({ from, subject, sentAt, html }));
  }
  return { config: 'check-orders: { folder: mail }\n' };
}
