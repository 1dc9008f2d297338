// The record of what ran: one JSON line for each run, in files by month. Appending costs the same
// however long the history is.
import { appendFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { OUTCOMES } from '../rules/run-record.ts';
import { activityFiles, fileFor, linesOf } from './activity-files.ts';
import { PRIVATE_FILE } from './home.ts';
import { instantField } from './state-file.ts';

export const EVENT_KINDS = ['check', 'failure', 'retry', 'notification', 'approval', 'command'] as const;

const event = () =>
  z.object({
    kind: z.enum(EVENT_KINDS),
    /** What it concerns, such as a watch's id. */
    subject: z.optional(z.string()),
    detail: z.string(),
    /** Links or commits that bear it out. */
    evidence: z.optional(z.array(z.string())),
  });
export type ActivityEvent = z.output<ReturnType<typeof event>>;

const entry = z.lazy(() =>
  z.object({
    skill: z.string(),
    occurrence: z.string(),
    started_at: instantField,
    outcome: z.enum(OUTCOMES),
    zone: z.string(),
    duration_ms: z.optional(z.number()),
    detail: z.optional(z.string()),
    events: z.optional(z.array(event())),
  }),
);
export type ActivityEntry = z.output<typeof entry>;

// Nearly every line has this shape, and matching it is several times quicker than parsing and checking it.
const PLAIN_LINE =
  /^\{"skill":"([\w-]+)","occurrence":"([\w:.-]+)","started_at":"(\d{4}-\d\d-\d\dT[\d:.]+Z)","outcome":"ok","zone":"([\w/+-]+)","duration_ms":(\d+)\}$/;

function parseLine(line: string): ActivityEntry | undefined {
  const plain = PLAIN_LINE.exec(line) as [string, string, string, string, string, string] | null;
  if (plain) {
    const [, skill, occurrence, started_at, zone, duration] = plain;
    return { skill, occurrence, started_at, outcome: 'ok', zone, duration_ms: Number(duration) };
  }
  try {
    return entry.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** A daily skill's occurrence is a date, and a run by hand has a word. All others have an instant. */
export const isFrequent = ({ occurrence }: ActivityEntry) => /^\d{4}-.*T/.test(occurrence);

/** All but the frequent runs that went well and only looked, such as heartbeats and polls. */
function isWorthKeeping(line: string): boolean {
  const run = parseLine(line);
  return (
    !!run && (!isFrequent(run) || run.outcome !== 'ok' || !!run.events?.some(({ kind }) => kind !== 'check'))
  );
}

export function logActivity(home: string, run: ActivityEntry): void {
  const path = fileFor(home, run.started_at.slice(0, 7), isWorthKeeping);
  // The break goes first, so a line torn by a full disk cannot swallow the next.
  appendFileSync(path, `\n${JSON.stringify(run)}`, { mode: PRIVATE_FILE });
}

export interface ActivityQuery {
  skill?: string;
  /** Runs that started at or after `since` and before `until`. */
  since?: number;
  until?: number;
  /** Gives the run, or the part of it that is wanted, or nothing. */
  pick?(run: ActivityEntry): ActivityEntry | undefined;
  limit?: number;
}

const STARTED = '"started_at":"';

function startOf(line: string): number {
  const from = line.indexOf(STARTED) + STARTED.length;
  return Date.parse(line.slice(from, line.indexOf('"', from)));
}

/** The newest `limit` runs, oldest first. Reads no more months, and parses no more lines, than it needs. */
export function readActivity(home: string, query: ActivityQuery): ActivityEntry[] {
  const { skill, since = -Infinity, until = Infinity, pick = (run) => run, limit = Infinity } = query;
  const files = activityFiles(home);
  const newestFirst: ActivityEntry[] = [];
  for (const month of new Set(files.map((file) => file.month).reverse())) {
    if (Date.parse(month) >= until) continue;
    const lines: { line: string; started: number }[] = [];
    for (const { path } of files.filter((file) => file.month === month)) {
      for (const line of linesOf(path)) {
        const started = !skill || line.includes(skill) ? startOf(line) : Number.NaN;
        if (started >= since && started < until) lines.push({ line, started });
      }
    }
    // A line is written when its run ends, and clocks go back.
    for (const { line } of lines.sort((a, b) => a.started - b.started).reverse()) {
      const run = parseLine(line);
      const picked = run && (!skill || run.skill === skill) && pick(run);
      if (picked && newestFirst.push(picked) >= limit) return newestFirst.reverse();
    }
    if (Date.parse(month) <= since) break;
  }
  return newestFirst.reverse();
}
