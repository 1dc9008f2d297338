import * as z from 'zod/mini';
import type { Clock } from '../../rules/clock.ts';
import { mapValues } from '../../rules/records.ts';
import { OUTCOMES, type RunRecord } from '../../rules/run-record.ts';
import { iso } from '../../rules/time.ts';
import { dateField, defineFile, instantField, union, type ValueOf } from '../state-file.ts';

const LOCAL_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d$/;
const occurrence = z.union([dateField, instantField, z.string().check(z.regex(LOCAL_TIME))]);

export const claim = z.object({
  id: z.string(),
  at: instantField,
  pid: z.int().check(z.positive()),
  process_start: z.string(),
  lease_ends: z.number(),
});

const attempt = z.object({
  occurrence,
  first_at: instantField,
  failures: z.int().check(z.nonnegative()),
  retry_at: z.nullable(instantField),
  claim: z.nullable(claim),
});

const record: z.ZodMiniType<RunRecord> = z.object({
  since: instantField,
  done: z.array(z.object({ occurrence, at: instantField, is_given_up: z.optional(z.boolean()) })),
  premature: z.array(occurrence),
  missed_through: z.nullable(dateField),
  attempt: z.nullable(attempt),
  last: z.nullable(
    z.object({
      outcome: z.enum(OUTCOMES),
      at: instantField,
      detail: z.optional(z.string()),
      in_brief_since: z.optional(instantField),
    }),
  ),
});

const jump = { from: z.number(), to: z.number() };
const clock: z.ZodMiniType<Clock> = z.object({
  since: z.number(),
  at: z.number(),
  leaps: z.array(z.object(jump)),
  step: z.nullable(
    z.object({ ...jump, stage: z.enum(['slow', 'undo', 'undone', 'redo']), margin: z.number() }),
  ),
});

export const runs = defineFile({
  name: 'runs.json',
  holds:
    'Each skill’s recent successes, current claim, next retry and last outcome, and how the clock has jumped',
  version: 1,
  backup: 'bookkeeping',
  schema: z.object({
    skills: z.record(z.string(), record),
    /** Set while the owner has been told that the heartbeat itself is failing. */
    heartbeat_incident: z.nullable(z.string()),
    clock: z.optional(clock),
  }),
  undoable: (file) => ({ ...file, clock: undefined }),
  empty: { skills: {}, heartbeat_incident: null },
  restore: (saved, present, now) => {
    const merged = mapValues(saved.skills, (record, name) => mergeRecords(record, present.skills[name], now));
    return { ...present, skills: { ...present.skills, ...merged } };
  },
});
type Runs = ValueOf<typeof runs>;

export function withRecord(file: Runs, skill: string, changed: RunRecord): Runs {
  return { ...file, skills: { ...file.skills, [skill]: changed } };
}

export function withoutSuccesses(file: Runs, isEarly: (instant: number) => boolean): Runs {
  const kept = ({ done }: RunRecord) => done.filter(({ at }) => !isEarly(Date.parse(at)));
  return { ...file, skills: mapValues(file.skills, (record) => ({ ...record, done: kept(record) })) };
}

function mergeRecords(saved: RunRecord, present: RunRecord | undefined, now: number): RunRecord {
  // A claim in a backup belongs to a process that is long gone. What ran after the backup is unknown, not missed.
  if (!present) return { ...saved, attempt: null, since: iso(Math.max(Date.parse(saved.since), now)) };
  const done = union(saved.done, present.done, ({ occurrence }) => occurrence).sort(
    (a, b) => Date.parse(a.at) - Date.parse(b.at),
  );
  return { ...present, done };
}
