// Eight writers and overlapping ticks on one home, while processes are killed and suspended among them.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR, MINUTE } from '../../../../rules/time.ts';
import { seededRandom } from '../../bench/random.ts';
import { pick, type Random } from '../chance.ts';
import { atLeast, counted, type Figure, none, type Order } from '../figure.ts';
import { repeatsIn } from '../oracle/reading.ts';
import { daybell, type Ended, type Fault, failureOf, type Point } from './command.ts';
import { Faults, type Quota, stepInTick, stepInWriter } from './faults.ts';
import { type Findings, figuresOf, morning, openLedger, unreadableIn, WRITES, type Write } from './ledger.ts';

interface Storm {
  writers: number;
  writes: readonly Write[];
  /** How many ticks run at once. */
  tickers: number;
  /** Where the next fault falls in a writer or a tick, if anywhere. */
  inWriter(command: string, random: Random): Point | undefined;
  inTick(isNight: boolean, random: Random): Point | undefined;
}

const EVERYWHERE: Storm = {
  writers: 8,
  writes: WRITES,
  tickers: 3,
  inWriter: (command, random) =>
    pick([{ after: random(1500) }, stepInWriter(command, random), undefined], random),
  inTick: (isNight, random) => (random(3) === 0 ? { after: random(6000) } : stepInTick(isNight, random)),
};

async function weather(storm: Storm, order: Order, seed: number, faults: Faults) {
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
      const chosen = pick(storm.writes, random);
      const point = storm.inWriter(chosen.words('')[0] ?? '', random);
      await attempt(random, point, (fault) => ledger.write(chosen, now, fault));
    }
  }
  async function tick(randoms: readonly Random[]): Promise<void> {
    const together = async (hours: number) => {
      now = morning(day) + hours * HOUR;
      ticks += randoms.length;
      await Promise.all(
        randoms.map((random, lane) =>
          attempt(random, storm.inTick(hours > 12, random), (fault) =>
            daybell(place, ['tick'], now + lane * MINUTE, fault),
          ),
        ),
      );
    };
    for (; randoms.length > 0 && !faults.areOver; day++) {
      await together(0);
      await ledger.recover(day);
      await together(15);
    }
  }

  const reader = setInterval(() => {
    for (const path of unreadableIn(place.home)) unreadable.add(path);
  }, 100);
  await Promise.all([...lanes(storm.writers, 0).map(write), tick(lanes(storm.tickers, 50))]);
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
      weather(EVERYWHERE, order, order.seed * 1000 + index * 100, faults),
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

const MOST_ROUNDS = 10;

/** Small storms with one kind of fault, until one finds what a missing safeguard should cause. */
function hunting(storm: Storm, quota: Quota, sought: keyof Findings) {
  return async (order: Order): Promise<Figure[]> => {
    const all: Findings[] = [];
    while (all.length < MOST_ROUNDS && !all.at(-1)?.[sought].length)
      all.push(
        (await weather(storm, order, order.seed * 1000 + all.length * 100, new Faults(quota))).findings,
      );
    return figuresOf(all);
  };
}

export const suspendWriters = hunting(
  {
    ...EVERYWHERE,
    writers: 2,
    writes: WRITES.slice(0, 1),
    tickers: 0,
    inWriter: (victim, random) => ({ victim, step: 4 + random(5) }),
  },
  { kills: 0, pauses: 0, stalls: 1 },
  'lost',
);

export const killBriefs = hunting(
  {
    ...EVERYWHERE,
    writers: 0,
    tickers: 1,
    inTick: (_, random) => ({ victim: 'host-morning-brief', step: 14 + random(12) }),
  },
  { kills: 1, pauses: 0, stalls: 0 },
  'doubled',
);
