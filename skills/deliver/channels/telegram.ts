// Sends to one Telegram chat, and keeps the latest brief pinned there.

import * as z from 'zod/mini';
import { escapeMarkup, quote } from '../../../rules/wording.ts';
import type { ChannelOptions } from '../../../state/config/services.ts';
import type { Button } from '../../../state/files/session-state.ts';
import { faultOf, requireSecret } from '../../_kit/service-error.ts';
import {
  approvalButtons,
  BadRequest,
  type BotApi,
  botName,
  callBot,
  chat,
  plainPost,
  TELEGRAM_TOKEN,
} from '../../_kit/telegram.ts';
import type { Memo, OpenChannel, Part } from '../channel.ts';
import { split, utf16Units } from './split.ts';

// Telegram counts after it has parsed the markup, so tags and entities are free.
const LIMIT = utf16Units(4096);

const sentMessage = z.object({ message_id: z.number() });

const isBrief = ({ message }: Part) => message.skill === 'morning-brief';

function htmlOf(part: Part): string {
  // A part may begin in the middle of a section, so the headings are taken from the whole brief.
  const sections = isBrief(part) ? part.message.text.split('\n\n') : [];
  const headings = new Set(sections.map((section) => section.split('\n', 1)[0]));
  return part.text
    .split('\n')
    .map((line, index, lines) =>
      line && !lines[index - 1] && headings.has(line) ? `<b>${escapeMarkup(line)}</b>` : escapeMarkup(line),
    )
    .join('\n');
}

async function sendPart(api: BotApi, chat_id: string, part: Part, buttons: Button[]): Promise<number> {
  const post = async (text: string, parse_mode?: 'HTML') => {
    const json = { ...plainPost(chat_id, text, buttons), parse_mode };
    return (await callBot(api, 'sendMessage', json, sentMessage)).message_id;
  };
  try {
    return await post(htmlOf(part), 'HTML');
  } catch (error) {
    if (error instanceof BadRequest && error.isAboutMarkup) return post(part.text);
    throw error;
  }
}

/** `place` is "chat/message", since a message's id means nothing in another chat. */
function callAbout(api: BotApi, method: string, place: string, more = {}): Promise<true> {
  const [chat_id, id] = place.split('/');
  return callBot(api, method, { chat_id, message_id: Number(id), ...more }, z.literal(true));
}

/** `memo.pinned` lists all that may be pinned, so the next brief clears up after a passing fault. */
async function movePin(api: BotApi, brief: string, memo: Memo): Promise<void> {
  const pinned = new Set(memo.pinned?.match(/\S+/g)).add(brief);
  try {
    await callAbout(api, 'pinChatMessage', brief, { disable_notification: true }).catch((error) => {
      if (faultOf(error) !== 'passing') pinned.delete(brief);
      throw error;
    });
    for (const earlier of [...pinned].filter((place) => place !== brief)) {
      // A refusal means that the owner has unpinned or deleted it.
      await callAbout(api, 'unpinChatMessage', earlier).catch((error) => {
        if (faultOf(error) === 'passing') throw error;
      });
      pinned.delete(earlier);
    }
  } finally {
    memo.pinned = [...pinned].join(' ');
  }
}

export const open: OpenChannel<ChannelOptions['telegram'] & { hasChat?: boolean }> = (options, secrets) => {
  const { chat_id, base_url, hasChat } = options;
  const api = (): BotApi => ({ token: requireSecret(secrets, TELEGRAM_TOKEN), baseUrl: base_url, secrets });

  /** Follows a group that has become a supergroup, until the owner configures another chat. */
  async function inChat<Result>(memo: Memo, call: (id: string) => Promise<Result>): Promise<Result> {
    try {
      return await call((memo.migrated_from === chat_id && memo.migrated_to) || chat_id);
    } catch (error) {
      if (!(error instanceof BadRequest && error.movedTo)) throw error;
      memo.migrated_from = chat_id;
      memo.migrated_to = error.movedTo;
      return call(error.movedTo);
    }
  }

  return {
    split: (text) => split(text, LIMIT),
    async send(part, memo) {
      const { approval } = part.message;
      // Only chat hears a button being pressed.
      const isAsking = approval && hasChat && part.index === part.count - 1;
      const buttons = isAsking ? approvalButtons(approval) : [];
      const place = await inChat(memo, async (id) => `${id}/${await sendPart(api(), id, part, buttons)}`);
      if (isBrief(part) && part.index === 0) memo.brief = place;
    },
    async afterwards(part, memo) {
      if (isBrief(part) && part.index === 0 && memo.brief) await movePin(api(), memo.brief, memo);
    },
    async probe() {
      const bot = await botName(api());
      const { name } = await inChat({}, (id) => callBot(api(), 'getChat', { chat_id: id }, chat));
      return `@${bot} knows the chat ${quote(name)}`;
    },
  };
};
