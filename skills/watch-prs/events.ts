// What a run adds to the activity log. A change has its own event; what repeats is folded into one.
import { isDeepStrictEqual } from 'node:util';
import { formatSpan } from '../../rules/local-time.ts';
import { type ActivityEvent, sharedSubject, subjectsOf } from '../../state/activity.ts';
import type { Step } from './advance.ts';
import type { Watch } from './state.ts';
import { describeSnapshot, failingIn } from './wording.ts';

const MOST_ALIKE = 5;

type WaitOf = (watch: Watch) => number;

function eventsOfStep({ act, before, watch, failure }: Step, waitOf: WaitOf): ActivityEvent[] {
  const { id: subject, url, snapshot, trouble, ended } = watch;
  if (ended?.why === 'expired')
    return [{ kind: 'check', subject, detail: 'stopped at its end date', evidence: [url] }];
  if (failure && trouble) {
    const detail = `attempt ${trouble.failures + 1} is in ${formatSpan(waitOf(watch))}`;
    return [
      { kind: 'failure', subject, detail: failure },
      { kind: 'retry', subject, detail },
    ];
  }
  if (act !== 'looked' || !snapshot) return [];
  if (!before.trouble && isDeepStrictEqual(before.snapshot, snapshot))
    return [{ kind: 'check', subject, detail: `unchanged: ${snapshot.result}`, evidence: [snapshot.commit] }];
  const evidence = [snapshot.commit, url, ...failingIn(snapshot).flatMap((check) => check.url ?? [])];
  return [{ kind: 'check', subject, detail: `${snapshot.result}: ${describeSnapshot(snapshot)}`, evidence }];
}

export function eventsOf(steps: readonly Step[], waitOf: WaitOf): ActivityEvent[] {
  const events = steps.flatMap((step) => eventsOfStep(step, waitOf));
  // A change is told apart by its links.
  const alike = Map.groupBy(events, ({ kind, detail, evidence }) => `${kind} ${detail} ${evidence?.[1]}`);
  return [...alike.values()].flatMap((group) => {
    if (group.length <= MOST_ALIKE) return group;
    const subject = sharedSubject(group.flatMap(subjectsOf));
    return group.slice(0, 1).map(({ kind, detail }) => ({ kind, subject, detail }));
  });
}
