// What `watch add` would do, worked out from an address or a sentence, for the owner to confirm.

import { UsageError } from '../../rules/errors.ts';
import { formatMoment } from '../../rules/local-time.ts';
import { parseUntil } from '../../rules/snooze.ts';
import { quote, table } from '../../rules/wording.ts';
import { apiOf, TOKEN } from '../_kit/github.ts';
import { parseAddress } from './address.ts';
import { unfinishedOn } from './find.ts';
import type { Commanding } from './manifest.ts';
import { openModel, type Payload } from './model/index.ts';
import { TOPICS, type Watch, watches } from './state.ts';
import { hasExpired } from './timing.ts';

const USUAL_SPAN = '30d';
const USUAL_TOPICS: Watch['notify'] = ['passing', 'failing'];

/** Only what the owner asked for. */
export interface Wish extends Partial<Pick<Watch, 'until' | 'notify'>> {
  url: string;
  /** It was read from a sentence, so the owner has yet to see it. */
  isInferred?: boolean;
  modelPayload?: Payload;
  warnings?: string[];
}

export function parseTopics(typed: string): Watch['notify'] {
  return typed
    .toLowerCase()
    .split(/[,\s]+/)
    .filter(Boolean)
    .map((word) => {
      const topic = TOPICS.find((known) => known === word.replace('-', '_'));
      if (!topic) throw new UsageError(`--notify ${quote(word)} is not one of: ${TOPICS.join(', ')}.`);
      return topic;
    });
}

export async function readWish(context: Commanding, target: string): Promise<Wish> {
  const api = apiOf(context.settings);
  const words = target.split(/\s+/);
  const [url, rival] = new Set(words.flatMap((word) => parseAddress(word, api) ?? []));
  if (rival) throw new UsageError('That names more than one pull request. Add them one at a time.');
  if (!url)
    throw new UsageError(
      'That names no pull request. Give its URL, like https://github.com/owner/repo/pull/7, or owner/repo#7.',
    );
  if (words.length === 1) return { url };

  // The model never chooses the target: that is the one address in the sentence.
  const asked = await openModel(context)?.scope(target);
  const why = asked ? asked.reason && `it gave no scope: ${asked.reason}` : 'none is set up';
  const { until, notify } = asked?.answer ?? {};
  return {
    url,
    until: until && parseUntil(until, context.now, context.zone),
    notify,
    isInferred: true,
    modelPayload: context.dryRun ? asked?.payload : undefined,
    warnings: why
      ? [`Only the address was taken from the sentence. The rest needs a model, and ${why}.`]
      : [],
  };
}

/** What the wish leaves open is kept from a watch that is already running. */
export async function planOf({ state, secrets, settings, now, zone }: Commanding, wish: Wish) {
  const earlier = unfinishedOn(await state.read(watches), wish.url);
  const kept = earlier && !hasExpired(earlier, now) ? earlier : undefined;
  const { url, notify = kept?.notify ?? USUAL_TOPICS } = wish;
  const until = wish.until ?? kept?.until ?? parseUntil(USUAL_SPAN, now, zone);
  const occasions = [
    'the checks pass',
    ...(notify.includes('failing')
      ? ['a check fails or waits for approval', 'there is a merge conflict']
      : []),
    ...(notify.includes('new_commit') ? ['there is a new commit'] : []),
    'access is lost',
    'GitHub fails for an hour',
  ];
  const slower = secrets.get(TOKEN) ? '' : '. With no token, several watches are each checked less often';
  const summaries = settings.model ? '. The model gets its title and check names, to summarise a change' : '';
  return {
    url,
    until,
    notify,
    purpose: 'Tell you when the required checks pass on the latest commit, or when it needs you',
    cadence: `Every 5 minutes, and up to 60 while GitHub fails${slower}`,
    allowed_actions: `Read-only: read it on GitHub, and message you${summaries}`,
    notifies: `Once each time ${occasions.join(', ')}, or the watch ends`,
    stops: `When the checks pass, it is merged or closed, you cancel, or on ${formatMoment(Date.parse(until), zone)}`,
  };
}
export type Plan = Awaited<ReturnType<typeof planOf>>;

export function planText({ url, purpose, cadence, allowed_actions, notifies, stops }: Plan): string {
  return table([
    ['Target', url],
    ['Purpose', purpose],
    ['Cadence', cadence],
    ['Allowed actions', allowed_actions],
    ['Notifies', notifies],
    ['Stops', stops],
  ]);
}
