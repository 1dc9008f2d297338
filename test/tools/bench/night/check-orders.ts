// Four months of unread mail, of about 9 KB each. A fifth is about orders, and half of that has markup.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR } from '../../../../rules/time.ts';
import { eml, jsonLd } from '../../stand-ins/eml.ts';
import type { Fixture } from '../../stand-ins/fixture.ts';
import { MORNING } from '../homes.ts';
import { seededRandom } from '../random.ts';

const USUAL_MESSAGES = 200;
const STAGES = [
  ['is confirmed', 'OrderProcessing'],
  ['has shipped', 'OrderInTransit'],
  ['was delivered', 'OrderDelivered'],
  ['was cancelled', 'OrderCancelled'],
];
const ROW = '<tr><td style="padding:8px"><a href="https://shop.example/new">New this week</a></td></tr>\r\n';

export async function workload(home: string, scale: 1 | 10): Promise<Fixture & { size: string }> {
  const random = seededRandom(scale);
  const messages = USUAL_MESSAGES * scale;
  mkdirSync(join(home, 'mail'), { recursive: true });
  for (let index = 0; index < messages; index++) {
    const orderNumber = 10_000 + random(messages / 10);
    const [words, orderStatus] = STAGES[random(STAGES.length)] ?? [];
    const markup = index % 10 === 0 ? jsonLd({ '@type': 'Order', orderNumber, orderStatus }) : '';
    const mail = eml({
      from: `Shop ${orderNumber % 20} <mail@shop${orderNumber % 20}.example>`,
      subject: index % 5 === 0 ? `Your order ${orderNumber} ${words}` : '15% off your next order',
      sentAt: MORNING - random(120 * 24) * HOUR,
      html: `${markup}<table>${ROW.repeat(100)}</table><p>Total: $${5 + random(200)}.00</p>`,
    });
    writeFileSync(join(home, 'mail', `${index}.eml`), mail);
  }
  return { config: 'check-orders: { folder: mail }\n', size: `${messages} messages` };
}
