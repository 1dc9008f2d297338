import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { answerWith, calendar, event, serve } from '../support/calendars.ts';
import {
  addReminder,
  clearOutbox,
  listOutbox,
  pinZone,
  retryOutbox,
  run,
  status,
} from '../support/commands.ts';
import { serveNtfy } from '../support/ntfy.ts';
import { DAYBELL, startNode, until } from '../support/processes.ts';
import { serveTelegram } from '../support/telegram.ts';
import { MINUTE, makeWorld, skillsWith } from '../support/world.ts';

async function setUp(t, { config = '', events = [], skills = undefined } = {}) {
  const [bot, ntfy] = await Promise.all([serveTelegram(t), serveNtfy(t)]);
  const world = makeWorld(t, {
    skills,
    config: `channels:
  telegram: { chat_id: ${bot.chatId}, base_url: "${bot.url}" }
  ntfy: { topic: my-private-topic, base_url: "${ntfy.url}" }
${config}`,
    files: { 'secrets.env': `DAYBELL_TELEGRAM_TOKEN=${bot.token}\n`, 'calendars/a.ics': calendar(...events) },
  });
  const outbox = async () => (await world.ask(listOutbox, {})).json;
  return { bot, ntfy, world, outbox };
}

const times = (count, fault) => Array(count).fill(fault);
const onSend = (fault) => ({ on: 'sendMessage', fault });
const sends = (bot) => bot.requests.filter(({ url }) => url.endsWith('sendMessage')).length;

t.test('each channel gets each brief once, and only the newest is pinned', async (t) => {
  const { bot, ntfy, world, outbox } = await setUp(t);
  for (const time of ['04T08:00', '04T08:01', '05T08:00'])
    await Promise.all([1, 2, 3].map(() => world.tick(`2027-01-${time}Z`)));
  const briefs = await world.texts();
  t.equal(briefs.length, 2);
  t.same([bot.texts(), ntfy.accepted.length, bot.pinned()], [briefs, 2, [briefs[1]]]);
  t.same(await outbox(), []);
});

t.test(
  'a brief of 9,000 characters goes on from the part that failed, and a failed pin resends nothing',
  async (t) => {
    const events = Array.from({ length: 150 }, (_, n) =>
      event(`<b>Q${n} & "Q2" ${'long '.repeat(9)}end`, 'DTSTART:20270104T200000Z'),
    );
    const { bot, world, outbox } = await setUp(t, { events });
    bot.fail(onSend(null), { on: '/pinChatMessage', fault: 500 }, onSend(502));
    await world.tick('2027-01-04T08:00Z');
    t.match(await outbox(), {
      length: 1,
      0: { channel: 'telegram', status: 'pending', parts_sent: 1, retry_at: '2027-01-04T08:01:00Z' },
    });
    await world.tick('2027-01-04T08:01Z');
    const [brief] = await world.texts();
    t.ok(brief.length > 9000);
    t.equal(bot.texts().join('\n'), brief);
  },
);

t.test('retry_after is honoured: a long one across ticks, and a short one on the spot', async (t) => {
  const { bot, world } = await setUp(t);
  bot.fail({ retryAfter: 150 }, { retryAfter: 1 });
  await world.tickEvery(MINUTE, '2027-01-04T08:00Z', '2027-01-04T08:02Z');
  await world.do(pinZone, { zone: 'Europe/London' });
  await world.do(retryOutbox, {});
  t.equal(sends(bot), 1, 'neither a new message nor the owner cuts it short');
  await world.tick('2027-01-04T08:03Z');
  t.same(bot.texts(), await world.texts());
});

