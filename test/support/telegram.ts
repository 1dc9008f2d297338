import { EventEmitter, once } from 'node:events';
import { STATUS_CODES } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { serveWithFaults } from './ntfy.ts';

const TAGS = /^(b|strong|i|em|u|ins|s|strike|del|a|code|pre|span|tg-spoiler|blockquote)$/;
const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"' };

const RIVAL =
  'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running';

const ok = (result) => ({ status: 200, body: { ok: true, result } });
const refusal = (status, description, parameters) => ({
  status,
  body: { ok: false, error_code: status, description, parameters },
});
const bad = (why, parameters) => refusal(400, `Bad Request: ${why}`, parameters);

/** What a reader sees, or nothing if a tag is unknown or unbalanced. */
function parseHtml(html) {
  const shown = { text: '', bold: [] };
  const opened = [];
  for (const [token, slash, tag] of html.matchAll(/<(\/?)([\w-]+)[^<>]*>|<|[^<]+/g)) {
    if (!token.startsWith('<'))
      shown.text += token.replace(/&(amp|lt|gt|quot);/g, (_, name) => ENTITIES[name]);
    else if (!TAGS.test(tag)) return undefined;
    else if (!slash) opened.push({ tag, at: shown.text.length });
    else {
      const start = opened.pop();
      if (start?.tag !== tag) return undefined;
      if (tag === 'b') shown.bold.push(shown.text.slice(start.at));
    }
  }
  return opened.length === 0 ? shown : undefined;
}

