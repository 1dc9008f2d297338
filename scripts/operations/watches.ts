import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { parseUntil } from '../../rules/snooze.ts';
import { iso } from '../../rules/time.ts';
import { partsOf } from '../../skills/watch-prs/address.ts';
import { watchPrs } from '../../skills/watch-prs/manifest.ts';
import { topicsOf } from '../../skills/watch-prs/notices.ts';
import { hasExpired } from '../../skills/watch-prs/timing.ts';
import { describePayload } from '../../skills/watch-prs/wording.ts';
import { withdraw } from '../../state/files/outbox.ts';
import { type Watch, type Watches, watches, withWatches } from '../../state/files/watches.ts';
import { Runner } from '../runner/runner.ts';
import type { Session } from '../session.ts';
import { listText, showText, type View, watchJson } from '../watches/describe.ts';
import { findWatch, watchOn } from '../watches/find.ts';
import { type Plan, parseTopics, planOf, planText, readWish } from '../watches/plan.ts';
import { type Answer, operation } from './operation.ts';
import { failuresIn, warningsIn } from './running.ts';

const MOST_WATCHES = 500;

const words = z
  .string()
  .check(z.trim(), z.minLength(1, 'This is empty.'), z.maxLength(2000, 'Keep it to 2000 characters.'));
const addition = z.object({
  /** A pull request's address, or a sentence that holds one. */
  target: words,
  until: z.optional(words),
  /** Topics, joined by commas. */
  notify: z.optional(words),
  /** Without it, the answer is the plan and nothing is added. */
  yes: z.optional(z.boolean()),
});
/** Its id, or its pull request's address. */
const oneWatch = z.object({ id: words });

/** What `addWatch` answers when it has added nothing. `confirm.input` adds exactly this plan. */
export interface Unconfirmed {
  added: false;
  plan: Plan;
  confirm: { command: string; input: z.output<typeof addition> };
}

async function viewOf(session: Session): Promise<View> {
  const now = session.clock();
  return { file: await session.asOwner.read(watches), now, zone: await session.zone(now) };
}

export function newWatch(
  others: readonly Watch[],
  { url, until, notify }: Pick<Watch, 'url' | 'until' | 'notify'>,
  now: number,
): Watch {
  const { repository, number } = partsOf(url);
  const stem =
    `${repository.split('/')[1]?.replace(/^\W+/, '').slice(0, 24) || 'pr'}-${number}`.toLowerCase();
  const taken = new Set(others.map(({ id }) => id));
  let id = stem;
  for (let again = 2; taken.has(id); again++) id = `${stem}.${again}`;
  return {
    id,
    url,
    added_at: iso(now),
    until,
    notify,
    status: 'active',
    ended: null,
    next_check_at: iso(now),
    claim: null,
    checked_at: null,
    snapshot: null,
    trouble: null,
    told: [],
    notices: 0,
  };
}

function unconfirmed(
  plan: Plan,
  asked: Pick<Partial<Watch>, 'until' | 'notify'>,
  modelPayload?: object,
): Answer {
  const input = { target: plan.url, until: asked.until, notify: asked.notify?.join(','), yes: true };
  const flags = (['until', 'notify'] as const).flatMap((flag) =>
    input[flag] ? `--${flag} ${input[flag]}` : [],
  );
  const command = ['daybell watch add', plan.url, ...flags, '--yes'].join(' ');
  const json: Unconfirmed = { added: false, plan, confirm: { command, input } };
  const sent = modelPayload ? [describePayload(modelPayload)] : [];
  return {
    json: { ...json, model_would_get: modelPayload && [modelPayload] },
    text: () => [planText(plan), ...sent, `Nothing was added. To confirm, run: ${command}`].join('\n\n'),
  };
}

