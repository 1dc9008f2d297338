import t from 'tap';
import { recentChats, waitForChat } from '../../../scripts/setup/find-chat.ts';
import { botName } from '../../../skills/_kit/telegram.ts';
import { open } from '../../../skills/deliver/channels/telegram.ts';
import { Secrets } from '../../../state/secrets.ts';
import { makeFolder } from '../../support/home.ts';
import { until } from '../../support/processes.ts';
import { serveTelegram } from '../../support/telegram.ts';

const STRANGER = { id: 666, type: 'private', first_name: 'Eve', last_name: 'X\nY' };
const partOf = (text, skill = 'morning-brief', index = 0) => ({
  message: { skill, text },
  text,
  index,
  count: 2,
});
const refusal = (status, description) => ({ status, body: { ok: false, description } });

async function setUp(t, token) {
  const bot = await serveTelegram(t);
  const home = makeFolder(t, { 'secrets.env': `DAYBELL_TELEGRAM_TOKEN=${token ?? bot.token}` });
  const secrets = new Secrets(home.path);
  const channelFor = (chat_id) => open({ chat_id, base_url: bot.url }, secrets);
  const channel = channelFor(bot.chatId);
  const memo = {};
  const deliver = async (...what) => {
    await channel.send(partOf(...what), memo);
    await channel.afterwards(partOf(...what), memo);
  };
  return { bot, channel, channelFor, memo, deliver, api: { token: bot.token, baseUrl: bot.url, secrets } };
}

t.test('markup in a title is shown literally, and only a brief’s headings are bold', async (t) => {
  const { bot, deliver } = await setUp(t);
  const text = 'Monday\n1 event\n\nToday\n09:30  <b>Q1 & "Q2"\nToday';
  await deliver(text);
  await deliver(text, 'heartbeat');
  t.same(bot.texts(), [text, text]);
  t.same(
    bot.accepted.map(({ bold }) => bold),
    [['Monday', 'Today'], []],
  );
  t.has(bot.calls[0].params, { parse_mode: 'HTML', link_preview_options: { is_disabled: true } });
});

t.test('refused markup is sent again as plain text, and half a surrogate pair is mended', async (t) => {
  const { bot, deliver } = await setUp(t);
  bot.fail(refusal(400, "Bad Request: can't parse entities"));
  await deliver('a < b \ud83d');
  t.same(bot.texts(), ['a < b \ufffd']);
  t.notOk(bot.calls[0].params.parse_mode);
});

t.test('each failure is classified after one attempt, without the token', async (t) => {
  const { bot, deliver } = await setUp(t);
  const cases = [
    [{ retryAfter: 7 }, { fault: 'passing', retryAfter: 7000 }],
    [502, { fault: 'passing' }],
    ['cut-before', { fault: 'passing' }],
    [{ status: 200, body: '<html>Sign in' }, { fault: 'passing' }],
    [{ status: 200, body: { ok: true, result: true } }, { fault: 'passing' }],
    [refusal(403, 'Forbidden: bot was blocked by the user'), { fault: 'access', message: /Unblock/ }],
    [refusal(400, `Bad ${bot.token}`), { fault: 'refused', message: /"Bad \[secret\]"/ }],
  ];
  for (const [fault, error] of cases) {
    bot.fail(fault);
    await t.rejects(deliver('Hello'), error);
  }
  t.equal(bot.requests.length, cases.length);
});

t.test('a missing, mistyped or wrong token names the command that sets it', async (t) => {
  for (const token of ['', '123:a/b c', '123:wrong']) {
    const { deliver } = await setUp(t, token);
    await t.rejects(deliver('Hello'), { fault: 'access', message: /secret set DAYBELL_TELEGRAM_TOKEN`$/ });
  }
});

t.test('a group that became a supergroup is followed, until another chat is configured', async (t) => {
  const { bot, deliver, channelFor, memo } = await setUp(t);
  await deliver('Sunday');
  bot.migrate('-1009876543210');
  await deliver('Monday');
  await deliver('Tuesday');
  bot.receive('Hello', STRANGER);
  await channelFor('666').send(partOf('Wednesday'), memo);
  t.same(
    bot.calls.filter(({ method }) => method === 'sendMessage').map(({ params }) => params.chat_id),
    ['4242', '4242', '-1009876543210', '-1009876543210', '666'],
  );
  t.equal(memo.pinned, '-1009876543210/3');
});

t.test('only the first part of the latest brief is pinned, silently', async (t) => {
  const { bot, deliver } = await setUp(t);
  await deliver('Monday');
  await deliver('Tuesday');
  await deliver('The rest of Tuesday', 'morning-brief', 1);
  await deliver('An alert', 'heartbeat');
  t.same(bot.pinned(), ['Tuesday']);
  t.has(bot.calls[1], { method: 'pinChatMessage', params: { disable_notification: true } });
});

t.test('the next brief clears up after a pin or an unpin that failed', async (t) => {
  const { bot, deliver } = await setUp(t);
  await deliver('Monday');
  for (const [on, fault] of [
    ['/unpinChatMessage', 500],
    ['/pinChatMessage', 'cut-after'],
    ['/pinChatMessage', 400],
  ]) {
    bot.fail({ on, fault });
    await t.rejects(deliver('Another day'));
  }
  await deliver('Friday');
  t.same(bot.pinned(), ['Friday']);
  t.equal(bot.accepted.length, 5);
});

t.test('a probe names the bot and the chat, and sends nothing', async (t) => {
  const { bot, channel, channelFor } = await setUp(t);
  t.equal(await channel.probe(), '@daybell_test_bot knows the chat "Ada"');
  await t.rejects(channelFor('1').probe(), { fault: 'refused', message: /chat not found.*chat_id/ });
  t.same(bot.accepted, []);
});

t.test('set-up waits for the code, past a fault and a hundred messages from a stranger', async (t) => {
  const { bot, api } = await setUp(t);
  for (let sent = 0; sent < 120; sent++) bot.receive('/start', STRANGER);
  bot.fail({ retryAfter: 0 });
  const waiting = waitForChat(api, { code: 'k3y' });
  await until('it has read them all', () => bot.calls.length === 3);
  bot.receive('/start k3y');
  t.same(await waiting, { id: '4242', name: 'Ada' });
  t.equal(await botName(api), 'daybell_test_bot');
});

t.test('recent chats are listed once each, and stay pending', async (t) => {
  const { bot, api } = await setUp(t);
  for (const chat of [STRANGER, STRANGER, undefined]) bot.receive('Hello', chat);
  t.same(await recentChats(api), [
    { id: '666', name: 'Eve X Y' },
    { id: '4242', name: 'Ada' },
  ]);
  t.equal((await waitForChat(api)).id, '4242');
});

t.test('waiting ends on the signal, and on a conflict that it explains', async (t) => {
  const { bot, api } = await setUp(t);
  await t.rejects(waitForChat(api, { signal: AbortSignal.timeout(200) }), { message: /press Start$/ });
  bot.hasWebhook = true;
  await t.rejects(waitForChat(api), { fault: 'refused', message: /another program’s webhook/ });
  bot.fail(refusal(409, 'Conflict: terminated by other getUpdates request'));
  await t.rejects(recentChats(api), { fault: 'refused', message: /another program is reading/ });
});
