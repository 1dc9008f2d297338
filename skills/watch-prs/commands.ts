import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { parseUntil, UNTIL_HELP } from '../../rules/snooze.ts';
import { iso } from '../../rules/time.ts';
import { withdraw } from '../../state/files/outbox.ts';
import type { Answer, Audience, Command } from '../_kit/command.ts';
import { command } from '../_kit/command.ts';
import { described, flag, option } from '../_kit/inputs.ts';
import { partsOf } from './address.ts';
import { listText, showText, type View, watchJson } from './describe.ts';
import { findWatch, watchOn } from './find.ts';
import type { Commanding } from './manifest.ts';
import { topicsOf } from './notices.ts';
import { type Plan, parseTopics, planOf, planText, readWish } from './plan.ts';
import { type Watch, type Watches, watches, withWatches } from './state.ts';
import { hasExpired } from './timing.ts';
import { describePayload } from './wording.ts';

const MOST_WATCHES = 500;

const words = z
  .string()
  .check(z.trim(), z.minLength(1, 'This is empty.'), z.maxLength(2000, 'Keep it to 2000 characters.'));
const addition = z.object({
  target: described(words, 'the pull request’s address'),
  until: option('when', `stop then: ${UNTIL_HELP} (default: 30d)`, words),
  notify: option(
    'topics',
    'any of passing, failing and new_commit, joined by commas (default: passing,failing)',
    words,
  ),
  yes: flag('the plan is agreed to, so do not ask first'),
  dryRun: flag('show the plan and what the model would get, and change nothing'),
});
const oneWatch = z.object({ id: described(words, 'the watch’s id, or its pull request’s address') });

/** What `addWatch` answers when it has added nothing. `confirm.input` adds exactly this plan. */
export interface Unconfirmed {
  added: false;
  plan: Plan;
  confirm: { command: string; input: z.output<typeof addition> };
}

