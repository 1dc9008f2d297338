// Sums up a skill that runs all day, such as the heartbeat, as stretches in which it ran or did not.
import { localTime } from '../../../rules/local-time.ts';
import { isFailure } from '../../../rules/run-record.ts';
import { latestOccurrence } from '../../../rules/schedule.ts';
import { HOUR } from '../../../rules/time.ts';
import { count } from '../../../rules/wording.ts';
import type { ActivityEntry } from '../../../state/activity.ts';
import { type Cell, causeOf, type RunState, worst } from './cell.ts';
import { dateAt, zoneAt } from './days.ts';
import type { Evidence } from './evidence.ts';

const MOST_REASONS = 6;

interface Slot {
  state: RunState;
  from: number;
  to: number;
  failure?: ActivityEntry;
}

function slotsOf({ now, schedule, record, log, expected, planned }: Evidence): Slot[] {
  const logged = Map.groupBy(log, ({ occurrence }) => occurrence);
  const since = Date.parse(record.since);
  const runs = [...expected, ...planned.filter(({ at }) => at > now)];
  return runs.flatMap(({ occurrence, at: from, zone }, index): Slot | [] => {
    const lapsesAt = runs[index + 1]?.at ?? latestOccurrence(schedule, from, zone).lapsesAt;
    // The last run of a working day does not stand for the night.
    const to = Math.min(lapsesAt, from + HOUR);
    const entries = logged.get(occurrence) ?? [];
    if (entries.some(({ outcome }) => outcome === 'ok')) return { state: 'on-time', from, to };
    const failure = entries.findLast(({ outcome }) => isFailure(outcome));
    if (failure) return { state: 'failed', from, to, failure };
    if (lapsesAt > now) return { state: 'planned', from, to };
    return to > since ? { state: 'missed', from, to } : [];
  });
}

function joined(slots: readonly Slot[]): Slot[] {
  const stretches: Slot[] = [];
  for (const slot of slots) {
    const last = stretches.at(-1);
    if (last?.state === slot.state && last.to === slot.from) last.to = slot.to;
    else stretches.push({ ...slot });
  }
  return stretches;
}

export function frequentRuns(evidence: Evidence): Cell[] {
  const { days, track } = evidence;
  const byDate = Map.groupBy(slotsOf(evidence), ({ from }) => dateAt(days, from));
  const clock = (at: number) => localTime(at, zoneAt(track, at));

  return days.flatMap(({ date, from: dawn, to: dusk }): Cell | [] => {
    const slots = byDate.get(date);
    if (!slots) return [];
    const tally = (wanted: RunState) => slots.filter(({ state }) => state === wanted).length;
    const [ran, toCome] = [tally('on-time'), tally('planned')];
    const owed = slots.length - toCome;
    const stretches = joined(slots);
    const faults = stretches.flatMap(({ state, from, to, failure }) => {
      const span = `from ${clock(from)} to ${to >= dusk ? 'the end of the day' : clock(to)}`;
      if (failure) return `It failed ${span}: ${causeOf(failure)}`;
      return state === 'missed' ? `No run ${span}: Daybell was stopped, or the machine was asleep.` : [];
    });
    const share = (at: number) => Math.min(1, (at - dawn) / (dusk - dawn));
    return {
      date,
      state: worst(slots),
      note: owed > 0 ? `${ran}/${owed}` : undefined,
      reasons: [
        ...(owed > 0 ? [`It made ${ran} of ${count(owed, 'run')}.`] : []),
        ...faults.slice(0, MOST_REASONS),
        ...(faults.length > MOST_REASONS ? [`And ${count(faults.length - MOST_REASONS, 'more gap')}.`] : []),
        ...(toCome > 0 ? [`${count(toCome, 'run')} to come.`] : []),
      ],
      stretches: stretches.map(({ state, from, to }) => ({ state, from: share(from), to: share(to) })),
    };
  });
}
