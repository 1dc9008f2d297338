// One message when a problem starts and one when it clears, however often it is seen in between.
import { iso } from '../../rules/time.ts';
import { type dismissals, hasLapsedSince, isDismissed } from '../../state/files/dismissals.ts';
import type { Problem } from '../../state/files/health.ts';
import type { ValueOf } from '../../state/state-file.ts';
import type { Finding } from './check.ts';

export type Found = Required<Finding> & { check: string };

export function review(
  { problems: open, revision }: { problems: readonly Problem[]; revision: string },
  found: readonly Found[],
  silenced: ValueOf<typeof dismissals>,
  now: number,
) {
  const started: (Problem & { told_in: string })[] = [];
  const problems = found.map((finding): Problem => {
    const { id } = finding;
    const { since = iso(now), told_at, told_in } = open.find((problem) => problem.id === id) ?? {};
    if (isDismissed(silenced, id, now)) return { ...finding, since, told_at: null };
    // A problem that outlasts its dismissal is raised again.
    if (told_at && !hasLapsedSince(silenced, id, told_at, now))
      return { ...finding, since, told_at, told_in };
    const problem = { ...finding, since, told_at: iso(now), told_in: `${revision}:${id}` };
    started.push(problem);
    return problem;
  });
  const cleared = open.filter(
    ({ id, subject, told_at }) =>
      told_at && !isDismissed(silenced, id, now) && !found.some((finding) => finding.subject === subject),
  );
  return { problems, started, cleared };
}
