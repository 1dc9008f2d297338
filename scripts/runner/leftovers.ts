// Closes what nobody else will: the claims of dead or stuck processes, and days that passed with no run.

import { judge, missedDates } from '../../rules/due.ts';
import { formatDate } from '../../rules/local-time.ts';
import {
  type Ending,
  newRecord,
  type RunRecord,
  runKey,
  withEnding,
  withSuccess,
} from '../../rules/run-record.ts';
import { isDaily, occurrenceOn } from '../../rules/schedule.ts';
import { addDays, daysBetween, iso } from '../../rules/time.ts';
import type { Skill } from '../../skills/_kit/skill.ts';
import { type ActivityEntry, logActivity } from '../../state/activity.ts';
import { claimHealth } from '../../state/claims.ts';
import { hasMessage, messageId, type Outbox, outbox } from '../../state/files/outbox.ts';
import { runs } from '../../state/files/runs.ts';
import type { Session } from './session.ts';

const MOST_MISSED_DAYS_LOGGED = 31;

const ABANDONED = {
  killed: 'the process that was running it died.',
  stuck: 'the process that was running it stopped responding.',
};

interface Review {
  now: number;
  zone: string;
  box: Outbox;
  log: ActivityEntry[];
}

function releaseAbandoned({ name: skill, runsOnce }: Skill, record: RunRecord, review: Review): RunRecord {
  if (!record.attempt?.claim) return record;
  const { claim, occurrence } = record.attempt;
  const outcome = claimHealth(claim);
  if (outcome === 'live') return record;
  const detail = ABANDONED[outcome];
  review.log.push({ skill, occurrence, started_at: claim.at, outcome, zone: review.zone, detail });
  return withEnding(record, { outcome, at: iso(review.now), detail }, runsOnce ? 'never' : 'at once');
}

function recordMissed({ name: skill, schedule }: Skill, stored: RunRecord, review: Review): RunRecord {
  const { now, zone, box, log } = review;
  if (!isDaily(schedule) || stored.attempt?.claim) return stored;
  const lapsed = missedDates(schedule, stored, now, zone);
  const tried = stored.attempt?.occurrence;
  // A run that died after queuing its message was not missed.
  const gotThrough =
    lapsed && tried && tried <= lapsed.last && hasMessage(box, messageId(skill, runKey(stored, tried)));
  const record = gotThrough
    ? { ...withSuccess(stored, tried, iso(now)), last: { outcome: 'ok', at: iso(now) } as Ending }
    : stored;

  const missed = gotThrough ? missedDates(schedule, record, now, zone) : lapsed;
  if (!missed) return record;
  // A flight can put the last logged miss up to two days ahead. One further ahead came from a wrong clock.
  const mark = record.missed_through;
  const logged = mark && daysBetween(missed.last, mark) <= 2 ? mark : '';
  if (logged >= missed.last) return record;

  const detail = `no run for ${formatDate(missed.last)} had succeeded by ${schedule.owedUntil}.`;
  const first = logged >= missed.first ? addDays(logged, 1) : missed.first;
  const days = daysBetween(first, missed.last) + 1;
  // A longer gap gets one line, since it may as well be a clock that is far ahead.
  const span =
    days > MOST_MISSED_DAYS_LOGGED ? `and each day since ${first}, if the clock was right` : undefined;
  for (let back = span ? 0 : days - 1; back >= 0; back--) {
    const { id, lapsesAt } = occurrenceOn(addDays(missed.last, -back), schedule, zone);
    log.push({ skill, occurrence: id, started_at: iso(lapsesAt), outcome: 'missed', zone, detail: span });
  }
  // With a newer run about to say so itself, there is nothing for the heartbeat to raise.
  const isLatest = judge(schedule, record, now, zone).standing === 'missed';
  return {
    ...record,
    missed_through: missed.last,
    last: isLatest ? { outcome: 'missed', at: iso(now), detail } : record.last,
  };
}

/** Returns every skill's record as it then stands. In a preview session, that is all it does. */
export async function closeLeftovers(session: Session): Promise<Record<string, RunRecord>> {
  const { asRunner: state, skills, home, mode } = session;
  const now = session.clock();
  const zone = await session.zone(now);
  const { skills: stored } = await state.read(runs);
  const box = Object.values(stored).some(({ attempt }) => attempt) ? await state.read(outbox) : outbox.empty;

  let log: ActivityEntry[] = [];
  const close = (records: Record<string, RunRecord>) => {
    log = [];
    const review = { now, zone, box, log };
    const closed = skills.map((skill) => {
      const record = releaseAbandoned(skill, records[skill.name] ?? newRecord(now), review);
      return [skill.name, recordMissed(skill, record, review)] as const;
    });
    // A removed skill's successes are kept, so that putting it back repeats nothing.
    const removed = Object.entries(records)
      .filter(
        ([name, { last, attempt }]) => (last || attempt) && !skills.some((skill) => skill.name === name),
      )
      .filter(([, { attempt }]) => !attempt?.claim || claimHealth(attempt.claim) !== 'live')
      .map(([name, record]) => [name, { ...record, last: null, attempt: null }] as const);
    return { ...records, ...Object.fromEntries([...closed, ...removed]) };
  };

  // Nearly always there is nothing to close, and so no need for the lock.
  const closed = close(stored);
  if (mode === 'preview' || Object.keys(closed).every((name) => closed[name] === stored[name])) return closed;
  const { after } = await state.update(runs, (file) => ({ ...file, skills: close(file.skills) }));
  for (const entry of log) logActivity(home, entry);
  return after.skills;
}
