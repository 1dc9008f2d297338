// The record of what ran: one JSON line for each run, in files by month. Appending costs the same
// however long the history is.

import { appendFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { isSteppedOver, type Jump } from '../rules/clock.ts';
import { orUndefined } from '../rules/errors.ts';
import { OUTCOMES } from '../rules/run-record.ts';
import { iso } from '../rules/time.ts';
import { activityFiles, fileFor, replace } from './activity-files.ts';
import { PRIVATE_FILE } from './home.ts';
import { linesOf } from './read-file.ts';
import { Secrets } from './secrets.ts';
import { instantField } from './state-file.ts';

export const EVENT_KINDS = ['check', 'failure', 'retry', 'notification', 'approval', 'command'] as const;

const event = () =>
  z.object({
    kind: z.enum(EVENT_KINDS),
    /** What it concerns, such as a watch's id. See `sharedSubject` for several. */
    subject: z.optional(z.string()),
    detail: z.string(),
    /** Links or commits that bear it out. */
    evidence: z.optional(z.array(z.string())),
  });
export type ActivityEvent = z.output<ReturnType<typeof event>>;

/** The subject of one event that concerns them all. */
export const sharedSubject = (subjects: readonly string[]) => subjects.join(', ');
export const subjectsOf = ({ subject }: Pick<ActivityEvent, 'subject'>) => subject?.split(', ') ?? [];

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

// Nearly every line has this shape, and matching it is several times quicker than checking it with zod.
const PLAIN_LINE =
  /^\{"skill":"[\w-]+","occurrence":"[\w:.-]+","started_at":"\d{4}-\d\d-\d\dT[\d:.]+Z","outcome":"ok","zone":"[\w/+-]+","duration_ms":(?:0|[1-9]\d*)\}$/;

function parseLine(line: string): ActivityEntry | undefined {
  return orUndefined(() => (PLAIN_LINE.test(line) ? JSON.parse(line) : entry.parse(JSON.parse(line))));
}

/** A daily skill's occurrence is a date, and a run by hand has a word. All others have an instant. */
export const isFrequent = ({ occurrence }: ActivityEntry) => /^\d{4}-.*T/.test(occurrence);

/** Every run is kept except frequent ones that went well and only checked, such as heartbeats and polls. */
function isWorthKeeping(line: string): boolean {
  const run = parseLine(line);
  return (
    !!run && (!isFrequent(run) || run.outcome !== 'ok' || !!run.events?.some(({ kind }) => kind !== 'check'))
  );
}

export function logActivity(home: string, run: ActivityEntry): void {
  const path = fileFor(home, run.started_at.slice(0, 7), isWorthKeeping);
  // The break goes first, so a line torn by a full disk cannot swallow the next.
  appendFileSync(path, `\n${new Secrets(home).filter().json(run)}`, { mode: PRIVATE_FILE });
}

interface ActivitySpan {
  skill?: string;
  /** Runs that started at or after `since` and before `until`. */
  since?: number;
  until?: number;
}

export interface ActivityQuery extends ActivitySpan {
  /** Gives the run, or the part of it that is wanted, or nothing. */
  pick?(run: ActivityEntry): ActivityEntry | undefined;
  limit?: number;
}

const STARTED = '"started_at":"';

function startOf(line: string): number {
  const from = line.indexOf(STARTED) + STARTED.length;
  return Date.parse(line.slice(from, line.indexOf('"', from)));
}

/** Each month's lines in order, from the newest month back. None is parsed, and no other month is read. */
function* monthsOf(home: string, { skill, since = -Infinity, until = Infinity }: ActivitySpan) {
  const files = activityFiles(home);
  const name = skill && `"skill":${JSON.stringify(skill)}`;
  for (const month of new Set(files.map((file) => file.month).reverse())) {
    if (Date.parse(month) >= until) continue;
    const lines: { line: string; started: number }[] = [];
    for (const { path } of files.filter((file) => file.month === month)) {
      for (const line of linesOf(path)) {
        const started = !name || line.includes(name) ? startOf(line) : Number.NaN;
        if (started >= since && started < until) lines.push({ line, started });
      }
    }
    // A line is written when its run ends, and clocks go back.
    yield lines.sort((a, b) => a.started - b.started).map(({ line }) => line);
    if (Date.parse(month) <= since) return;
  }
}

/** Removes the misses that a fast clock invented. The runs that it made did happen, so they stay. */
export function dropMisses(home: string, step: Jump): void {
  const isFalse = (line: string) => line.includes('"outcome":"missed"') && isSteppedOver(step, startOf(line));
  for (const { path } of activityFiles(home).filter(({ month }) => month >= iso(step.to).slice(0, 7))) {
    const lines = linesOf(path);
    if (lines.some(isFalse)) replace(path, lines.filter((line) => !isFalse(line)).join('\n'));
  }
}

/** The newest `limit` runs, oldest first. */
export function readActivity(home: string, query: ActivityQuery): ActivityEntry[] {
  const { pick = (run) => run, limit = Infinity } = query;
  const newestFirst: ActivityEntry[] = [];
  for (const lines of monthsOf(home, query)) {
    for (const line of lines.reverse()) {
      const run = parseLine(line);
      const picked = run && pick(run);
      if (picked && newestFirst.push(picked) >= limit) return newestFirst.reverse();
    }
  }
  return newestFirst.reverse();
}

/** What readActivity gives, as JSON. Plain lines are passed on as they are, which is far quicker for years of them. */
export function readActivityAsJson(home: string, span: ActivitySpan): string {
  const checked = (line: string) => (PLAIN_LINE.test(line) ? line : JSON.stringify(parseLine(line)));
  const months = Array.from(monthsOf(home, span), (lines) => lines.map(checked).filter(Boolean).join());
  return `[${months.filter(Boolean).reverse().join()}]`;
}

/** Notes in the log that the owner changed something. The arguments can be private, and stay out. */
export function logCommand(
  { home, now, zone }: { home: string; now: number; zone: string },
  command: string,
  { skill, ...about }: { skill: string; subject?: string; evidence?: string[] },
): void {
  const events: ActivityEvent[] = [{ kind: 'command', detail: command, ...about }];
  logActivity(home, { skill, occurrence: 'manual', started_at: iso(now), outcome: 'ok', zone, events });
}