/** The Bot API for one bot, which knows one private chat to begin with. Faults: see serveWithFaults. */
export async function serveTelegram(
  t,
  { token = '123456:stand-in-bot-token', chatId = '4242', clock = Date.now } = {},
) {
  const chats = new Map([[chatId, { id: Number(chatId), type: 'private', first_name: 'Ada' }]]);
  const moved = new Map();
  const arrivals = new EventEmitter();
  const accepted = [];
  const calls = [];
  let updates = [];
  let lastUpdate = 700;
  let lastMessage = 5000;
  let allowed = [];
  const presses = new Map();
  const seconds = () => Math.floor(clock() / 1000);

  function push(kind, content) {
    if (allowed.length > 0 && !allowed.includes(kind)) return;
    updates.push({ update_id: ++lastUpdate, [kind]: content });
    arrivals.emit('wake', 'update');
  }

  const inChat = (method) => (params) => {
    const id = String(params.chat_id);
    if (moved.has(id))
      return bad('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: moved.get(id) });
    return chats.has(id) ? method(params, id) : bad('chat not found');
  };
  const setPin = (verb, pinned) =>
    inChat(({ message_id }, id) => {
      const message = accepted.find((sent) => sent.chat_id === id && sent.message_id === message_id);
      if (!message || !(pinned || message.pinned)) return bad(`message to ${verb} not found`);
      message.pinned = pinned;
      return ok(true);
    });

  const methods = {
    getMe: () => ok({ id: 123456, is_bot: true, first_name: 'Daybell', username: 'daybell_test_bot' }),
    getChat: inChat((_, id) => ok(chats.get(id))),
    sendMessage: inChat(({ text: raw = '', parse_mode, reply_markup, reply_parameters }, id) => {
      if (!raw.isWellFormed()) return bad('strings must be encoded in UTF-8');
      if (Buffer.byteLength(raw) > 32768) return bad('text is too long');
      const shown = parse_mode === 'HTML' ? parseHtml(raw) : { text: raw, bold: [] };
      if (!shown) return bad("can't parse entities: unsupported or unclosed tag");
      const text = shown.text.trim();
      if (text === '') return bad('message text is empty');
      if (text.length > 4096) return bad('message is too long');
      const buttons = reply_markup?.inline_keyboard.flat() ?? [];
      if (buttons.some(({ callback_data }) => Buffer.byteLength(callback_data) > 64))
        return bad('BUTTON_DATA_INVALID');
      const message_id = accepted.length + 1;
      accepted.push({
        message_id,
        chat_id: id,
        text,
        bold: shown.bold,
        pinned: false,
        buttons,
        answers: reply_parameters?.message_id,
      });
      return ok({ message_id, chat: chats.get(id), text });
    }),
    pinChatMessage: setPin('pin', true),
    unpinChatMessage: setPin('unpin', false),
    editMessageReplyMarkup: inChat(({ message_id, reply_markup }, id) => {
      const message = accepted.find((sent) => sent.chat_id === id && sent.message_id === message_id);
      if (!message) return bad('message to edit not found');
      const buttons = reply_markup?.inline_keyboard.flat() ?? [];
      if (isDeepStrictEqual(buttons, message.buttons)) return bad('message is not modified');
      message.buttons = buttons;
      return ok(true);
    }),
    answerCallbackQuery({ callback_query_id, text = '' }) {
      const press = presses.get(callback_query_id);
      if (!press || press.toast !== undefined)
        return bad('query is too old and response timeout expired or query ID is invalid');
      if (text.length > 200) return bad('MESSAGE_TOO_LONG');
      press.toast = text;
      return ok(true);
    },
    async getUpdates({ offset = 0, timeout = 0, limit = 100, allowed_updates = allowed }) {
      if (bot.hasWebhook)
        return refusal(409, "Conflict: can't use getUpdates method while webhook is active");
      allowed = allowed_updates;
      arrivals.emit('wake', 'rival');
      updates = updates.filter(({ update_id }) => update_id >= offset);
      if (updates.length === 0 && timeout > 0) {
        const signal = AbortSignal.timeout(timeout * 1000);
        const [cause] = await once(arrivals, 'wake', { signal }).catch(() => []);
        if (cause === 'rival') return refusal(409, RIVAL);
      }
      return ok(updates.filter(({ update_id }) => update_id >= offset).slice(0, limit));
    },
  };

  const site = await serveWithFaults(t, {
    handle({ url }, bytes) {
      const [, given, method] = /^\/bot([^/]+)\/(\w+)$/.exec(url) ?? [];
      if (given && given !== token) return refusal(401, 'Unauthorized');
      if (!Object.hasOwn(methods, method)) return refusal(404, 'Not Found');
      const params = JSON.parse(bytes.toString() || '{}');
      calls.push({ method, params });
      return methods[method](params);
    },
    refuse: (status, retry_after) =>
      refusal(status, STATUS_CODES[status], retry_after === undefined ? undefined : { retry_after }),
  });

  const bot = {
    ...site,
    token,
    chatId,
    accepted,
    calls,
    hasWebhook: false,
    texts: () => accepted.map(({ text }) => text),
    pinned: () => accepted.filter(({ pinned }) => pinned).map(({ text }) => text),
    /** Someone writes to the bot. `more` are other fields of the message, which is returned. */
    receive(text, chat = chats.get(chatId), more = {}) {
      chats.set(String(chat.id), chat);
      const from = { id: chat.id, is_bot: false };
      const message = { message_id: ++lastMessage, date: seconds(), chat, from, text, ...more };
      push(chat.type === 'channel' ? 'channel_post' : 'message', message);
      return message;
    },
    edit(message, changes) {
      push('edited_message', { ...message, edit_date: seconds(), ...changes });
    },
    /** Someone presses a button under one of `accepted`. The result gains a `toast` once the bot answers. */
    press({ message_id, chat_id, text }, { callback_data: data }, userId = Number(chat_id)) {
      const press = { id: `press-${presses.size}` };
      presses.set(press.id, press);
      const chat = chats.get(chat_id);
      const message = { message_id, date: seconds(), chat, text };
      push('callback_query', { id: press.id, from: { id: userId, is_bot: false }, data, message });
      return press;
    },
    /** The updates that nobody has acknowledged. */
    pending: () => updates,
    /** Telegram did not hear these being acknowledged. */
    handOverAgain(earlier) {
      updates.unshift(...earlier);
      arrivals.emit('wake', 'update');
    },
    isPolled: () => arrivals.listenerCount('wake') > 0,
    /** The waiting poll reaches its timeout, or is ended by another program's with 'rival'. */
    endPoll: (cause) => arrivals.emit('wake', cause),
    /** As after a silent week. */
    restartNumbering(at) {
      lastUpdate = at;
    },
    /** The chat becomes a supergroup. */
    migrate(to, from = chatId) {
      moved.set(from, Number(to));
      chats.set(String(to), { id: Number(to), type: 'supergroup', title: 'Family' });
    },
  };
  return bot;
}
