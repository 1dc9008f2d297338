import * as z from 'zod/mini';
import { UsageError } from '../../rules/errors.ts';
import { parseUntil, UNTIL_HELP } from '../../rules/snooze.ts';
import { iso } from '../../rules/time.ts';
import { withdraw } from '../../state/files/outbox.ts';
import { type Answer, command } from '../_kit/command.ts';
import { described, flag, option } from '../_kit/inputs.ts';
import { partsOf } from './address.ts';
import { listText, showText, viewOf, watchJson } from './describe.ts';
import { findWatch, unfinishedOn } from './find.ts';
import type { Commanding } from './manifest.ts';
import { topicsOf } from './notices.ts';
import { type Plan, parseTopics, planOf, planText, readWish, type Wish } from './plan.ts';
import { type Watch, watches, withWatches } from './state.ts';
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

/** The answer when nothing has been added. `confirm.input` adds exactly this plan. */
function unconfirmed(plan: Plan, { until, notify, modelPayload, warnings = [] }: Wish) {
  const input = { target: plan.url, until, notify: notify?.join(','), yes: true };
  const flags = (['until', 'notify'] as const).flatMap((flag) =>
    input[flag] ? `--${flag} ${input[flag]}` : [],
  );
  const command = ['daybell watch add', plan.url, ...flags, '--yes'].join(' ');
  const sent = modelPayload ? [describePayload(modelPayload)] : [];
  return {
    json: {
      added: false,
      plan,
      confirm: { command, input },
      model_would_get: modelPayload && [modelPayload],
    },
    text: () => [planText(plan), ...sent, `Nothing was added. To confirm, run: ${command}`].join('\n\n'),
    warnings,
  };
}

async function addWatch(context: Commanding, plan: Plan, heading = ''): Promise<Answer> {
  const { before, after } = await context.state.update(watches, (stored) => {
    const watch = unfinishedOn(stored, plan.url);
    if (watch)
      return withWatches(stored, [{ ...watch, until: plan.until, notify: plan.notify, claim: null }]);
    if (stored.watches.filter(({ ended }) => !ended).length >= MOST_WATCHES)
      throw new UsageError(
        `There are already ${MOST_WATCHES} watches. Make room with \`daybell watch cancel\`.`,
      );
    return { ...stored, watches: [...stored.watches, newWatch(stored.watches, plan, context.now)] };
  });
  // The first snapshot is an ordinary run, with its notices and its entry in the activity log.
  const mishaps = await context.runIfWanted();

  const view = await viewOf(context);
  const watch = findWatch(context, view.file, unfinishedOn(after, plan.url)?.id ?? plan.url);
  const isNew = !unfinishedOn(before, plan.url);
  return {
    json: { ...watchJson(watch, view), added: isNew, plan },
    text: () => `${heading}${isNew ? 'Added.' : 'It already has a watch.'}\n${showText(watch, view)}`,
    subject: watch.id,
    ...mishaps,
  };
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
    withoutQuotes: ({ confirm }: Partial<ReturnType<typeof unconfirmed>['json']>) =>
      confirm && {
        text: `Nothing is added until you confirm ${confirm.input.target}`,
        json: { added: false, confirm },
      },
    chat: { usage: '/watch <target>', summary: 'watch one, by its link', asksFirst: true },
  },
  async run(context: Commanding, { target, until, notify, yes }, { terminal }) {
    const given = {
      ...(until && { until: parseUntil(until, context.now, context.zone) }),
      ...(notify && { notify: parseTopics(notify) }),
    };
    const wish = { ...(await readWish(context, target)), ...given };
    const plan = await planOf(context, wish);
    if (yes && !wish.isInferred && !context.dryRun) return addWatch(context, plan, `${planText(plan)}\n\n`);

    // Only a terminal can put the question. Anywhere else the answer says how to confirm.
    const answer = unconfirmed(plan, wish);
    if (!terminal || context.dryRun) return answer;
    for (const warning of answer.warnings) terminal.warn(warning);
    terminal.print(terminal.json ? JSON.stringify(answer.json) : planText(plan));
    if (!terminal.canAsk)
      throw new UsageError(`Nothing was added. To confirm, run: ${answer.json.confirm.command}`);
    const { askYes } = await import('../_kit/prompts.ts');
    if (!(await askYes('Watch it?'))) throw new Error('Nothing was added.');
    return addWatch(context, plan);
  },
});

const list = command({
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

const show = command({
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

function changeCommand(
  verb: 'pause' | 'resume' | 'cancel',
  summary: string,
  change: (watch: Watch, now: number) => Partial<Watch>,
  reply: (id: string) => string,
) {
  const isCancel = verb === 'cancel';
  return command({
    usage: `watch ${verb} <id>`,
    summary,
    example: `watch ${verb} repo-7`,
    input: oneWatch,
    changes: verb === 'resume' ? 'adds' : 'removes',
    action: isCancel ? undefined : verb,
    whenConfigIsBroken: 'warn',
    tool: { name: `${verb}_watch`, quotes: 'list_watches', chat: { summary: `${verb} it` } },
    async run(context: Commanding, { id: typed }) {
      const { before, after: file } = await context.state.update(watches, (stored) => {
        const watch = findWatch(context, stored, typed);
        if (isCancel && watch.status === 'cancelled') return stored;
        if (watch.ended)
          throw new UsageError(
            `${watch.id} is ${watch.status}. Start again with \`daybell watch add ${watch.url}\`.`,
          );
        // Taking the claim away voids any check that is under way.
        return withWatches(stored, [{ ...watch, ...change(watch, context.now), claim: null }]);
      });
      const { id } = findWatch(context, before, typed);
      if (isCancel) await withdraw(context.state, context.skill, ...Object.values(topicsOf(id)));
      const json = watchJson(findWatch(context, file, id), { ...context, file });
      return { json, text: () => reply(id), subject: id };
    },
  });
}

const pause = changeCommand(
  'pause',
  'stop checking a watch until it is resumed',
  () => ({ status: 'paused' }),
  (id) => `Paused ${id}. It is not checked until \`daybell watch resume ${id}\`.`,
);

const resume = changeCommand(
  'resume',
  'check a paused or blocked watch again, from the next tick',
  ({ status, trouble }, now) => ({
    status: trouble?.is_locked_out ? 'blocked' : 'active',
    next_check_at: iso(now),
    // Time spent paused is not time spent failing.
    trouble: status === 'paused' && !trouble?.is_told ? null : trouble,
  }),
  (id) => `Resumed ${id}. It is due for a check.`,
);

const cancel = changeCommand(
  'cancel',
  'end a watch for good',
  (_, now) => ({ status: 'cancelled', ended: { at: iso(now), why: 'cancelled' } }),
  (id) => `Cancelled ${id}.`,
);

export const summary = 'watch a pull request until its required checks pass';
export default [list, add, show, pause, resume, cancel];