async function viewOf({ state, now, zone }: Commanding): Promise<View> {
  return { file: await state.read(watches), now, zone };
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

async function addWatch(
  context: Commanding,
  { target, until, notify, yes }: z.output<typeof addition>,
): Promise<Answer> {
  const { file, now, zone } = await viewOf(context);
  const given = {
    ...(until && { until: parseUntil(until, now, zone) }),
    ...(notify && { notify: parseTopics(notify) }),
  };
  const wish = { ...(await readWish(context, target, zone)), ...given };
  const unfinishedIn = (stored: Watches) => {
    const watch = watchOn(stored, wish.url);
    return watch?.ended ? undefined : watch;
  };
  const earlier = unfinishedIn(file);
  const kept = earlier && !hasExpired(earlier, now) ? earlier : undefined;
  const plan = planOf(
    context,
    { ...wish, until: wish.until ?? kept?.until, notify: wish.notify ?? kept?.notify },
    zone,
  );
  if (!yes || wish.isInferred || context.dryRun)
    return { ...unconfirmed(plan, wish, wish.modelPayload), warnings: wish.warnings };

  const { before, after } = await context.state.update(watches, (stored) => {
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
  const mishaps = await context.runIfWanted();

  const view = await viewOf(context);
  const watch = findWatch(context, view.file, unfinishedIn(after)?.id ?? plan.url);
  const isNew = !unfinishedIn(before);
  return {
    json: { ...watchJson(watch, view), added: isNew, plan },
    text: () =>
      `${planText(plan)}\n\n${isNew ? 'Added.' : 'It already has a watch.'}\n${showText(watch, view)}`,
    subject: watch.id,
    ...mishaps,
  };
}

/** At a terminal the plan is shown and a question is put. Anywhere else the answer says how to confirm. */
async function addOnceConfirmed(
  context: Commanding,
  input: z.output<typeof addition>,
  { terminal }: Audience,
) {
  const answer = await addWatch(context, input);
  const { confirm, plan } = answer.json as Partial<Unconfirmed>;
  if (!confirm || !plan || !terminal || context.dryRun) return answer;

  for (const warning of answer.warnings ?? []) terminal.warn(warning);
  terminal.print(terminal.json ? JSON.stringify(answer.json) : planText(plan));
  if (!terminal.canAsk) throw new UsageError(`Nothing was added. To confirm, run: ${confirm.command}`);
  if (!(await (await import('../_kit/prompts.ts')).askYes('Watch it?')))
    throw new Error('Nothing was added.');
  const added = await addWatch(context, confirm.input);
  // The plan is already on the screen.
  return { ...added, text: () => added.text().replace(/^.*?\n\n/s, '') };
}

const add = command({
  usage: 'watch add <target...>',
  summary: 'watch a pull request, given its URL, owner/repo#7, or a sentence that holds one',
  example: 'watch add https://github.com/owner/repo/pull/7 --until 3d',
  input: addition,
  changes: 'adds',
  runsSkills: true,
  tool: {
    name: 'add_watch',
    description:
      'Watches a pull request until its required checks pass. It only reads from GitHub. Without `yes`, it shows the plan and adds nothing.',
    omits: ['dryRun'],
    quotes: 'list_watches',
    withoutQuotes: ({ confirm }: Partial<Unconfirmed>) =>
      confirm && {
        text: `Nothing is added until you confirm ${confirm.input.target}`,
        json: { added: false, confirm },
      },
    chat: { usage: '/watch <target>', summary: 'watch one, by its link', asksFirst: true },
  },
  run: addOnceConfirmed,
});

export const listWatches = command({
  usage: 'watch list',
  isDefault: true,
  summary: 'list watches, each with its latest result, next check and any blocker',
  whenConfigIsBroken: 'warn',
  tool: { name: 'list_watches', chat: { summary: 'watched pull requests' } },
  async run(context: Commanding) {
    const view = await viewOf(context);
    const listed = view.file.watches.toSorted((a, b) => Number(!!a.ended) - Number(!!b.ended));
    return {
      json: listed.map((watch) => watchJson(watch, view)),
      text: () =>
        listed.length > 0
          ? listText(listed, view)
          : 'No pull request is watched. Add one with `daybell watch add URL`.',
    };
  },
});

export const showWatch = command({
  usage: 'watch show <id>',
  summary: 'show one watch and its checks, given its id or URL',
  example: 'watch show repo-7',
  whenConfigIsBroken: 'warn',
  input: oneWatch,
  tool: { name: 'show_watch', chat: { summary: 'its checks' } },
  async run(context: Commanding, { id }) {
    const view = await viewOf(context);
    const watch = findWatch(context, view.file, id);
    return { json: watchJson(watch, view), text: () => showText(watch, view) };
  },
});

/** Taking the claim away voids any check that is under way. */
function changing(
  [verb, summary, changes]: [string, string, Command['changes']],
  change: (watch: Watch, now: number) => Partial<Watch>,
  tell: (id: string) => string,
  repeatsOn?: Watch['status'],
) {
  return command({
    usage: `watch ${verb} <id>`,
    summary,
    example: `watch ${verb} repo-7`,
    input: oneWatch,
    changes,
    action: verb === 'cancel' ? undefined : verb,
    whenConfigIsBroken: 'warn',
    tool: { name: `${verb}_watch`, quotes: 'list_watches', chat: { summary: `${verb} it` } },
    async run(context: Commanding, { id: typed }) {
      const { before } = await context.state.update(watches, (file) => {
        const watch = findWatch(context, file, typed);
        if (watch.status === repeatsOn) return file;
        if (watch.ended)
          throw new UsageError(
            `${watch.id} is ${watch.status}. Start again with \`daybell watch add ${watch.url}\`.`,
          );
        return withWatches(file, [{ ...watch, ...change(watch, context.now), claim: null }]);
      });
      const view = await viewOf(context);
      const watch = findWatch(context, view.file, findWatch(context, before, typed).id);
      if (watch.status === 'cancelled')
        await withdraw(context.state, context.skill, ...Object.values(topicsOf(watch.id)));
      return { json: watchJson(watch, view), text: () => tell(watch.id), subject: watch.id };
    },
  });
}

export const pauseWatch = changing(
  ['pause', 'stop checking a watch until it is resumed', 'removes'],
  () => ({ status: 'paused' }),
  (id) => `Paused ${id}. It is not checked until \`daybell watch resume ${id}\`.`,
);

export const resumeWatch = changing(
  ['resume', 'check a paused or blocked watch again, from the next tick', 'adds'],
  ({ status, trouble }, now) => ({
    status: trouble?.is_locked_out ? 'blocked' : 'active',
    next_check_at: iso(now),
    // Time spent paused is not time spent failing.
    trouble: status === 'paused' && !trouble?.is_told ? null : trouble,
  }),
  (id) => `Resumed ${id}. It is due for a check.`,
);

export const cancelWatch = changing(
  ['cancel', 'end a watch for good', 'removes'],
  (_, now) => ({ status: 'cancelled', ended: { at: iso(now), why: 'cancelled' } }),
  (id) => `Cancelled ${id}.`,
  'cancelled',
);

export const summary = 'watch a pull request until its required checks pass';
export default [listWatches, add, showWatch, pauseWatch, resumeWatch, cancelWatch];
