// A home for real processes, and an account of what was asked of it, to set against what its files hold.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { DAY, dateOfWall, HOUR } from '../../../../rules/time.ts';
import { createHome } from '../../../../state/create-home.ts';
import { listFolder } from '../../../../state/read-file.ts';
import { type Figure, none } from '../figure.ts';
import { briefDate, repeatsIn } from '../oracle/reading.ts';
import { type Letter, serveReceiver } from '../receiver.ts';
import { NO_DISK_ALERTS } from '../year/services.ts';
import { daybell, type Ended, type Fault, failureOf, type Place } from './command.ts';

export interface Write {
  words(token: string): string[];
  /** The files and folders that between them hold each such update once. */
  keptIn: string[];
}

export const ADD_FACT: Write = { words: (token) => ['memory', 'add', token], keptIn: ['state/memory.json'] };

export const WRITES: Write[] = [
  { words: (token) => ['task', 'add', token, '--due', '2029-01-01'], keptIn: ['todo.txt'] },
  { words: (token) => ['note', token], keptIn: ['memory/daily', 'memory/archive'] },
  ADD_FACT,
  { words: (token) => ['remind', `2029-01-01T09:00Z "${token}"`], keptIn: ['state/reminders.json'] },
];

export const morning = (day: number) => Date.parse('2027-01-04T08:00Z') + day * DAY;

const FINDINGS = ['lost', 'twice', 'unreadable', 'stuck', 'missed', 'doubled', 'unsent'] as const;
export type Findings = Record<(typeof FINDINGS)[number], string[]>;

function filesIn(path: string): string[] {
  if (extname(path)) return existsSync(path) ? [path] : [];
  return listFolder(path)
    .filter((name) => /\.(md|json)$/.test(name))
    .map((name) => join(path, name));
}

/** The state files that are not whole, at this instant. */
export function unreadableIn(home: string): string[] {
  return ['', 'inbox', 'last-good', 'last-good/inbox']
    .flatMap((folder) => filesIn(join(home, 'state', folder)))
    .filter((path) => {
      try {
        return !JSON.parse(readFileSync(path, 'utf8')).schema_version;
      } catch {
        return true;
      }
    });
}

export async function openLedger(place: Place) {
  const { home } = place;
  const receiver = await serveReceiver();
  createHome(home);
  writeFileSync(join(home, 'config.yaml'), `home_zone: UTC\n${NO_DISK_ALERTS}${receiver.config}`);
  const asked: { token: string; write: Write; acknowledged: boolean }[] = [];
  const stuck: string[] = [];
  const days = new Set<string>();

  const ledger = {
    asked,
    receipts: receiver.receipts,
    async write(write: Write, now: number, fault?: Fault, under?: string[]): Promise<Ended> {
      const entry = { token: `entry${100_000 + asked.length}`, write, acknowledged: false };
      asked.push(entry);
      const ended = await daybell({ ...place, under }, write.words(entry.token), now, fault);
      entry.acknowledged = ended.ok;
      return ended;
    },
    /** With every fault over, one tick has to put the day right by itself. */
    async recover(day: number): Promise<void> {
      days.add(dateOfWall(morning(day)));
      const ended = await daybell(place, ['tick'], morning(day) + 2 * HOUR);
      if (!ended.ok) stuck.push(failureOf(ended));
    },
    async close(lastDay: number): Promise<Findings> {
      for (const write of WRITES) {
        const ended = await ledger.write(write, morning(lastDay));
        if (!ended.ok) stuck.push(failureOf(ended));
      }
      await ledger.recover(lastDay);
      receiver.close();

      const read = (...names: string[]) =>
        names.flatMap((name) => filesIn(join(home, name))).map((path) => readFileSync(path, 'utf8'));
      const kept = new Map(WRITES.map((write) => [write, read(...write.keptIn).join('\n')]));
      const copies = ({ token, write }: (typeof asked)[number]) =>
        (kept.get(write) ?? '').split(token).length - 1;
      const named = ({ token, write }: (typeof asked)[number]) => write.words(token).join(' ');
      const inbox: Letter[] = read('state/inbox').flatMap((text) => JSON.parse(text).messages);
      const briefs = inbox.flatMap((letter) => briefDate(letter) ?? []);
      const taken = new Set(receiver.receipts.map(({ id }) => id));
      const claimed = ['runs', 'outbox'].filter((name) =>
        read(`state/${name}.json`)[0]?.includes('"claim": {'),
      );
      return {
        lost: asked.filter((entry) => entry.acknowledged && copies(entry) === 0).map(named),
        twice: asked.filter((entry) => copies(entry) > 1).map(named),
        unreadable: [...unreadableIn(home), ...listFolder(join(home, 'state', 'damaged'))],
        stuck: [...stuck, ...claimed.map((name) => `a claim is left in ${name}.json`)],
        missed: [...days].filter((date) => !briefs.includes(date)),
        doubled: repeatsIn(briefs),
        unsent: inbox.filter(({ id }) => !taken.has(id)).map(({ text }) => text),
      };
    },
  };
  return ledger;
}

const NAMES: Record<keyof Findings, string> = {
  lost: 'Acknowledged updates lost',
  twice: 'Updates applied twice',
  unreadable: 'Unreadable files',
  stuck: 'Stuck locks or claims, and failures to recover',
  missed: 'Briefs missed',
  doubled: 'Briefs doubled',
  unsent: 'Messages lost on the channel',
};

export function figuresOf(all: readonly Partial<Findings>[]): Figure[] {
  return FINDINGS.map((kind) =>
    none(
      NAMES[kind],
      all.flatMap((findings) => findings[kind] ?? []),
    ),
  );
}
