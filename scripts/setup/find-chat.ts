// Finds the owner's Telegram chat, which a bot learns of only when it is written to.

import { randomBytes } from 'node:crypto';
import { messageOf } from '../../rules/errors.ts';
import { MINUTE } from '../../rules/time.ts';
import { type BotApi, botName } from '../../skills/_kit/telegram.ts';
import { recentChats, waitForChat } from './bot-chats.ts';

const PATIENCE = 5 * MINUTE;

/** Anyone can write to a bot. So a chat is taken only if its owner is confirmed, or it sends a code that only they have seen. */
export async function findChat(
  api: BotApi,
  say: (text: string) => void,
  isOwner: (name: string) => Promise<boolean>,
): Promise<string> {
  try {
    const bot = await botName(api);
    const [only, ...others] = await recentChats(api);
    let chat = only && others.length === 0 && (await isOwner(only.name)) ? only : undefined;
    if (!chat) {
      const code = randomBytes(4).toString('hex');
      say(`Open https://t.me/${bot}?start=${code} and press Start, or send ${code} to @${bot}. Waiting…`);
      chat = await waitForChat(api, { code, signal: AbortSignal.timeout(PATIENCE) });
    }
    say(`Found the chat with ${chat.name} (${chat.id}).`);
    return chat.id;
  } catch (cause) {
    throw new Error(`Telegram could not be set up: ${messageOf(cause)}.`, { cause });
  }
}