t.test(
  'an outage is retried with backoff, told once on the other channel, and caught up in order',
  async (t) => {
    const { bot, ntfy, world } = await setUp(t);
    bot.fail(...times(99, 503));
    for (const zone of ['Asia/Tokyo', undefined]) await world.do(pinZone, { zone }, '2027-01-04T01:00Z');
    await world.tickEvery(MINUTE, '2027-01-04T01:01Z', '2027-01-04T02:00Z');
    t.ok(sends(bot) < 20, `${sends(bot)} attempts in an hour`);
    bot.faults.length = 0;
    await world.tickEvery(MINUTE, '2027-01-04T02:01Z', '2027-01-04T02:30Z');
    const all = await world.texts();
    t.match(all, { length: 4, 2: /^telegram has been failing since/, 3: /^Cleared: telegram/ });
    const late = all.slice(0, 2).map((text) => `${text}\n\n(Delayed: this is from Mon 4 Jan 01:00.)`);
    t.same(bot.texts(), [...late, all[3]]);
    t.equal(ntfy.accepted.length, 4);
  },
);

t.test('messages that always fail block no other', async (t) => {
  const accepted = [];
  const site = await serve(t, async (request, response) => {
    const { text } = JSON.parse(Buffer.concat(await request.toArray()));
    if (!text.includes('to Asia/Tokyo')) accepted.push(text);
    response.writeHead(text.includes('to Asia/Tokyo') ? 500 : 200).end();
  });
  const world = makeWorld(t, { config: `channels: { webhook: { url: "${site.url}" } }` });
  for (const zone of ['Asia/Tokyo', 'Asia/Seoul', 'Asia/Tokyo', undefined])
    await world.do(pinZone, { zone }, '2027-01-04T01:00Z');
  await world.tickEvery(MINUTE, '2027-01-04T01:01Z', '2027-01-04T01:04Z');
  t.same(accepted.map((text) => /to (\S+)/.exec(text)[1]).sort(), ['Asia/Seoul', 'UTC']);
});

t.test('a refusal is told at once on the other channel and in status, and can be retried', async (t) => {
  const { bot, ntfy, world, outbox } = await setUp(t);
  await world.tick('2027-01-04T07:50Z');
  world.write('secrets.env', 'DAYBELL_TELEGRAM_TOKEN=1:revoked');
  await world.tickEvery(MINUTE, '2027-01-04T08:00Z', '2027-01-04T08:20Z');
  t.equal(sends(bot), 1);
  t.match(ntfy.accepted, { length: 2 });
  t.match((await world.messages())[1], {
    created_at: '2027-01-04T08:00:00Z',
    text: /^telegram refused a message: .*daybell secret set.*daybell outbox retry/,
  });
  t.match((await world.ask(status, {})).text(), /Not delivered: 1 refused \(telegram\).*• channel:telegram/s);

  world.write('secrets.env', `DAYBELL_TELEGRAM_TOKEN=${bot.token}`);
  t.same((await world.do(retryOutbox, {})).json, { retried: 1, sent: 1 });
  await world.tick('2027-01-04T08:30Z');
  t.match(bot.texts(), { length: 2, 0: /^Monday/, 1: /^Cleared/ });
  t.same(await outbox(), []);
});

t.test('a reminder for a meeting that has ended expires, visibly', async (t) => {
  const { bot, world, outbox } = await setUp(t, {
    events: [event('Call', 'DTSTART:20270104T020000Z', 'DTEND:20270104T021000Z')],
  });
  bot.fail(...times(99, 'cut-before'));
  await world.tickEvery(MINUTE, '2027-01-04T01:44Z', '2027-01-04T02:09Z');
  bot.faults.length = 0;
  await world.tickEvery(MINUTE, '2027-01-04T02:10Z', '2027-01-04T02:14Z');
  t.same(bot.texts(), []);
  const [expired] = await outbox();
  t.match(expired, { channel: 'telegram', status: 'expired', text: /^Reminder: Call/ });
  t.match((await world.ask(status, {})).text(), 'Not delivered: 1 expired');
  t.same((await world.do(retryOutbox, {})).json, { retried: 0, sent: 0 });
  t.same(
    (await world.do(retryOutbox, { id: expired.id })).json,
    { retried: 1, sent: 1 },
    'unless it is asked for by name',
  );
  t.same((await world.do(clearOutbox, {})).json, { cleared: 0 });
});

