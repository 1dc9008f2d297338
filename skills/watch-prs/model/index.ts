// The optional model. It has no tools and no state: text goes in, and checked data comes out.
import { messageOf } from '../../../rules/errors.ts';
import { localDate } from '../../../rules/local-time.ts';
import { SECOND } from '../../../rules/time.ts';
import { oneLine, shortened } from '../../../rules/wording.ts';
import { isLoopback, jsonOf, request, statusError } from '../../_kit/http.ts';
import { requireSecret } from '../../_kit/service-error.ts';
import type { Context } from '../../_kit/skill.ts';
import { PROVIDERS } from './providers.ts';
import type { Question } from './question.ts';
import { scope } from './scope.ts';
import { type Change, summary } from './summary.ts';

const MODEL_KEY = 'DAYBELL_MODEL_KEY';
/** For all the questions of one run together, so that a slow model cannot hold up the plain messages. */
const TIME_LIMIT = 20 * SECOND;
const REMEDY = `Check the model section of config.yaml, and ${MODEL_KEY}`;

/** Exactly what is posted, apart from the key. */
export interface Payload {
  url: string;
  body: object;
}

/** `reason` is a clause, such as "the server answered 500". */
export type Asked<Answer> = { payload?: Payload } & (
  | { answer: Answer; reason?: undefined }
  | { answer?: undefined; reason: string }
);

type Asker = Pick<Context, 'settings' | 'secrets' | 'clock' | 'zone' | 'dryRun'>;

/**
 * Undefined when no model is set up. Open it once for each run or command. Neither question ever throws, and
 * in a dry run each gives its payload and sends nothing.
 */
export function openModel({ settings, secrets, clock, zone, dryRun }: Asker) {
  if (!settings.model) return undefined;
  const provider = PROVIDERS[settings.model.provider];
  const { name, base_url: baseUrl = provider.baseUrl } = settings.model;
  const { origin, protocol, hostname } = new URL(baseUrl);
  const isOwnService = origin === new URL(provider.baseUrl).origin;
  const url = provider.url(baseUrl);
  let deadline: number | undefined;

  // Secrets go first: one that had been cut short would not be recognised.
  const clean = (text: string, mostLetters: number) => shortened(oneLine(secrets.redact(text)), mostLetters);

  async function post(body: object): Promise<string> {
    const key = isOwnService ? requireSecret(secrets, MODEL_KEY) : secrets.get(MODEL_KEY);
    if (key && protocol === 'http:' && !isLoopback(hostname))
      throw new Error(`${MODEL_KEY} would travel unencrypted. Use https:// in model.base_url`);
    deadline ??= clock() + TIME_LIMIT;
    const timeLimit = Math.round((deadline - clock()) / SECOND) * SECOND;
    if (timeLimit <= 0) throw new Error(`its ${TIME_LIMIT / SECOND} seconds for this run are used up`);

    const reply = await request(url, { json: body, headers: provider.headers(key), timeLimit });
    if (!reply.ok) throw statusError(reply, REMEDY);
    const { data } = provider.reply.safeParse(jsonOf(reply));
    if (!data) throw new Error('its reply is not in the provider’s format. Check provider and base_url');
    if (!data.isWhole) throw new Error('it declined, or its reply was cut off');
    // Local reasoning models put their thoughts before the answer.
    return secrets.redact(data.text.split('</think>').at(-1) ?? '');
  }

  async function ask<Input, Answer>(question: Question<Input, Answer>, input: Input): Promise<Asked<Answer>> {
    let payload: Payload | undefined;
    try {
      const data = JSON.stringify(question.fields(input, clean));
      const body = provider.body(name, { instructions: question.instructions, data }, isOwnService);
      payload = { url: origin + new URL(url).pathname, body };
      if (dryRun) return { payload, reason: 'a dry run sends it nothing' };
      return { payload, answer: question.read(await post(body), input) };
    } catch (error) {
      return { payload, reason: secrets.redact(messageOf(error)) };
    }
  }

  return {
    summarise: (change: Change) => ask(summary, change),
    scope: (sentence: string) => ask(scope, { sentence, today: localDate(clock(), zone) }),
  };
}
