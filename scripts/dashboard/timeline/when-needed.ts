// Sums up a skill that has no schedule. It cannot be late or missed, only have run or failed.
import { localTime } from '../../../rules/local-time.ts';
import { isFailure } from '../../../rules/run-record.ts';
import { count } from '../../../rules/wording.ts';
import type { ActivityEntry } from '../../../state/activity.ts';
import { type Cell, causeOf, startOf } from './cell.ts';
import { type Day, dateAt } from './days.ts';

function summary(date: string, runs: readonly ActivityEntry[]): Cell {
  const clock = (run: ActivityEntry) => localTime(startOf(run), run.zone);
  const last = runs.at(-1) as ActivityEntry;
  const failures = runs.filter(({ outcome }) => isFailure(outcome));
  const failure = failures.at(-1);
  const remark = runs.findLast(({ outcome, detail }) => detail && !isFailure(outcome));
  const reasons = [
    runs.length > 1 && `It ran ${runs.length} times, last at ${clock(last)}.`,
    runs.length === 1 && !failure && `It ran at ${clock(last)}.`,
    failures.length > 1 && `${count(failures.length, 'run')} failed.`,
    failure && `It failed at ${clock(failure)}: ${causeOf(failure)}`,
    failure && last.outcome === 'ok' && 'A later run succeeded.',
    remark && `At ${clock(remark)}: ${causeOf(remark)}`,
  ];
  return {
    date,
    state: failure ? 'failed' : 'ran',
    note: runs.length > 1 ? `×${runs.length}` : clock(last),
    reasons: reasons.filter((reason) => typeof reason === 'string'),
  };
}

/** `leader` is the skill whose chain will run this one, with that skill's own days. */
export function runsWhenNeeded(
  log: readonly ActivityEntry[],
  days: readonly Day[],
  leader?: { skill: string; cells: readonly Cell[] },
): Cell[] {
  // A step that is caught up in the morning stays with its night.
  const byDate = Map.groupBy(log, (run) =>
    /^\d{4}-\d\d-\d\d$/.test(run.occurrence) ? run.occurrence : dateAt(days, startOf(run)),
  );
  return days.flatMap(({ date }): Cell | [] => {
    const runs = byDate.get(date);
    if (runs) return summary(date, runs);
    return leader?.cells.some((cell) => cell.date === date && cell.state === 'planned')
      ? { date, state: 'planned', reasons: [`It will run as a step of ${leader.skill}.`] }
      : [];
  });
}