t.test('a clock that is a year ahead for one tick costs no waiting message', async (t) => {
  const { bot, world, outbox } = await setUp(t);
  bot.fail(503);
  await world.tick('2027-01-04T08:00Z');
  await world.tick('2028-01-04T06:00Z');
  t.match(await outbox(), [{ status: 'expired', text: /^Monday 4 January 2027/ }]);
  await world.tick('2027-01-04T08:02Z');
  t.equal(bot.texts().filter((text) => text.startsWith('Monday 4 January 2027')).length, 1);
  t.same(await outbox(), []);
});

t.test('a reminder that is still waiting is withdrawn when its event is cancelled', async (t) => {
  const { bot, world } = await setUp(t, { events: [event('Call', 'DTSTART:20270104T020000Z')] });
  bot.fail(503);
  await world.tick('2027-01-04T01:45Z');
  world.write('calendars/a.ics', calendar());
  await world.tick('2027-01-04T01:46Z');
  t.match(bot.texts(), { length: 1, 0: /^Cancelled: Call/ });
});

t.test('a message that is left to a run as it gives up the channel is sent by that run', async (t) => {
  let interrupted = false;
  const skills = skillsWith('deliver', (context, run) => {
    const update = async (file, change) => {
      const before = await context.state.read(file);
      const isLettingGo = before.channels?.telegram?.claim && !change(before).channels.telegram.claim;
      if (isLettingGo && !interrupted) {
        interrupted = true;
        await context.send({ key: 'late', text: 'Just too late', urgency: 'timely' });
        await run(context);
      }
      return context.state.update(file, change);
    };
    return run({ ...context, state: { ...context.state, update } });
  });
  const { bot, world } = await setUp(t, { skills });
  await world.do(run, { skill: 'morning-brief' }, '2027-01-04T08:00Z');
  t.match(bot.texts(), [/^Monday/, 'Just too late']);
});

t.test('a channel that hangs delays no other, for this message or the next', async (t) => {
  const { bot, ntfy, world } = await setUp(t);
  bot.fail('hang');
  const hanging = world.tick('2027-01-04T08:00Z');
  await until('ntfy has the brief', () => ntfy.accepted.length === 1 && sends(bot) === 1);
  await until('ntfy is free', () => world.json('state/outbox.json').channels.ntfy.claim === null);
  await world.do(pinZone, { zone: 'Europe/London' });
  t.same([ntfy.accepted.length, sends(bot)], [2, 1]);
  await hanging;
  await world.tick('2027-01-04T08:02Z');
  t.same(bot.texts(), await world.texts());
});

t.test('a stop waits for the acknowledgement of a message on its way, so it is not sent again', async (t) => {
  const site = await serve(t, (_, response) => {
    ticking.child.kill('SIGTERM');
    setTimeout(() => response.end(), 300);
  });
  const world = makeWorld(t, { config: `channels: { webhook: { url: "${site.url}" } }` });
  const ticking = startNode(t, [DAYBELL, 'tick', '--home', world.path, '--now', '2027-01-04T08:00Z']);
  await ticking.ended;
  t.same([site.requests.length, world.json('state/outbox.json').deliveries], [1, []]);
});

t.test('a send that fails is in the activity log, with its retry', async (t) => {
  const { bot, world } = await setUp(t);
  bot.fail(503);
  await world.tick('2027-01-04T08:00Z');
  t.match(world.activity('deliver')[0].events, [
    { kind: 'failure', subject: 'telegram', detail: /^morning-brief:2027-01-04: .*503/ },
    { kind: 'retry', subject: 'telegram' },
  ]);
});

t.test('quiet hours hold an alert and its retries, but not the brief or a reminder', async (t) => {
  const { bot, world } = await setUp(t, {
    config: 'quiet_hours: 22:00-09:00',
    events: [event('Flight', 'DTSTART:20270104T060000Z')],
  });
  bot.fail(500);
  await world.do(pinZone, { zone: 'Europe/London' }, '2027-01-03T21:59Z');
  for (const time of ['03T22:00', '04T05:45', '04T08:00', '04T08:59']) await world.tick(`2027-01-${time}Z`);
  t.match(bot.texts(), { length: 2, 0: /^Reminder/, 1: /^Monday/ });
  await world.tick('2027-01-04T09:00Z');
  t.match(bot.texts(), { length: 3, 2: /^Time zone/ });
});