export const addWatch = operation(addition, async (session, { target, until, notify, yes }) => {
  const { file, now, zone } = await viewOf(session);
  const given = {
    ...(until && { until: parseUntil(until, now, zone) }),
    ...(notify && { notify: parseTopics(notify) }),
  };
  const wish = { ...(await readWish(session, target, zone)), ...given };
  const unfinishedIn = (stored: Watches) => {
    const watch = watchOn(stored, wish.url);
    return watch?.ended ? undefined : watch;
  };
  const earlier = unfinishedIn(file);
  const kept = earlier && !hasExpired(earlier, now) ? earlier : undefined;
  const plan = planOf(
    session,
    { ...wish, until: wish.until ?? kept?.until, notify: wish.notify ?? kept?.notify },
    zone,
  );
  if (!yes || wish.isInferred || session.mode === 'preview')
    return { ...unconfirmed(plan, wish, wish.modelPayload), warnings: wish.warnings };

  const { before, after } = await session.asOwner.update(watches, (stored) => {
    const watch = unfinishedIn(stored);
    if (watch)
      return withWatches(stored, [{ ...watch, until: plan.until, notify: plan.notify, claim: null }]);
    if (stored.watches.filter(({ ended }) => !ended).length >= MOST_WATCHES)
      throw new UsageError(
        `There are already ${MOST_WATCHES} watches. Make room with \`daybell watch cancel\`.`,
      );
    return { ...stored, watches: [...stored.watches, newWatch(stored.watches, plan, now)] };
  });
  // The first snapshot is an ordinary run, with its notices and its entry in the activity log.
  const runner = new Runner(session);
  if ((await runner.runIfWanted('watch-prs'))?.sent.length) await runner.runIfWanted('deliver');

  const view = await viewOf(session);
  const watch = findWatch(session, view.file, unfinishedIn(after)?.id ?? plan.url);
  const isNew = !unfinishedIn(before);
  return {
    json: { ...watchJson(watch, view), added: isNew, plan },
    text: () =>
      `${planText(plan)}\n\n${isNew ? 'Added.' : 'It already has a watch.'}\n${showText(watch, view)}`,
    subject: watch.id,
    warnings: warningsIn(runner.reports),
    failures: failuresIn(runner.reports),
  };
});

export const listWatches = operation(z.object({}), async (session) => {
  const view = await viewOf(session);
  const listed = view.file.watches.toSorted((a, b) => Number(!!a.ended) - Number(!!b.ended));
  return {
    json: listed.map((watch) => watchJson(watch, view)),
    text: () =>
      listed.length > 0
        ? listText(listed, view)
        : 'No pull request is watched. Add one with `daybell watch add URL`.',
  };
});

export const showWatch = operation(oneWatch, async (session, { id }) => {
  const view = await viewOf(session);
  const watch = findWatch(session, view.file, id);
  return { json: watchJson(watch, view), text: () => showText(watch, view) };
});

/** Taking the claim away voids any check that is under way. */
function changing(
  change: (watch: Watch, now: number) => Partial<Watch>,
  tell: (id: string) => string,
  repeatsOn?: Watch['status'],
) {
  return operation(oneWatch, async (session, { id: typed }) => {
    const { before } = await session.asOwner.update(watches, (file) => {
      const watch = findWatch(session, file, typed);
      if (watch.status === repeatsOn) return file;
      if (watch.ended)
        throw new UsageError(
          `${watch.id} is ${watch.status}. Start again with \`daybell watch add ${watch.url}\`.`,
        );
      return withWatches(file, [{ ...watch, ...change(watch, session.clock()), claim: null }]);
    });
    const view = await viewOf(session);
    const watch = findWatch(session, view.file, findWatch(session, before, typed).id);
    if (watch.status === 'cancelled')
      await withdraw(session.asOwner, watchPrs.name, ...Object.values(topicsOf(watch.id)));
    return { json: watchJson(watch, view), text: () => tell(watch.id), subject: watch.id };
  });
}

export const pauseWatch = changing(
  () => ({ status: 'paused' }),
  (id) => `Paused ${id}. It is not checked until \`daybell watch resume ${id}\`.`,
);

export const resumeWatch = changing(
  ({ status, trouble }, now) => ({
    status: trouble?.is_locked_out ? 'blocked' : 'active',
    next_check_at: iso(now),
    // Time spent paused is not time spent failing.
    trouble: status === 'paused' && !trouble?.is_told ? null : trouble,
  }),
  (id) => `Resumed ${id}. It is due for a check.`,
);

export const cancelWatch = changing(
  (_, now) => ({ status: 'cancelled', ended: { at: iso(now), why: 'cancelled' } }),
  (id) => `Cancelled ${id}.`,
  'cancelled',
);

/** With a new token, they need not sit out their backoff. */
export async function recheckBlockedWatches({ asOwner, clock }: Session): Promise<void> {
  await asOwner.update(watches, (file) =>
    withWatches(
      file,
      file.watches.flatMap((watch) =>
        watch.status === 'blocked' ? { ...watch, next_check_at: iso(clock()) } : [],
      ),
    ),
  );
}
