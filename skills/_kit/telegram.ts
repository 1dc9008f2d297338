import * as z from 'zod/mini';
import { SECOND } from '../../rules/time.ts';
import { oneLine, quote } from '../../rules/wording.ts';
import type { Button } from '../../state/files/session-state.ts';
import type { Secrets } from '../../state/secrets.ts';
import { foreignError, jsonOf, type Reply, request, statusError } from './http.ts';
import { ServiceError } from './service-error.ts';

export const TELEGRAM_TOKEN = 'DAYBELL_TELEGRAM_TOKEN';
export const NO_CHANNEL = 'it needs channels.telegram in config.yaml, which `daybell init` sets up';

export interface BotApi {
  /** It need not be among the secrets yet. */
  token: string;
  baseUrl?: string;
  secrets: Secrets;
}

const NEW_TOKEN = `Copy the token from @BotFather, and run \`daybell secret set ${TELEGRAM_TOKEN}\``;

const refusal = z.object({
  ok: z.literal(false),
  description: z.string(),
  parameters: z.optional(
    z.object({ retry_after: z.optional(z.number()), migrate_to_chat_id: z.optional(z.number()) }),
  ),
});

/** A 400, which the caller may be able to mend. */
export class BadRequest extends ServiceError {
  isAboutMarkup = false;
  /** The supergroup that the chat has become. */
  movedTo?: string;
}

/** A 409: Telegram hands a bot's messages to one program, and that is another. */
export class Conflict extends ServiceError {}

export function errorOf(reply: Reply, { token, secrets }: BotApi): ServiceError {
  const { data } = refusal.safeParse(jsonOf(reply));
  if (!data) return foreignError(reply, 'Telegram');
  const { description, parameters: { retry_after, migrate_to_chat_id } = {} } = data;
  const said = `Telegram answered ${reply.status}, ${quote(secrets.redact(description.replaceAll(token, '[secret]')))}`;
  if (retry_after !== undefined) return new ServiceError(said, 'passing', retry_after * SECOND);
  switch (reply.status) {
    case 400: {
      const remedy = /rights/i.test(description)
        ? 'Give the bot that right in the chat’s settings'
        : 'Check chat_id, which `daybell init` finds for you';
      return Object.assign(new BadRequest(`${said}. ${remedy}`, 'refused'), {
        isAboutMarkup: /entit(y|ies)/i.test(description),
        movedTo: migrate_to_chat_id?.toString(),
      });
    }
    // A token of the wrong shape gets a 404.
    case 401:
    case 404:
      return new ServiceError(`Telegram does not know the bot’s token. ${NEW_TOKEN}`, 'access');
    case 403:
      return new ServiceError(`${said}. Unblock the bot and press Start, or add it to the chat`, 'access');
    case 409:
      return new Conflict(
        /webhook/i.test(description)
          ? 'this bot’s messages go to another program’s webhook. Make a bot for Daybell alone with @BotFather'
          : 'another program is reading this bot’s messages. Stop it, or make a bot for Daybell alone with @BotFather',
        'refused',
      );
    default:
      return reply.ok ? new ServiceError(said, 'passing') : statusError(reply, 'Check base_url');
  }
}

export function addressOf({ token, baseUrl = 'https://api.telegram.org' }: BotApi, method: string): string {
  if (!/^[\w:-]+$/.test(token))
    throw new ServiceError(`the bot’s token holds a character that no token has. ${NEW_TOKEN}`, 'access');
  return `${baseUrl}/bot${token}/${method}`;
}

/** What sendMessage takes to show `text` as it is, with one row of buttons. */
export function plainPost(chat_id: string | number, text: string, buttons: Button[] = []) {
  return {
    chat_id,
    // Half of a surrogate pair would have the whole message refused.
    text: text.replace(/\p{Cs}/gu, '\ufffd'),
    link_preview_options: { is_disabled: true },
    reply_markup: buttons.length > 0 ? { inline_keyboard: [buttons] } : undefined,
  };
}

export type Post = ReturnType<typeof plainPost> & {
  message_thread_id?: number;
  reply_parameters?: { message_id: number; allow_sending_without_reply: boolean };
};

export const approvalButtons = (id: string): Button[] => [
  { text: 'Approve', callback_data: `approve ${id}` },
  { text: 'Deny', callback_data: `deny ${id}` },
];

/** Throws unless the reply has `ok: true` and a result of the expected shape. */
export function resultOf<Result>(reply: Reply, api: BotApi, result: z.ZodMiniType<Result>): Result {
  const { data } = z.object({ ok: z.literal(true), result }).safeParse(jsonOf(reply));
  if (!reply.ok || !data) throw errorOf(reply, api);
  return data.result;
}

export async function callBot<Result>(
  api: BotApi,
  method: string,
  json: object,
  result: z.ZodMiniType<Result>,
): Promise<Result> {
  return resultOf(await request(addressOf(api, method), { json }), api, result);
}

const maybeText = z.optional(z.string());
export const chat = z.pipe(
  z.object({ id: z.number(), title: maybeText, first_name: maybeText, last_name: maybeText }),
  z.transform(({ id, title, first_name = '', last_name = '' }) => ({
    id: String(id),
    name: oneLine(title ?? `${first_name} ${last_name}`) || String(id),
  })),
);
export type Chat = z.output<typeof chat>;

/** The bot's username, without its "@". */
export async function botName(api: BotApi): Promise<string> {
  return oneLine((await callBot(api, 'getMe', {}, z.object({ username: z.string() }))).username);
}