t.test('a dry run sends nothing, and a broken configuration still reaches its channels', async (t) => {
  const { bot, ntfy, world } = await setUp(t);
  bot.fail(500);
  await world.tick('2027-01-04T08:00Z');
  await world.ask(run, { skill: 'deliver' }, '2027-01-04T08:01Z');
  t.equal(sends(bot), 1);
  world.write('config.yaml', `${world.read('config.yaml')}oops: [`);
  await world.tick('2027-01-04T08:02Z');
  t.match(ntfy.accepted[1], { topic: 'my-private-topic', text: /line \d/ });
  t.notMatch(JSON.stringify(world.snapshot('state')), 'my-private-topic');
});

t.test('ping_url is called with each heartbeat, and only a refusal is a problem', async (t) => {
  const site = await serve(t, answerWith(200));
  const world = makeWorld(t, { config: `ping_url: ${site.url}/ping/uuid` });
  await world.tickEvery(5 * MINUTE, '2027-01-04T01:00Z', '2027-01-04T01:30Z');
  await world.ask(run, { skill: 'heartbeat' });
  t.same(
    site.requests.map(({ url }) => url),
    times(3, '/ping/uuid'),
  );
  for (const [time, code] of [
    ['01:45', 503],
    ['02:00', 404],
    ['02:15', 503],
    ['02:30', 200],
  ]) {
    site.answer = answerWith(code);
    await world.tick(`2027-01-04T${time}Z`);
  }
  t.match(await world.texts(), { length: 2, 0: /ping was refused: the server answered 404/, 1: /^Cleared/ });
});

t.test('the newest message on a topic goes, even if an older one was held for longer', async (t) => {
  const skills = skillsWith('tz-sync', async ({ send, now, byHand }) => {
    const isNight = new Date(now).getUTCHours() === 23;
    if (byHand)
      await send({
        key: `${now}`,
        topic: 'freezer',
        text: isNight ? 'Warm' : 'Broken',
        urgency: isNight ? 'alert' : 'timely',
      });
    return { summary: 'Looked.', data: {} };
  });
  const { bot, ntfy, world } = await setUp(t, { skills, config: 'quiet_hours: 22:00-07:00' });
  await world.do(run, { skill: 'tz-sync' }, '2027-01-04T23:00Z');
  bot.fail(onSend(503));
  await world.do(run, { skill: 'tz-sync' }, '2027-01-05T06:50Z');
  await world.do(run, { skill: 'deliver' }, '2027-01-05T07:00Z');
  t.same([bot.texts(), ntfy.texts().map((text) => /Warm|Broken/.exec(text)?.[0])], [['Broken'], ['Broken']]);
  t.same((await world.texts()).sort(), ['Broken', 'Warm']);
});

t.test('a message that reaches a channel late says when it is from', async (t) => {
  const { bot, ntfy, world } = await setUp(t);
  await world.tick('2027-01-04T14:00Z');
  await world.do(addReminder, { text: 'at 3pm take the cake out' });
  ntfy.fail(503);
  await world.tick('2027-01-04T15:00Z');
  await world.tick('2027-01-10T07:00Z');
  const cake = (texts) => texts.filter((text) => text.includes('cake'));
  t.same(cake(bot.texts()), ['Reminder: take the cake out']);
  t.same(cake(ntfy.texts()), ['Reminder: take the cake out\n\n(Delayed: this is from Mon 4 Jan 15:00.)']);
});

t.test('a failure that is a whole sentence gets no second full stop', async (t) => {
  const world = makeWorld(t, { config: 'channels: { webhook: {} }' });
  symlinkSync('missing', join(world.path, 'secrets.env'));
  for (const time of ['08:00', '08:15']) await world.tick(`2027-01-04T${time}Z`);
  t.match((await world.texts('heartbeat')).join('\n'), /remove the link\. Once/);
});
