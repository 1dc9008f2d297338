// An adapter for the trip is late, a book came, a jacket was cancelled, and a shop is advertising.

import { wallOf } from '../../rules/time.ts';
import type { DemoStage } from '../_kit/hooks.ts';
import type { Commanding } from './manifest.ts';

export default async function demo(_: Commanding, { date, write }: DemoStage): Promise<string> {
  const parcel = {
    '@context': 'https://schema.org',
    '@type': 'ParcelDelivery',
    expectedArrivalUntil: date(-4),
    itemShipped: { name: 'Travel adapter' },
    partOfOrder: { '@type': 'Order', orderNumber: 'V-20418', merchant: { name: 'Volthaus' } },
  };
  const adapter = `<script type="application/ld+json">${JSON.stringify(parcel)}</script>`;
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
  for (const [index, [day, from, subject, html]] of mails.entries()) {
    const sent = new Date(wallOf(date(day), '16:00')).toUTCString();
    write(
      `mail/${index + 1}.eml`,
      `From: ${from}\nSubject: ${subject}\nDate: ${sent}\nContent-Type: text/html\n\n${html}\n`,
    );
  }
  return 'check-orders: { folder: mail }';
}
