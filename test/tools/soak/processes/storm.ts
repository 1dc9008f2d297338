// Eight writers and overlapping ticks on one home, while processes are killed and suspended among them.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR, MINUTE } from '../../../../rules/time.ts';
import { seededRandom } from '../../bench/random.ts';
import { pick, type Random } from '../chance.ts';
import { atLeast, counted, type Figure, none, type Order } from '../figure.ts';
import { repeatsIn } from '../oracle/reading.ts';
import { daybell, type Ended, type Fault, failureOf, type Point } from './command.ts';
import { Faults, stepInTick, stepInWriter } from './faults.ts';
import { figuresOf, morning, openLedger, unreadableIn, WRITES } from './ledger.ts';

const WRITERS = 8;
const TICKS_AT_ONCE = 3;

function pointInWriter(command: string, random: Random): Point | undefined {
  return pick([{ after: random(1500) }, stepInWriter(command, random), undefined], random);
}

function pointInTick(isNight: boolean, random: Random): Point {
  return random(3) === 0 ? { after: random(6000) } : stepInTick(isNight, random);
}

async function weather(order: Order, seed: number, faults: Faults) {
  const place = { ...order, home: mkdtempSync(join(order.folder, 'home-')) };
  const ledger = await openLedger(place);
  const [failures, unreadable] = [new Set<string>(), new Set<string>()];
  let [day, now, ticks] = [0, morning(0), 0];
  async function attempt(random: Random, point: Point | undefined, run: (fault?: Fault) => Promise<Ended>) {
    const ended = await faults.deal(random, point, run);
    if (!ended.ok && !ended.wasKilled) failures.add(failureOf(ended));
  }
  // A source for each lane keeps its draws the same however the system interleaves them.
  const lanes = (count: number, first: number) =>
    Array.from({ length: count }, (_, lane) => seededRandom(seededRandom(seed + first + lane)(1e9)));

  async function write(random: Random): Promise<void> {
    while (!faults.areOver) {
      const chosen = pick(WRITES, random);
      const point = pointInWriter(chosen.words('')[0] ?? '', random);
      await attempt(random, point, (fault) => ledger.write(chosen, now, fault));
    }
  }
  async function tick(randoms: readonly Random[]): Promise<void> {
    const together = async (hours: number) => {
      now = morning(day) + hours * HOUR;
      ticks += randoms.length;
      await Promise.all(
        randoms.map((random, lane) =>
          attempt(random, pointInTick(hours > 12, random), (fault) =>
            daybell(place, ['tick'], now + lane * MINUTE, fault),
          ),
        ),
      );
    };
    for (; !faults.areOver; day++) {
      await together(0);
      await ledger.recover(day);
      await together(15);
    }
  }

  const reader = setInterval(() => {
    for (const path of unreadableIn(place.home)) unreadable.add(path);
  }, 100);
  await Promise.all([...lanes(WRITERS, 0).map(write), tick(lanes(TICKS_AT_ONCE, 50))]);
  clearInterval(reader);
  const findings = await ledger.close(day);
  findings.unreadable.push(...unreadable);
  return { findings, failures: [...failures], ticks, asked: ledger.asked, receipts: ledger.receipts };
}

export async function soakSignals(order: Order): Promise<Figure[]> {
  const quota = order.short ? { kills: 20, pauses: 2, stalls: 2 } : { kills: 1000, pauses: 50, stalls: 50 };
  const faults = new Faults(quota);
  // Each process that dies in a lock stalls its home for seconds, so several homes share the quota.
  const homes = await Promise.all(
    Array.from({ length: order.short ? 1 : 3 }, (_, index) =>
      weather(order, order.seed * 1000 + index * 100, faults),
    ),
  );
  const kills = faults.hits.filter(({ kind }) => kind === 'kills');
  const stalls = faults.hits.filter(({ kind }) => kind === 'stalls');
  const inTicks = kills.filter(({ command }) => command === 'tick').length;
  // A process that is killed between the channel's answer and its record of that sends once more.
  const repeats = homes.flatMap(({ receipts }) => repeatsIn(receipts.map(({ id }) => id)));
  const asked = homes.flatMap((home) => home.asked);
  return [
    atLeast('Kills of a live process', kills.length, quota.kills),
    counted('… between two steps on the disk', kills.filter(({ point }) => 'step' in point).length),
    counted('… of a tick or its skills', inTicks),
    atLeast('Suspensions', faults.hits.length - kills.length, quota.pauses + quota.stalls),
    atLeast('… past the stale time', stalls.length, quota.stalls),
    counted(
      'Overlapping ticks',
      homes.reduce((sum, { ticks }) => sum + ticks, 0),
    ),
    atLeast('Updates acknowledged', asked.filter(({ acknowledged }) => acknowledged).length, 8),
    none(
      'Commands that failed without being killed',
      homes.flatMap(({ failures }) => failures),
    ),
    ...figuresOf(homes.map(({ findings }) => findings)),
    counted('Messages repeated on the channel', repeats.length),
    none('… beyond one for each killed tick', repeats.slice(inTicks)),
  ];
}
