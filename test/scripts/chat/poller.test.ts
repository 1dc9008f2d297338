import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { serve } from '../../support/calendars.ts';
import { chatHome, makeChat, person } from '../../support/chat.ts';
import { run, status } from '../../support/commands.ts';
import { DAYBELL, daybell, startNode, until } from '../../support/processes.ts';
import { DAY, HOUR, MINUTE } from '../../support/world.ts';

const beat = (world, at) => world.do(run, { skill: 'heartbeat' }, at);
const failing = (times, fault) => Array(times).fill({ on: 'sendMessage', fault });
const problems = async (world, at) => (await world.ask(status, {}, at)).json.problems.map(({ text }) => text);

t.test('an update is acted on once, though it is handed over again or numbered lower', async (t) => {
  const { bot, world, start, ask, replyTo, repliesTo } = await makeChat(t);
  const milk = bot.receive('/task Buy milk');
  const handedOver = [...bot.pending()];
  const stop = start();
  await replyTo(milk);
  await until('it is acknowledged', () => bot.pending().length === 0);
  await stop();
  bot.handOverAgain(handedOver);
  start();
  await ask('/task Buy jam');

  await until('the next poll waits', () => bot.pending().length === 0 && bot.isPolled());
  bot.endPoll();
  await until('it polls again', bot.isPolled);
  bot.restartNumbering(5);
  await ask('/task Buy tea');
  t.same([world.read('todo.txt'), repliesTo(milk).length], ['Buy milk\nBuy jam\nBuy tea\n', 1]);
});

t.test('a reply that could not be sent is sent once, by the heartbeat or the poller', async (t) => {
  const { bot, world, start, ask, state, time, repliesTo, replyTo } = await makeChat(t);
  const stop = start();
  bot.fail(...failing(1, { retryAfter: 0 }));
  t.match(await ask('/task Buy jam'), /Added 1/, 'a short 429 is sat out');
  bot.fail(...failing(1, 502));
  t.match(await ask('/task Buy tea'), /Added 2/, 'a fault is tried again');

  bot.fail(...failing(1, { retryAfter: 600 }));
  const milk = bot.receive('/task Buy milk');
  await until('it is put aside', () => state().owed[0]?.retry_at);
  const help = bot.receive('/help');
  await until('the next one waits too', () => state().owed[1]?.retry_at);
  t.same(repliesTo(help), []);
  await stop();
  await beat(world, time.now + MINUTE);
  t.same(repliesTo(milk), [], 'Telegram’s wait is honoured');
  time.now += HOUR;
  start();
  await Promise.all([beat(world, time.now), beat(world, time.now)]);
  t.equal(await replyTo(milk), '(This answer is 60 minutes old.)\nAdded 3: Buy milk');
  await replyTo(help);
  t.notMatch(world.read('state/session-state.json'), /milk/);
});

t.test('a reply that cannot be sent is reported once, unless it was a stranger’s', async (t) => {
  const { bot, world, start, state, time } = await makeChat(t);
  const stop = start();
  bot.fail(...failing(2, 403), ...failing(1, { retryAfter: 600 }));
  bot.receive('/help', person(666));
  bot.receive('/task Buy milk');
  bot.receive('/note Private');
  await until('they have failed', () => bot.faults.length === 0 && state().owed[0]?.retry_at);
  await stop();
  bot.fail(...failing(1, 502));
  for (const _ of ['once', 'twice']) await beat(world, time.now + 2 * DAY);
  t.match(
    (await world.texts('heartbeat')).filter((text) => text.includes('could not be sent')),
    {
      length: 1,
      0: /^2 chat replies .*\n• \/task from telegram-4242.*403.*\n• \/note from telegram-4242.*502[^\n]*$/,
    },
  );
  t.match(state(), { owed: { length: 0 }, lost: { length: 0 } });
});

t.test('a reply stays owed for a day while the token cannot be read', async (t) => {
  const { bot, world, start, state, time } = await makeChat(t);
  const stop = start();
  bot.fail(...failing(1, { retryAfter: 600 }));
  bot.receive('/task Buy milk');
  await until('it is put aside', () => bot.faults.length === 0 && state().owed[0]?.retry_at);
  await stop();
  rmSync(join(world.path, 'secrets.env'));
  symlinkSync('missing', join(world.path, 'secrets.env'));
  await beat(world, time.now + HOUR);
  t.match(state().owed, { length: 1, 0: { parts: ['Added 1: Buy milk'] } });
  await beat(world, time.now + 2 * DAY);
  t.match((await world.texts('heartbeat')).join('\n'), /• \/task from .*remove the link\.$/m);
});

