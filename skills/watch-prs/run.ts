// Takes the due watches under the lock, looks at them, tells what is news, and then saves what it saw.

import { messageOf } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { count } from '../../rules/wording.ts';
import { claimHealth, newClaim } from '../../state/claims.ts';
import { apiOf, GitHub, TOKEN } from '../_kit/github.ts';
import type { Finished } from '../_kit/skill.ts';
import { afterExpiry, afterWaiting, type Step } from './advance.ts';
import { eventsOf } from './events.ts';
import { recordFinished } from './finished.ts';
import { groupsOf } from './look.ts';
import type { Run } from './manifest.ts';
import { sendNotices } from './notices.ts';
import { openPages } from './pages.ts';
import { ENDS_WITHIN, poll } from './poll.ts';
import { isPolled, type Watch, type Watches, watches, withWatches } from './state.ts';
import {
  after,
  CADENCE,
  hasExpired,
  isDue,
  limitedUntil,
  needsRun,
  nextCheck,
  rateLimitFor,
  TIME_LIMIT,
} from './timing.ts';

const isBeingChecked = ({ claim }: Watch) => !!claim && claimHealth(claim) === 'live';

async function take({ state, now, byHand }: Run, isAnonymous: boolean) {
  const claim = newClaim(now, TIME_LIMIT);
  let due: Watch[] = [];
  let others: Watch[] = [];
  const { after: file } = await state.update(watches, (stored) => {
    const current = { ...stored, rate_limit: rateLimitFor(stored, isAnonymous, now) };
    const wanted = (watch: Watch) =>
      byHand ? isPolled(watch) && !current.rate_limit : isDue(watch, current, now);
    const free = current.watches.filter((watch) => !isBeingChecked(watch));
    due = free.filter((watch) => wanted(watch) && !hasExpired(watch, now));
    others = free.filter((watch) => !due.includes(watch) && needsRun(watch, current, now));
    // If this run dies, its watches come round again as usual.
    const next_check_at = after(now, CADENCE);
    return withWatches(current, [
      ...due.map((watch) => ({ ...watch, claim, next_check_at })),
      ...others.map((watch) => ({ ...watch, claim })),
    ]);
  });
  /** A step is void if the owner has paused, cancelled or changed its watch since it was taken. */
  const stillHeld = (latest: Watches, steps: readonly Step[]) => {
    const held = new Set(latest.watches.flatMap((watch) => (watch.claim?.id === claim.id ? watch.id : [])));
    return steps.filter(({ watch }) => held.has(watch.id));
  };
  return { due, others, file, stillHeld };
}

function summaryOf(file: Watches, checked: number, failed: number, { now, zone }: Run): string {
  const limit = limitedUntil(file, now);
  const parts = [
    checked + failed > 0 || file.watches.some(isPolled)
      ? `Checked ${count(checked, 'pull request')}.`
      : 'No watch is active. Add one with `daybell watch add`.',
    failed > 0 && `${failed} could not be checked: see \`daybell watch list\`.`,
    limit && `GitHub is not asked again before ${formatMoment(limit, zone)}, because of its rate limit.`,
  ];
  return parts.filter(Boolean).join(' ');
}

export async function run(context: Run): Promise<Finished> {
  const { state, home, now, clock, settings, secrets, dryRun } = context;
  const github = new GitHub(apiOf(settings), secrets.get(TOKEN), clock, now + ENDS_WITHIN);
  const { due, others, file, stillHeld } = await take(context, github.isAnonymous);

  const pages = openPages(github, home, now);
  const polled = file.watches.filter(isPolled).length;
  const steps = [
    ...(await poll(context, due, polled, github, pages)),
    ...others.map((watch) => (hasExpired(watch, now) ? afterExpiry(watch, now) : afterWaiting(watch, now))),
  ];
  const stillWanted = async (among: readonly Step[]) => stillHeld(await state.read(watches), among);

  const { notices, payloads, warnings } = await sendNotices(context, steps, stillWanted);
  const finished = (await stillWanted(steps)).flatMap(({ watch }) => (watch.ended ? watch : []));
  await recordFinished(context, finished).catch((error) =>
    warnings.add(`Not remembered: ${messageOf(error)}`),
  );
  const { restFor, isAnonymous: is_anonymous } = github;
  const limit = restFor === undefined ? undefined : { until: iso(clock() + restFor), is_anonymous };
  const { before, after: saved } = await state.update(watches, (latest) => {
    const changed = stillHeld(latest, steps).map(({ watch }) => watch);
    return { ...withWatches(latest, changed), rate_limit: limit ?? latest.rate_limit };
  });
  if (!dryRun && steps.length > 0)
    await pages.save(new Set(saved.watches.filter(({ ended }) => !ended).flatMap(groupsOf)));

  const kept = stillHeld(before, steps);
  for (const event of eventsOf(kept, (watch) => nextCheck(watch, saved, now) - now)) context.record(event);
  const checked = kept.filter(({ act }) => act === 'looked').length;
  const failed = kept.filter(({ act }) => act === 'failed').length;
  return {
    summary: summaryOf(saved, checked, failed, context),
    data: {
      checked,
      failed,
      notices,
      requests: github.requests,
      ...(dryRun && { model_would_get: payloads }),
    },
    wakeAgent: notices > 0,
    warnings: [...warnings],
  };
}
