// The homes that the benchmark works on.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newRecord, withSuccess } from '../../../rules/run-record.ts';
import { addDays, DAY, dateOfWall, iso, MINUTE } from '../../../rules/time.ts';
import { createHome } from '../../../state/create-home.ts';
import { inboxOf } from '../../../state/files/inbox.ts';
import { outbox, REMEMBERED_KEYS } from '../../../state/files/outbox.ts';
import { runs } from '../../../state/files/runs.ts';
import { homePaths } from '../../../state/home.ts';
import { Store } from '../../../state/store.ts';
import { makeCalendar } from './make-calendar.ts';
import type { Trial } from './measure.ts';
import { seededRandom } from './random.ts';

export const ZONE = 'America/Denver';
/** 09:00 in that zone, late in the month so that the month's files are at their largest. */
export const MORNING = Date.parse('2027-01-29T16:00Z');

export function bareHome(home: string): string {
  createHome(home);
  writeFileSync(homePaths(home).config, `home_zone: ${ZONE}\n`);
  return home;
}

export function usualHome(home: string, scale = 1): string {
  createHome(home);
  const { config, calendars, todo } = homePaths(home);
  const stays = '[{ zone: Europe/Paris, from: 2027-03-01, to: 2027-03-09 }]';
  const quietDisk = '{ disk_warn_percent: 101, disk_critical_percent: 101 }';
  writeFileSync(
    config,
    `home_zone: ${ZONE}\nquiet_hours: 22:00-07:00\ntravel: { stays: ${stays} }\nheartbeat: ${quietDisk}\n`,
  );
  writeFileSync(join(calendars, 'work.ics'), makeCalendar(2000 * scale, 1));
  writeFileSync(
    todo,
    Array.from({ length: 50 * scale }, (_, n) => `Task ${n} due:${addDays('2027-01-25', n)}\n`).join(''),
  );
  return home;
}

/** What three years leave behind: two messages a day, times the scale, and every heartbeat. */
export async function addHistory(home: string, scale = 1): Promise<void> {
  const store = new Store(home);
  const days = Array.from({ length: 3 * 365 }, (_, index) => MORNING - (3 * 365 - index) * DAY);
  const messageAt = (at: number) => ({
    id: `morning-brief:${iso(at)}`,
    skill: 'morning-brief',
    created_at: iso(at),
    text: 'A line.\n'.repeat(80),
  });
  const messages = days.flatMap((day) =>
    Array.from({ length: 2 * scale }, (_, n) => messageAt(day + n * MINUTE)),
  );

  for (const month of new Set(days.map((day) => iso(day).slice(0, 7)))) {
    await store.update(inboxOf(month), () => ({
      messages: messages.filter(({ created_at }) => created_at.startsWith(month)),
    }));
    const beats = days
      .filter((day) => iso(day).startsWith(month))
      .flatMap((day) => Array.from({ length: 96 }, (_, n) => iso(day - n * 15 * MINUTE)));
    const lines = beats.flatMap((at) =>
      ['tz-sync', 'heartbeat'].map((skill) =>
        JSON.stringify({ skill, occurrence: at, started_at: at, outcome: 'ok', zone: ZONE, duration_ms: 60 }),
      ),
    );
    writeFileSync(join(homePaths(home).logs, `activity-${month}.jsonl`), lines.join('\n'));
  }
  await store.update(outbox, (box) => ({
    ...box,
    settled: messages.map(({ id }) => id).slice(-REMEMBERED_KEYS),
  }));
  const record = days.reduce(
    (done, day) => withSuccess(done, dateOfWall(day), iso(day)),
    newRecord(days[0] ?? 0),
  );
  await store.update(runs, (file) => ({
    ...file,
    skills: { 'morning-brief': record, 'nightly-housekeeping': record },
  }));
}

/** Returns what puts the home's state back as it is now. */
export function keepState(home: string): () => void {
  const { state } = homePaths(home);
  cpSync(state, `${state}.kept`, { recursive: true });
  return () => {
    rmSync(state, { recursive: true });
    cpSync(`${state}.kept`, state, { recursive: true });
  };
}

/** Returns what fills the last three days with entries: common words often, and a tenth of them repeats. */
export function dailyLogs(home: string, entries: number, vocabulary: number): () => void {
  const random = seededRandom(entries);
  const word = () =>
    `w${random(random(vocabulary) + 1)
      .toString(26)
      .replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit)))}`;
  const texts: string[] = [];
  while (texts.length < entries) {
    const repeated = random(10) === 0 && texts[random(texts.length)];
    texts.push(repeated ? `${repeated} again` : Array.from({ length: 6 + random(8) }, word).join(' '));
  }
  const { memory } = homePaths(home);
  return () => {
    rmSync(memory, { recursive: true });
    mkdirSync(join(memory, 'daily'), { recursive: true });
    for (const back of [0, 1, 2]) {
      const lines = texts.filter((_, index) => index % 3 === back).map((text) => `- 07:00 ${text}\n`);
      writeFileSync(join(memory, 'daily', `${dateOfWall(MORNING - back * DAY)}.md`), lines.join(''));
    }
  };
}

export const DAYBELL = 'dist/daybell.cjs';

/** A command at so many minutes past MORNING. */
export function command(home: string, words: string, minutes = 1, prepare?: () => unknown): Trial {
  return {
    args: [DAYBELL, ...words.split(' '), '--home', home, '--now', iso(MORNING + minutes * MINUTE)],
    prepare,
  };
}
