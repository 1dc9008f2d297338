import { renameSync } from 'node:fs';
import t from 'tap';
import { acknowledgeOrder, listOrders, snoozeOrder } from '../../support/commands.ts';
import { day, flagsOf, mail, ordersWorld, outOfTime } from '../../support/order-mail.ts';
import { cliFor } from '../../support/processes.ts';
import { skillsWith } from '../../support/world.ts';

const withMail = (t, mails, { options, ...more } = {}) =>
  ordersWorld(
    t,
    { folder: 'mail', ...options },
    {
      files: Object.fromEntries(mails.map((text, index) => [`mail/${index}.eml`, text])),
      ...more,
    },
  );
const flags = async (world, days) => flagsOf(await world.check(days));
const DUE_ON_DAY_4 = mail(1, 'Order 2002 has shipped', 'Arriving June 5');

t.test('unconfigured, it says how to configure it', async (t) => {
  const world = ordersWorld(t, '');
  t.same(await world.check(0), { configured: false });
  t.match((await world.ask(listOrders, {})).text(), /config\.yaml/);
});

t.test('each flag is raised once, on its first day, even if its file is renamed', async (t) => {
  const world = withMail(t, [
    mail(0, 'Order 1001 confirmed', 'A private remark. Total: $950.00'),
    DUE_ON_DAY_4,
    mail(2, 'Order 3003 cancelled'),
    mail(2, 'Order 4004 refunded'),
    mail(-20, 'Order 5005 cancelled'),
    mail(-95, 'Order 6006 confirmed'),
  ]);
  t.same(await flags(world, 6), ['3003 cancelled', '4004 refunded'], 'a large purchase is no flag');
  t.same(await flags(world, 7), ['1001 never_shipped', '2002 overdue']);
  t.match(world.queued().slice(2), [
    /^Acme: order 2002 was due Fri 5 Jun \(\w{8}\)$/,
    /^Acme: order 1001 was ordered Mon 1 Jun and has not shipped/,
  ]);
  t.has(await world.check(8), { read: 0 });
  renameSync(world.file('mail/2.eml'), world.file('mail/renamed.EML'));
  t.same(await world.check(8), { configured: true, read: 1, skipped: 0, unread: 0, flagged: [] });
  t.notMatch(world.read('state/orders.json'), /private remark/);
  const { json } = await world.ask(listOrders, { all: true }, day(14));
  t.same(
    json.filter(({ status }) => status === 'assumed_delivered').map(({ number }) => number),
    ['2002', '6006'],
  );
});

t.test('what never ships, is not due yet or may be settled raises nothing', async (t) => {
  const mails = [
    mail(0, 'Order 1001 confirmed', '', 'no-reply@kickstarter.com'),
    mail(0, 'Your subscription order 1002 is confirmed'),
    mail(0, 'Order 1003 confirmed', '', 'shop@games.example'),
    mail(0, 'Order 1004 confirmed', 'Arriving July 20'),
    mail(0, 'Order 1005 confirmed', '', 'a@terse.example'),
    mail(1, 'Your order has shipped', '', 'b@terse.example'),
    mail(0, 'Your order is confirmed'),
    mail(0, 'Order 1006 confirmed'),
    mail(1, 'Order 1006 has not shipped'),
  ];
  const world = withMail(t, mails, { options: { never_ship: 'Games.example' } });
  t.same(await flags(world, 10), ['1006 never_shipped']);
});

t.test('a later mail decides what is raised', async (t) => {
  const placed = mail(0, 'Order 1001 confirmed');
  const due = mail(0, 'Order 1001 confirmed', 'Arriving June 5');
  const refund = mail(1, 'Refund for order #1001', 'We refunded your $5.00 shipping charge.');
  const etsy = mail(
    0,
    'Your Etsy Purchase from ClayCat (3456789012)',
    'Your order number is 3456789012. Estimated delivery: Jun 3-5',
  );
  for (const [first, later, days, expected] of [
    [etsy, mail(1, 'Your Etsy order shipped (Receipt #3456789012)'), 8, ['3456789012 overdue']],
    [due, refund, 2, ['1001 part_refund']],
    [due, refund, 8, ['1001 overdue']],
    [due, mail(1, 'Your order, delivered free this weekend'), 8, ['1001 overdue']],
    [due, mail(4, 'Your order #1001 could not be delivered'), 16, ['1001 undelivered']],
    [placed, mail(1, 'Your order has been picked up (#1001)'), 8, []],
    [placed, mail(1, 'Your Woo order is now complete', 'Order #1001. Thanks for shopping.'), 8, []],
    [placed, mail(1, 'News of order #1001', 'Thanks for your order. The van has left.'), 8, []],
    [placed, mail(1, 'An update on your order'), 8, []],
  ])
    t.same(await flags(withMail(t, [first, later]), days), expected, /Subject: .*/.exec(later)?.[0]);
});

