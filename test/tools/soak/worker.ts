// Runs one part of the soak in a process of its own, and prints its figures as JSON.
import type { Figure, Order } from './figure.ts';
import { soakDamage } from './processes/damage.ts';
import { soakDisk } from './processes/disk.ts';
import { soakEditor } from './processes/editor.ts';
import { killBrief, suspendWriter } from './processes/safeguards.ts';
import { soakSignals } from './processes/storm.ts';
import { soakUpgrade } from './processes/upgrade.ts';
import { soakYear } from './year/play.ts';

const JOBS = {
  year: soakYear,
  fortnight: (order) => soakYear({ ...order, short: true }),
  signals: soakSignals,
  disk: soakDisk,
  damage: soakDamage,
  editor: soakEditor,
  upgrade: soakUpgrade,
  suspensions: suspendWriter,
  kills: killBrief,
} satisfies Record<string, (order: Order) => Promise<Figure[]>>;
export type JobName = keyof typeof JOBS;

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
const [job, order = ''] = process.argv.slice(2);
console.log(JSON.stringify(await JOBS[job as JobName](JSON.parse(order))));
