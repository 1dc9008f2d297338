// The record of what ran: one JSON line for each run, one file for each month. Appending costs the
// same however long the history is.
import { appendFileSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { OUTCOMES } from '../rules/run-record.ts';
import { homePaths, PRIVATE_FILE, PRIVATE_FOLDER } from './home.ts';
import { listFolder, MIB, readBytes } from './read-file.ts';
import { instantField } from './state-file.ts';

export const EVENT_KINDS = ['check', 'failure', 'retry', 'notification', 'approval', 'command'] as const;

const event = z.object({
  kind: z.enum(EVENT_KINDS),
  /** What it concerns, such as a watch's id. */
  subject: z.optional(z.string()),
  detail: z.string(),
  /** Links or commits that bear it out. */
  evidence: z.optional(z.array(z.string())),
});
export type ActivityEvent = z.output<typeof event>;

const entry = z.object({
  skill: z.string(),
  occurrence: z.string(),
  started_at: instantField,
  outcome: z.enum(OUTCOMES),
  zone: z.string(),
  duration_ms: z.optional(z.number()),
  detail: z.optional(z.string()),
  events: z.optional(z.array(event)),
});
export type ActivityEntry = z.output<typeof entry>;

/** By size, not age, so that no wrong clock can erase history. About three years of normal use. */
const KEPT_BYTES = 40 * MIB;

function monthFiles(home: string): string[] {
  const { logs } = homePaths(home);
  return listFolder(logs)
    .filter((name) => /^activity-\d{4}-\d\d\.jsonl$/.test(name))
    .map((name) => join(logs, name));
}

function dropOldest(home: string): void {
  let total = 0;
  for (const path of monthFiles(home).reverse()) {
    total += statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (total > KEPT_BYTES) rmSync(path, { force: true });
  }
}

export function logActivity(home: string, run: ActivityEntry): void {
  const { logs } = homePaths(home);
  const path = join(logs, `activity-${run.started_at.slice(0, 7)}.jsonl`);
  if (!statSync(path, { throwIfNoEntry: false })) {
    mkdirSync(logs, PRIVATE_FOLDER);
    dropOldest(home);
  }
  // The break goes first, so a line torn by a full disk cannot swallow the next.
  appendFileSync(path, `\n${JSON.stringify(run)}`, { mode: PRIVATE_FILE });
}

function parseLine(line: string): ActivityEntry | undefined {
  try {
    return entry.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

export interface ActivityQuery {
  skill?: string;
  /** Runs that started at or after `since` and before `until`. */
  since?: number;
  until?: number;
  limit?: number;
}

const STARTED = '"started_at":"';

/** The newest `limit` runs, oldest first. Reads no more months, and parses no more lines, than it needs. */
export function readActivity(home: string, query: ActivityQuery): ActivityEntry[] {
  const { skill, since = -Infinity, until = Infinity, limit = Infinity } = query;
  let found: ActivityEntry[] = [];
  for (const path of monthFiles(home).reverse()) {
    const monthStart = Date.parse(path.slice(-13, -6));
    if (monthStart >= until) continue;
    const month = String(readBytes(path) ?? '')
      .split('\n')
      .filter((line) => line && (!skill || line.includes(skill)))
      .map((line) => {
        const from = line.indexOf(STARTED) + STARTED.length;
        return { line, started: Date.parse(line.slice(from, line.indexOf('"', from))) };
      })
      .filter(({ started }) => started >= since && started < until)
      .sort((a, b) => a.started - b.started)
      .flatMap(({ line }) => parseLine(line) ?? [])
      .filter((run) => !skill || run.skill === skill);
    found = month.concat(found);
    if (found.length >= limit || monthStart <= since) break;
  }
  return found.slice(Math.max(0, found.length - limit));
}
