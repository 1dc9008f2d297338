import * as fc from 'fast-check';
import t from 'tap';
import { MOST_ORDERS, merge } from '../../../skills/check-orders/merge.ts';
import { readMail } from '../../../skills/check-orders/read-mail.ts';
import { mail } from '../../support/order-mail.ts';
import { jsonLd } from '../../tools/stand-ins/eml.ts';

const OPTIONS = { ignore_to: [], ignore_from: [], never_ship: [] };
const parse = (text, options) => readMail(Buffer.from(text), { ...OPTIONS, ...options }, 'UTC');
const read = async (subject, html, from) => (await parse(mail(0, subject, html, from)))[0];

t.test('JSON-LD is preferred to the words', async (t) => {
  const order = {
    '@type': 'Order',
    '@id': '#order',
    orderNumber: 4410,
    seller: { name: 'Lamp\nShop' },
    orderStatus: 'https://schema.org/OrderProcessing',
    orderDate: '2026-05-30T23:30:00-07:00',
    price: '29.90',
    priceCurrency: 'EUR',
    acceptedOffer: [{ itemOffered: { name: 'Lamp' } }],
  };
  t.has(await read('Order 9999 cancelled', jsonLd(order)), {
    number: '4410',
    merchant: 'Lamp Shop',
    status: 'ordered',
    ordered_on: '2026-05-30',
    total: '29.90 EUR',
    description: 'Lamp',
  });
  const parcel = { '@type': 'ParcelDelivery', expectedArrivalUntil: '2026-06-05' };
  const graph = jsonLd({ '@graph': [order, { ...parcel, partOfOrder: { '@id': '#order' } }] });
  t.match(await read('News', graph), { number: '4410', status: 'shipped', expected: { on: '2026-06-05' } });
  t.match(await read('Your parcel was delivered', graph), { status: 'delivered' });
  t.match(await read('News', jsonLd({ ...order, orderDelivery: parcel })), {
    status: 'ordered',
    expected: { on: '2026-06-05' },
  });
  t.has(await read('Order 4410 shipped', '<script type="application/ld+json">{,</script>'), {
    status: 'shipped',
  });
});

t.test('microdata is read, with each property given to its own item', async (t) => {
  const html = `<div itemscope itemtype="http://schema.org/ParcelDelivery">
    <div itemprop="carrier" itemscope><meta itemprop="name" content="Post"></div>
    <time itemprop="expectedArrivalUntil" datetime="2026-06-04T12:00:00Z">Thursday</time>
    <div itemprop="partOfOrder" itemscope itemtype="http://schema.org/Order">
      <p>No. <b itemprop="orderNumber">A-<i>17</i></b>
      <div itemprop="merchant" itemscope><span itemprop="name">Tea &amp; Co</span></div>
      <link itemprop="orderStatus" href="http://schema.org/OrderDelivered">
    </div></div>`;
  t.match(await parse(mail(0, 'Hallo', html)), {
    length: 1,
    0: { number: 'A-17', merchant: 'Tea & Co', status: 'delivered', expected: { on: '2026-06-04' } },
  });
});

t.test('the subject gives the status, and a denial or a promise gives none', async (t) => {
  for (const [subject, status, html] of [
    ['Thanks for your order #1001', 'ordered'],
    ['Your order #1001 has been dispatched', 'shipped'],
    ['Order #1001 is out for delivery', 'shipped'],
    ['Order #1001 shipped, delivered by Friday', 'shipped'],
    ['Order #1001 was delivered by Post', 'delivered'],
    ['Refund for your cancelled order #1001', 'refunded'],
    ['Order #1001 confirmed: "Cancelled Plans"', 'ordered'],
    ['Your order #1001 has not shipped', 'unknown'],
    ['Order #1001 hasn’t been shipped', 'unknown'],
    ['Order #1001 could not be delivered', 'undelivered'],
    ['Order #1001', 'undelivered', 'Returned to sender'],
    ['Order #1001', 'cancelled', "We couldn't charge your card, so your order has been cancelled."],
    ['Order #1001', 'unknown', 'If we cannot charge it and your bank agrees, your order is cancelled.'],
    ['Sorry, we had to cancel your order #1001', 'cancelled'],
    ['Order #1001', 'ordered', 'Thank you for your order. Returned items are refunded within 14 days.'],
    ['Order #1001 confirmed: Cancelled Plans Candle', 'ordered'],
    ['Your order of Cancelled Plans has shipped (#1001)', 'shipped'],
    ['Your order #1001 has been sent', 'shipped'],
    ['Your order #1001 is in transit', 'shipped'],
    ['Order #1001 partially refunded', 'unknown'],
    ['Order #1001 will be cancelled', 'unknown'],
    ['Order #1001', 'ordered', 'We received it. We will write when it has shipped.'],
    ['About your order', 'cancelled', 'Order number: 1001<br>It was canceled.'],
  ])
    t.has(await read(subject, html), { number: '1001', status }, subject);
  const number = '112-1234567-7654321';
  t.has(await read('Shipped: "Kettle"', number, 'a@mail.amazon.co.uk'), { number, description: 'Kettle' });
});

