// Reads one of Telegram's updates: who wants what, or that it is not for Daybell.
import * as z from 'zod/mini';
import { SECOND } from '../../rules/time.ts';
import type { OwedReply } from '../../state/files/session-state.ts';

export type ChatRequest =
  | { kind: 'command'; name: string; words: string; isAddressed: boolean }
  | { kind: 'press'; query: string; data: string; shown: string }
  | { kind: 'location'; latitude: number; longitude: number; isLiveUpdate: boolean }
  /** Something that is not carried out, though its sender may think so. */
  | { kind: 'remark'; about: Remark };

type Remark = 'talk' | 'edit' | 'forward' | 'place' | 'attachment';

export interface Incoming {
  /** The same each time Telegram hands the update over. Its number alone can come round again. */
  id: string;
  /** A conversation id. An anonymous administrator, or someone who posts as a channel, has none. */
  sender?: string;
  /** The conversation id of a group. */
  room?: string;
  to: OwedReply['to'];
  /** Telegram does not say when a button was pressed. */
  sentAt?: number;
  request: ChatRequest;
}

const present = z.optional(z.unknown());
const user = z.object({ id: z.number(), is_bot: present });
const message = z.object({
  message_id: z.number(),
  date: z.number(),
  edit_date: z.optional(z.number()),
  chat: z.object({ id: z.number(), type: z.string() }),
  from: z.optional(user),
  message_thread_id: z.optional(z.number()),
  is_topic_message: present,
  sender_chat: present,
  forward_origin: present,
  via_bot: present,
  venue: present,
  caption: present,
  voice: present,
  photo: present,
  document: present,
  text: z.optional(z.string()),
  location: z.optional(z.object({ latitude: z.number(), longitude: z.number(), live_period: present })),
});
type Message = z.output<typeof message>;

const update = z.object({
  update_id: z.number(),
  message: z.optional(message),
  edited_message: z.optional(message),
  callback_query: z.optional(z.object({ id: z.string(), from: user, data: z.string(), message })),
});

export const UPDATE_KINDS = ['message', 'edited_message', 'callback_query'] as const;

const COMMAND = /^\/([\w-]{1,40})(?:@(\w+))?(?:\s+(.*))?$/s;

const conversationId = (id: number) => `telegram-${id}`;

function requestIn(message: Message, isEdit: boolean, botName: string): ChatRequest | undefined {
  const { text, location, venue } = message;
  const isOwnWord = !message.forward_origin && !message.via_bot;
  const isPrivate = message.chat.type === 'private';
  const remark = (about: Remark) => (isPrivate ? { kind: 'remark' as const, about } : undefined);

  if (location) {
    const { latitude, longitude, live_period } = location;
    if (!isOwnWord || venue) return isEdit ? undefined : remark('place');
    // In a group it is meant for the people there. An edit that is no longer live only ends the sharing.
    if (!isPrivate || (isEdit && !live_period)) return undefined;
    return { kind: 'location', latitude, longitude, isLiveUpdate: isEdit };
  }
  if (!isEdit && (message.caption || message.voice || message.photo || message.document))
    return remark('attachment');
  const [, name, addressee, words = ''] = COMMAND.exec(text?.trim() ?? '') ?? [];
  if (!name) return isEdit || text === undefined ? undefined : remark('talk');
  if (addressee && addressee.toLowerCase() !== botName.toLowerCase()) return undefined;
  if (isEdit || !isOwnWord) return remark(isEdit ? 'edit' : 'forward');
  return { kind: 'command', name: name.toLowerCase(), words, isAddressed: isPrivate || !!addressee };
}

/** `skew` is how far Daybell's clock is from Telegram's. */
export function readUpdate(raw: unknown, botName: string, skew: number): Incoming | undefined {
  const { data } = update.safeParse(raw);
  const press = data?.callback_query;
  const post = press?.message ?? data?.message ?? data?.edited_message;
  if (!data || !post) return undefined;
  const request: ChatRequest | undefined = press
    ? { kind: 'press', query: press.id, data: press.data, shown: post.text ?? '' }
    : requestIn(post, post === data.edited_message, botName);
  if (!request) return undefined;

  const { chat, message_id, date, edit_date = date } = post;
  const from = press?.from ?? (post.sender_chat ? undefined : post.from);
  return {
    id: `${data.update_id}/${press?.id ?? edit_date}`,
    sender: from && !from.is_bot ? conversationId(from.id) : undefined,
    room: chat.type === 'private' ? undefined : conversationId(chat.id),
    to: {
      chat: chat.id,
      message: message_id,
      thread: post.is_topic_message ? post.message_thread_id : undefined,
    },
    sentAt: press ? undefined : edit_date * SECOND + skew,
    request,
  };
}
