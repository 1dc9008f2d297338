// Damages each state file of a lived-in home in turn, and lets one tick of the built program deal with it.

import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR, MINUTE } from '../../../../rules/time.ts';
import { STATE_FILES } from '../../../../scripts/runner/built-in.ts';
import { inbox } from '../../../../state/files/inbox.ts';
import { homePaths } from '../../../../state/home.ts';
import { listFolder } from '../../../../state/read-file.ts';
import { deserialise, type StateFile, serialise } from '../../../../state/state-file.ts';
import { seededRandom } from '../../bench/random.ts';
import type { Random } from '../chance.ts';
import { counted, type Figure, none, type Order } from '../figure.ts';
import { briefDate, repeatsIn } from '../oracle/reading.ts';
import type { Letter } from '../receiver.ts';
import { makePlan } from '../year/plan.ts';
import { moveIn } from '../year/play.ts';
import { WHOLE_YEAR } from '../year/route.ts';
import { daybell, failureOf } from './command.ts';

const NO_GOOD_COPY = 'cut short, and its copy too';
const cutShort = (bytes: Buffer, random: Random) => bytes.subarray(0, 1 + random(bytes.length - 3));
const WAYS: Record<string, (bytes: Buffer, random: Random) => Buffer> = {
  emptied: () => Buffer.alloc(0),
  'cut short': cutShort,
  'zeroed from some point on': (bytes, random) => Buffer.from(bytes).fill(0, random(bytes.length - 2)),
  'overwritten with noise': (bytes, random) => Buffer.from(bytes.map(() => random(256))),
  'given fields of the wrong type': (bytes) =>
    Buffer.from(
      JSON.stringify(JSON.parse(String(bytes)), (key, value) =>
        key && key !== 'schema_version' ? -0.5 : value,
      ),
    ),
  [NO_GOOD_COPY]: cutShort,
};

// Noon at home, on a day that has had its brief and follows a night's chain.
const NOON = Date.parse('2027-01-03T17:00Z');
// Telling the owner changes these, so they are judged by what is sent.
const TELLING = /^(outbox|health|runs|inbox)\b/;

const nameOf = (file: StateFile) => (file === inbox ? 'inbox/2027-01.json' : file.name);

export async function soakDamage(order: Order): Promise<Figure[]> {
  const random = seededRandom(order.seed);
  const [home, saved] = [join(order.folder, 'home'), join(order.folder, 'saved')];
  const paths = homePaths(home);
  const pathOf = (file: StateFile) => join(paths.state, nameOf(file));
  const copyOf = (file: StateFile) => join(paths.lastGood, nameOf(file));
  const life = await moveIn(home, makePlan(order.seed, { ...WHOLE_YEAR, days: 14 }), order.program);
  for (const at of [-28, -13, -4, 0].map((hours) => NOON + hours * HOUR))
    await life.play({ at, clock: at, down: {}, copies: 1 });
  for (const file of STATE_FILES.filter((it) => !existsSync(pathOf(it))))
    for (const path of [pathOf(file), copyOf(file)]) writeFileSync(path, serialise(file, file.empty));
  cpSync(paths.state, saved, { recursive: true });
  const earlier = await life.inbox();

  const tick = () => daybell({ ...order, home }, ['tick'], NOON + 15 * MINUTE);
  await tick();
  const unharmed = new Map(STATE_FILES.map((file) => [file, readFileSync(pathOf(file))]));

  const found = new Map<string, string[]>();
  async function harm(cases: readonly (readonly [StateFile, string])[]): Promise<void> {
    rmSync(paths.state, { recursive: true });
    cpSync(saved, paths.state, { recursive: true });
    life.receipts.length = 0;
    const harmed = cases.map(([file, way]) => {
      const bytes = WAYS[way]?.(readFileSync(pathOf(file)), random) ?? Buffer.alloc(0);
      for (const path of [pathOf(file), ...(way === NO_GOOD_COPY ? [copyOf(file)] : [])])
        writeFileSync(path, bytes);
      return { file, way, bytes };
    });
    const ended = await tick();
    const aside = listFolder(paths.damaged).map((name) => readFileSync(join(paths.damaged, name)));
    const later = await life.inbox();
    const isThere = ({ id }: Letter) => later.some((letter) => letter.id === id);

    for (const { file, way, bytes } of harmed) {
      const name = nameOf(file);
      const now = readFileSync(pathOf(file));
      const isIntact = TELLING.test(name) ? earlier.every(isThere) : unharmed.get(file)?.equals(now);
      const notices = life.receipts.filter(({ text }) => text.includes(`file ${name} was damaged`));
      const faults = {
        'Ticks that failed': !ended.ok,
        'Files left unreadable': deserialise(file, now) === undefined,
        'Files that lost what their copy held': way !== NO_GOOD_COPY && !isIntact,
        'Damaged files not kept whole': !aside.some((kept) => kept.equals(bytes)),
        'Damage not told exactly once': notices.length !== 1,
        'Briefs doubled':
          repeatsIn([...earlier, ...life.receipts].flatMap((letter) => briefDate(letter) ?? [])).length > 0,
      };
      const what = `${name}, ${way}${ended.ok ? '' : `: ${failureOf(ended)}`}`;
      for (const [kind, isSo] of Object.entries(faults))
        found.set(kind, [...(found.get(kind) ?? []), ...(isSo ? [what] : [])]);
    }
  }

  const ways = Object.keys(WAYS).filter((way) => !order.short || way !== NO_GOOD_COPY);
  // The short form damages every file at once, each in one of the ways.
  const rounds = order.short
    ? [STATE_FILES.map((file, index) => [file, ways[(index + order.seed) % ways.length] ?? ''] as const)]
    : STATE_FILES.flatMap((file) => ways.map((way) => [[file, way] as const]));
  for (const cases of rounds) await harm(cases);
  life.close();
  return [
    counted('State files', STATE_FILES.length),
    counted('Ways of damage', ways.length),
    ...Array.from(found, ([name, cases]) => none(name, cases)),
  ];
}