t.test('a second poller is explained, and the problem ends when it has stayed away', async (t) => {
  const { bot, world, start, time, log, ask } = await makeChat(t);
  start();
  await until('it polls', bot.isPolled);
  bot.endPoll('rival');
  await until('it polls again', bot.isPolled);
  t.same(await problems(world, time.now), [], 'one conflict is only logged');
  bot.endPoll('rival');
  await until('it is raised', async () => (await problems(world, time.now)).length > 0);
  t.match(await problems(world, time.now), [/another program is reading this bot’s messages/]);
  t.match(log, { length: 1, 0: /another program is reading/ });

  time.now += 6 * MINUTE;
  await ask('/help');
  t.same(await problems(world, time.now), []);
});

t.test('a webhook and a rejected token are explained, without the token', async (t) => {
  const { bot, world, start, time, log, state } = await makeChat(t);
  bot.hasWebhook = true;
  const stop = start();
  await until('it is logged', () => log.length > 0);
  t.match(log[0], /another program’s webhook/);
  await stop();

  world.write('secrets.env', 'DAYBELL_TELEGRAM_TOKEN=999:wrong-token\n');
  start();
  await until('it is raised', async () => (await problems(world, time.now)).length > 0);
  t.match(
    (await problems(world, time.now))[0],
    /Chat is not working: Telegram does not know the bot’s token/,
  );
  t.notMatch(JSON.stringify([log, state()]), /wrong-token|stand-in-bot-token/);
});

t.test('the heartbeat notices chat that is on with no poller, or with no channel', async (t) => {
  const { world, time } = await makeChat(t);
  const seen = [];
  for (const minutes of [0, 15, 30]) {
    await beat(world, time.now + minutes * MINUTE);
    seen.push(await problems(world));
  }
  t.match(seen, [{ length: 0 }, { length: 0 }, [/nothing is reading the bot’s messages/]]);
  world.configure('chat:');
  await beat(world);
  t.match(await problems(world), [/needs channels\.telegram/]);
});

t.test('`daybell chat`: a slow command is overtaken, and a kill is owned up to', async (t) => {
  const hanging = await serve(t, () => {});
  const config = `calendars: ["${hanging.url}/a.ics"]`;
  const { bot, world, channel, ask, repliesTo, state } = await chatHome(t, { config });
  const args = ['chat', '--home', world.path];
  const poller = startNode(t, [DAYBELL, ...args]);
  const slow = bot.receive('/agenda');
  t.match(await ask('/task Buy milk'), /Added 1/);
  t.match(await daybell(args), { code: 1, stderr: /already running for this home/ });

  world.configure(`${channel}\nchat:`);
  await beat(world, Date.now());
  t.same(repliesTo(slow), [], 'the heartbeat leaves a live poller’s reply alone');
  poller.child.kill('SIGKILL');
  t.match(await poller.ended, { stdout: /@daybell_test_bot/, stderr: /^$/ });
  for (const _ of ['once', 'twice']) await beat(world, Date.now());
  t.match(repliesTo(slow), { length: 1, 0: { text: /interrupted.*\/agenda.*may or may not/ } });
  t.same(state().owed, []);

  world.configure(`${channel}\nchat:\n${config}`);
  const next = startNode(t, [DAYBELL, ...args]);
  const cutShort = bot.receive('/agenda');
  await until('it has begun', () => state().owed.length > 0);
  next.child.kill('SIGTERM');
  t.match(await next.ended, { code: 0, stderr: /^$/ });
  t.match(repliesTo(cutShort), { length: 1, 0: { text: /interrupted/ } }, 'a stopping poller says so itself');

  world.configure(channel);
  t.match(await daybell(args), { code: 2, stderr: /Chat is off/ });
});

t.test('the daemon runs the poller only while chat is on, restarts it, and takes it along', async (t) => {
  const { bot, world, channel, ask, state } = await chatHome(t);
  world.configure(channel);
  const daemon = startNode(t, [DAYBELL, 'start', '--home', world.path]);
  await until('it runs', () => daemon.output.stdout.includes('Daybell is running'));
  t.notOk(bot.calls.some(({ method }) => method === 'getUpdates'));

  world.configure(`${channel}\nchat:`);
  await ask('/help');
  process.kill(state().poller.pid, 'SIGKILL');
  await until('the daemon notices', () => daemon.output.stderr.includes('starts again in 1 s'));
  await ask('/help');
  world.configure(`${channel}\nchat: off`);
  await until('the poller has ended', () => state().poller === null);
  world.configure(`${channel}\nchat:`);
  await ask('/help');
  daemon.child.kill('SIGKILL');
  await daemon.ended;
  t.equal(state().poller, null, 'it let go of the home and of the daemon’s output');
});