t.test('an acknowledged order stays quiet, until it is cancelled', async (t) => {
  const world = withMail(t, [mail(0, 'Order 1001 confirmed')]);
  await world.check(1);
  await world.do(acknowledgeOrder, { id: '#1001' });
  t.same(await flags(world, 8), []);
  t.same((await world.ask(listOrders, {})).json, []);
  world.write('mail/later.eml', mail(20, 'Order 1001 cancelled'));
  t.same(await flags(world, 20), ['1001 cancelled']);
});

t.test(
  'a snooze includes its last day and survives a wrong clock, and then the order is raised again',
  async (t) => {
    const world = withMail(t, [DUE_ON_DAY_4]);
    await world.check(7);
    await world.do(snoozeOrder, { id: '2002', until: '2026-06-16' });
    t.same(await flags(world, 372), []);
    t.same(await flags(world, 15), []);
    t.same(await flags(world, 16), ['2002 overdue']);
    t.same(await flags(world, 17), []);
  },
);

t.test('acknowledging or snoozing takes back the line that waits for the brief', async (t) => {
  const world = withMail(
    t,
    [1001, 1002, 1003].map((number) => mail(0, `Order ${number} confirmed`)),
  );
  await world.check(8);
  await world.do(acknowledgeOrder, { id: '1001' });
  await world.do(snoozeOrder, { id: '1002' });
  t.match(world.queued(), { length: 1, 0: /1003/ });
});

t.test('a decision made during a run stands', async (t) => {
  const skills = skillsWith('check-orders', (context, run) => {
    const update = async (file, change) => {
      if (context.now === day(8)) await world.do(acknowledgeOrder, { id: '1001' });
      return context.state.update(file, change);
    };
    return run({ ...context, state: { ...context.state, update } });
  });
  const world = withMail(t, [mail(0, 'Order 1001 confirmed')], { skills });
  await world.check(1);
  world.write('mail/again.eml', mail(1, 'Order 1001 received'));
  t.same(await flags(world, 8), []);
  t.match(world.json('state/orders.json').orders, [{ acknowledged: 'ordered' }]);
});

t.test(
  'a backlog is read in turns, holds back what it may settle, and does not flood the brief',
  async (t) => {
    const mails = Array.from({ length: 1001 }, (_, n) => mail(0, `Order ${1000 + n} confirmed`));
    const world = withMail(t, mails, { skills: skillsWith('check-orders', outOfTime) });
    t.match(await world.check(8), { read: 1000, unread: 1, flagged: { length: 0 } });
    t.match(await world.check(9), { read: 1, unread: 0, flagged: { length: 1001 } });
    t.same(world.queued().slice(5), ['996 more orders to look at: daybell orders']);
  },
);

t.test('malformed mail is counted, and a missing folder changes nothing', async (t) => {
  const world = withMail(t, [
    '\0\xff not mail',
    mail(0, 'Deep', '<b>'.repeat(100_000)),
    mail(0, 'Order 1001 confirmed', 'x'.repeat(2_000_000)),
  ]);
  t.has(await world.check(1), { read: 1, skipped: 2 });
  const before = world.read('state/orders.json');
  renameSync(world.file('mail'), world.file('moved'));
  await t.rejects(world.check(8), /mail cannot be read \(ENOENT\)/);
  t.equal(world.read('state/orders.json'), before);
});

t.test('the built commands list, snooze and acknowledge', async (t) => {
  const world = withMail(t, [DUE_ON_DAY_4, mail(0, 'Order 2002 confirmed', '', 'b@other.example')]);
  const { run, json } = cliFor(world);
  const now = ['--now', '2026-06-08T12:00:00Z'];
  const { id } = (await json('run', 'check-orders', ...now)).data.flagged[0];
  t.match((await run('orders', ...now)).stdout, /shipped +Acme: order 2002 +! was due Fri 5 Jun/);
  t.match(await run('orders', 'ack', '2002'), { code: 2, stderr: /More than one order.*\n\w+ +Acme/ });
  t.match(await run('orders', 'ack', 'nothing'), { code: 2, stderr: /No order matches/ });
  t.same(await json('orders', 'snooze', id, ...now), { id, snoozed_until: '2026-06-15T12:00:00Z' });
  t.equal((await run('orders', 'ack', id)).stdout, 'Acknowledged Acme: order 2002.\n');
});
