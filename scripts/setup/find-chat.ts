// Finds the owner's Telegram chat, which a bot learns of only when it is written to.

import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod/mini';
import { messageOf } from '../../rules/errors.ts';
import { MINUTE, SECOND } from '../../rules/time.ts';
import { faultOf, ServiceError } from '../../skills/_kit/service-error.ts';
import { type BotApi, botName, type Chat, callBot, chat } from '../../skills/_kit/telegram.ts';

// Short, because a poll that was given up on keeps the process alive until it is answered.
const POLL_SECONDS = 3;
const PATIENCE = 5 * MINUTE;

const post = z.optional(z.object({ chat, text: z.optional(z.string()) }));
const updates = z.array(z.object({ update_id: z.number(), message: post, channel_post: post }));

/** Telegram forgets every update before `offset`. */
async function readPosts(api: BotApi, timeout: number, offset?: number) {
  const asked = { offset, timeout, allowed_updates: ['message', 'channel_post'] };
  const found = await callBot(api, 'getUpdates', asked, updates);
  const last = found.at(-1);
  return {
    posts: found.flatMap(({ message, channel_post }) => message ?? channel_post ?? []),
    next: last ? last.update_id + 1 : offset,
  };
}

/** The chats in the first 100 pending updates, which stay pending. Anyone can write to a bot. */
export async function recentChats(api: BotApi): Promise<Chat[]> {
  const { posts } = await readPosts(api, 0);
  return [...new Map(posts.map(({ chat }) => [chat.id, chat])).values()];
}

/** With `code`, only a message that holds it counts, so that a stranger cannot become the owner. */
export async function waitForChat(
  api: BotApi,
  { code = '', signal }: { code?: string; signal?: AbortSignal } = {},
): Promise<Chat> {
  const givenUp = new Promise<undefined>((resolve) =>
    signal?.addEventListener('abort', () => resolve(undefined), { once: true }),
  );
  let offset: number | undefined;
  let lastFault: ServiceError | undefined;
  while (!signal?.aborted) {
    try {
      const read = await Promise.race([readPosts(api, POLL_SECONDS, offset), givenUp]);
      if (!read) break;
      const found = read.posts.findLast(({ text = '' }) => text.includes(code));
      if (found) return found.chat;
      offset = read.next;
      lastFault = undefined;
    } catch (error) {
      if (faultOf(error) !== 'passing') throw error;
      lastFault = error as ServiceError;
      // It rejects only on the signal, which also ends the loop.
      await sleep(lastFault.retryAfter ?? SECOND, undefined, { signal }).catch(() => {});
    }
  }
  throw lastFault ?? new ServiceError('no message reached the bot. Open its link and press Start', 'passing');
}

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
