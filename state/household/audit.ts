// The audit of chat and MCP calls: one JSON line for each, with no text and no arguments.
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { DAY, HOUR, iso } from '../../rules/time.ts';
import { homePaths, PRIVATE_FILE } from '../home.ts';
import { acquire } from '../lock.ts';
import { decode, MIB, readBytes } from '../read-file.ts';
import { type FileChange, transact } from '../transaction.ts';

export interface AuditRules {
  isEnabled: boolean;
  retentionDays: number;
}

export const USUAL_AUDIT: AuditRules = { isEnabled: true, retentionDays: 30 };
export const LARGEST_AUDIT = 2 * MIB;
// Pruning goes hour by hour, so a line this far past its time means a long sleep or a wrong clock.
const LEAP = 2 * DAY;
const HELD_FOR = 7 * DAY;

const entry = z.lazy(() =>
  z.object({
    at: z.string(),
    decision: z.string(),
    session: z.string(),
    /** Null while the document cannot be read. */
    tier: z.nullable(z.string()),
    /** Null if no tool has the name that was asked for. */
    tool: z.nullable(z.string()),
    room: z.optional(z.string()),
  }),
);
export type AuditEntry = z.output<typeof entry>;

export const auditPath = (home: string) => join(home, 'household-tiers-audit.jsonl');
/** What a leap of the clock pruned, under a first line that says when. */
const heldPath = (home: string) => join(homePaths(home).state, 'household-audit-held.jsonl');

function linesOf(path: string): string[] {
  return decode(readBytes(path) ?? new Uint8Array())
    .split('\n')
    .filter(Boolean);
}

const joined = (lines: readonly string[]) => lines.map((line) => `${line}\n`).join('');
const timeOf = (line = '') => Date.parse(/\d{4}-\d\d-\d\dT[^"]+/.exec(line)?.[0] ?? '');

function parseLine(line: string): AuditEntry | undefined {
  try {
    // A line torn by a full disk has the next one joined to its end.
    return entry.parse(JSON.parse(line.slice(Math.max(0, line.lastIndexOf('{"at":')))));
  } catch {
    return undefined;
  }
}

export function readAudit(home: string): AuditEntry[] {
  return linesOf(auditPath(home)).flatMap((line) => parseLine(line) ?? []);
}

/** Drops the oldest lines, those of strangers first, so that a flood cannot push out the household's. */
function trimmedToSize(lines: readonly string[], isKnown: (id: string) => boolean): string[] {
  let excess = Buffer.byteLength(joined(lines)) - LARGEST_AUDIT * 0.75;
  const stays = (line: string) => {
    if (excess <= 0) return true;
    excess -= Buffer.byteLength(line) + 1;
    return false;
  };
  return lines.filter((line) => isKnown(parseLine(line)?.session ?? '') || stays(line)).filter(stays);
}

export async function appendAudit(home: string, call: AuditEntry, isKnown: (id: string) => boolean) {
  const path = auditPath(home);
  const release = await acquire(path);
  const append = () => appendFileSync(path, `${JSON.stringify(call)}\n`, { mode: PRIVATE_FILE });
  await Promise.try(append).finally(release);
  if (statSync(path).size > LARGEST_AUDIT)
    await transact(path, () => [{ path, content: joined(trimmedToSize(linesOf(path), isKnown)) }]);
}

function changesToPrune(home: string, { retentionDays }: AuditRules, now: number): FileChange[] {
  const oldest = now - retentionDays * DAY;
  const [stamp, ...held] = linesOf(heldPath(home));
  const isClockBack = now < timeOf(stamp) - HOUR;
  const isStillHeld = !isClockBack && now < timeOf(stamp) + HELD_FOR;
  const current = linesOf(auditPath(home));
  const lines = isClockBack ? [...held, ...current] : current;
  const kept = lines.filter((line) => timeOf(line) >= oldest);
  const leapt = lines.filter((line) => timeOf(line) < oldest - LEAP);

  const audit =
    isClockBack || kept.length < lines.length ? [{ path: auditPath(home), content: joined(kept) }] : [];
  if (leapt.length === 0)
    return stamp && !isStillHeld ? [...audit, { path: heldPath(home), content: null }] : audit;
  const expired = lines.filter((line) => timeOf(line) < oldest);
  const content = joined([iso(now), ...(isStillHeld ? held : []), ...expired]);
  return [{ path: heldPath(home), content }, ...audit];
}

/** Prunes to the retention. What a leap of the clock removes is held for a week, and returns if the clock does. */
export async function pruneAudit(home: string, rules: AuditRules, now: number): Promise<void> {
  const plan = () => changesToPrune(home, rules, now);
  if (plan().length > 0) await transact(auditPath(home), plan);
}
