// How a saved state file meets the present one. Most are simply replaced, but what records that a
// message was sent must never go backwards.
import type { RunRecord } from '../../rules/run-record.ts';
import { iso } from '../../rules/time.ts';
import { briefPending } from '../../state/files/brief-pending.ts';
import { calendarState } from '../../state/files/calendar-state.ts';
import { health } from '../../state/files/health.ts';
import { inbox } from '../../state/files/inbox.ts';
import { type Delivery, hasMessage, outbox, REMEMBERED_KEYS } from '../../state/files/outbox.ts';
import { runs } from '../../state/files/runs.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import type { StateFile } from '../../state/state-file.ts';
import { DECISION_RULES } from './decisions.ts';
import { rule, union } from './rule.ts';

function mergeRecords(saved: RunRecord, present: RunRecord | undefined, now: number): RunRecord {
  // A claim in a backup belongs to a process that is long gone. What ran after the backup is unknown, not missed.
  if (!present) return { ...saved, attempt: null, since: iso(Math.max(Date.parse(saved.since), now)) };
  const done = union(saved.done, present.done, ({ occurrence }) => occurrence).sort(
    (a, b) => Date.parse(a.at) - Date.parse(b.at),
  );
  return { ...present, done };
}

const RULES = new Map([
  ...DECISION_RULES,
  rule(inbox, (saved, present) => ({ messages: union(saved.messages, present.messages, ({ id }) => id) })),
  rule(outbox, (saved, present) => {
    const error = 'it was waiting when the backup was made, and may have been sent since';
    const doubtful = saved.deliveries
      .filter(({ message }) => !hasMessage(present, message.id))
      .map(
        (delivery): Delivery =>
          delivery.status === 'pending'
            ? { ...delivery, status: 'expired', retry_at: null, error }
            : delivery,
      );
    const channels = Object.entries(saved.channels).map(([name, channel]) => [
      name,
      { ...channel, claim: null },
    ]);
    const settled = [...saved.settled, ...saved.queued.map(({ id }) => id)].filter(
      (id) => !hasMessage(present, id),
    );
    return {
      ...present,
      deliveries: [...doubtful, ...present.deliveries],
      channels: { ...Object.fromEntries(channels), ...present.channels },
      settled: [...settled, ...present.settled].slice(-REMEMBERED_KEYS),
    };
  }),
  rule(runs, (saved, present, now) => {
    const merged = Object.entries(saved.skills).map(([name, record]) => [
      name,
      mergeRecords(record, present.skills[name], now),
    ]);
    return { ...present, skills: { ...present.skills, ...Object.fromEntries(merged) } };
  }),
  rule(briefPending, (saved, present) => {
    const toldBefore = new Set(saved.reported);
    const toldSince = new Set(present.reported.filter((id) => !toldBefore.has(id)));
    return {
      items: union(
        saved.items.filter(({ id }) => !toldSince.has(id)),
        present.items,
        ({ id }) => id,
      ),
      reported: [...new Set([...saved.reported, ...present.reported])],
      // The night's skills have gone back in time, and will find these again.
      told_before_restore: [...toldSince].filter((id) => !saved.items.some((item) => item.id === id)),
    };
  }),
  rule(taskTz, (saved, present) => {
    const { current_tz, revision } = present.current_tz ? present : saved;
    const place = { pin: present.pin ?? saved.pin, position: present.position ?? saved.position };
    return { ...saved, ...place, current_tz, revision, skills: { ...saved.skills, ...present.skills } };
  }),
  rule(health, (saved, present) => (present.revision ? present : { ...saved, reported_damage: [] })),
  // A look from before the backup would report again whatever has changed since.
  rule(calendarState, (_, present) => present),
]);

export function mergeState(file: StateFile, saved: unknown, present: unknown, now: number): unknown {
  return (RULES.get(file.name) ?? ((same) => same))(saved, present, now);
}