t.test('marketing, replies and ignored addresses are not orders', async (t) => {
  for (const subject of [
    '20% off your next order',
    'Get your order delivered by Friday',
    'Free shipping on your order',
    'Order now: 1000 items shipped daily',
    'Rate your order #1001',
    'Re: Order #1001 cancelled',
    'Your order, delivered free this weekend',
    'Your order, delivered to your door',
    'Our sale is cancelled',
  ])
    t.equal(await read(subject, 'Order 5000 confirmed'.repeat(+subject.includes('%'))), undefined, subject);
  t.same(await parse(`List-Unsubscribe: <x>\r\n${mail(0, 'Your dream order has arrived')}`), []);
  t.equal(await read('Sale', jsonLd({ '@type': 'Order' })), undefined);
  const cancelled = mail(0, 'Order 1001 cancelled');
  t.same(await parse(cancelled, { ignore_to: ['owner@example.com'] }), []);
  t.same(await parse(cancelled, { ignore_from: ['acme.example'] }), []);
  t.equal((await parse(cancelled, { ignore_from: ['me.example'] })).length, 1);
});

t.test('the total is the last labelled one, never a struck-out price', async (t) => {
  const html = `<p>Was $120.00<table><tr><td>Item total:<td>$50.00<tr><td>Total:<td><s>$99.00</s> $42.10
    <tr><td>Subtotal<td>$40.00</table>You saved $77.90`;
  t.equal((await read('Order 1001 confirmed', html)).total, '$42.10');
  t.equal((await read('Order 1001 confirmed', 'Only $30.00')).total, null);
});

t.test('two orders in one mail are not mixed', async (t) => {
  const numbers = ['111-1111111-1111111', '112-2222222-2222222'];
  const html = numbers
    .map((n, i) => `Order #${n}<br>Arriving June ${5 + i}<br>Total: $${i + 1}.00`)
    .join('<br>');
  const found = await parse(mail(0, 'Ordered: 2 items', html, 'a@amazon.com'));
  t.same(
    found.map(({ number, total, expected }) => [number, total, expected]),
    numbers.map((number) => [number, null, null]),
  );
});

t.test('only a date is kept as a date', async (t) => {
  for (const [words, date] of [
    ['Estimated delivery: overnight', undefined],
    ['Estimated delivery: 3-5 business days', undefined],
    ['Estimated delivery: 06/07/2026', undefined],
    ['Estimated delivery: 2026-06-07', '2026-06-07'],
    ['Arriving Friday, June 5', '2026-06-05'],
    ['Arriving June 5', '2026-06-05'],
    ['Arriving Jan 5', '2027-01-05'],
    ['Arriving May 30', undefined],
    ['Expected delivery: Jun 5 - Jun 9', '2026-06-09'],
    ['Expected delivery: Jun 5-9, 2026', '2026-06-09'],
    ['It should arrive by 5–9 June', '2026-06-09'],
  ])
    t.equal((await read('Order 1001 shipped', words)).expected?.on, date, words);
});

t.test('shops that share a number, or a mail service, are kept apart', async (t) => {
  const senders = ['A <a@shopifyemail.com>', 'B <b@shopifyemail.com>', 'C <c@c.co.uk>', 'D <d@d.co.uk>'];
  const found = await Promise.all(senders.map((from) => read('Order #1001 confirmed', '', from)));
  const parcel = { '@type': 'ParcelDelivery', partOfOrder: { orderNumber: '1001', merchant: 'A' } };
  found.push(await read('On its way', jsonLd(parcel), 'post@carrier.example'));
  t.same(
    merge([], found).map(({ merchant, status }) => `${merchant} ${status}`),
    ['A shipped', 'B ordered', 'C ordered', 'D ordered'],
  );
});

t.test('an order comes out the same however its mails are shuffled and repeated', async (t) => {
  const mails = [
    mail(0, 'Order 1001 confirmed', 'Total: $9.00<br>Arriving June 9'),
    mail(1, 'Order 1001 shipped', 'Total: $4.00<br>Arriving June 6'),
    mail(2, 'Order 1001 cancelled'),
    mail(3, 'Order 1001 cancelled'),
  ];
  const found = (await Promise.all(mails.map((text) => parse(text)))).flat();
  const expected = merge([], found);
  t.match(expected, [{ status: 'cancelled', total: '$9.00', expected: { on: '2026-06-06' } }]);
  const shuffles = fc.shuffledSubarray([...found, ...found], { minLength: 7 });
  for (const shuffled of await fc.sample(shuffles, { seed: 1, numRuns: 30 }))
    t.same(
      shuffled.reduce((known, order) => merge(known, [order]), []),
      expected,
    );

  const many = Array.from({ length: MOST_ORDERS }, (_, n) => ({ ...found[3], id: `${n}`, number: `N${n}` }));
  t.notOk(
    merge([found[0]], many).some(({ number }) => number === '1001'),
    'the oldest makes room',
  );
});
