// One fault for each safeguard, aimed at the step where only that safeguard prevents harm.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Figure, Order } from '../figure.ts';
import { daybell, type Ended, failureOf } from './command.ts';
import { ADD_FACT, figuresOf, morning, openLedger } from './ledger.ts';

const newPlace = (order: Order) => ({ ...order, home: mkdtempSync(join(order.folder, 'home-')) });

function checkHit(ended: Ended): void {
  if (!ended.wasHit) throw new Error(`The step to stop at never came. ${failureOf(ended)}`);
}

/** A writer is stopped just before it replaces the file, and goes on once another has taken its lock and written. */
export async function suspendWriter(order: Order): Promise<Figure[]> {
  const ledger = await openLedger(newPlace(order));
  const ended = await ledger.write(ADD_FACT, morning(0), {
    point: { victim: 'memory', step: 1, call: '^renameSync .*/state/memory\\.json$' },
    suspendFor: 1,
    meanwhile: () => ledger.write(ADD_FACT, morning(0)),
  });
  const findings = await ledger.close(0);
  checkHit(ended);
  return figuresOf([findings]);
}

/** The brief is killed once its message is queued, and before it has reported success. */
export async function killBrief(order: Order): Promise<Figure[]> {
  const place = newPlace(order);
  const ledger = await openLedger(place);
  const ended = await daybell(place, ['tick'], morning(0), {
    point: { victim: 'host-morning-brief', step: 1, call: '^rmSync .*/outbox\\.json\\.tx/' },
  });
  const findings = await ledger.close(0);
  checkHit(ended);
  return figuresOf([findings]);
}
