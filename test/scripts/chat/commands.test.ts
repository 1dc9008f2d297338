import t from 'tap';
import { formsOf } from '../../../scripts/chat/forms.ts';
import { readCommand } from '../../../scripts/chat/parse.ts';
import { withChatCommands } from '../../../scripts/chat/wording.ts';
import { toolsByName } from '../../../scripts/gate/commands.ts';
import { offered, toolFields } from '../../../scripts/gate/tools.ts';
import { calendar, event } from '../../support/calendars.ts';
import { from, makeChat, person } from '../../support/chat.ts';
import { run } from '../../support/commands.ts';
import { START, urlOf } from '../../support/github.ts';
import { until } from '../../support/processes.ts';
import { HOUR, MINUTE } from '../../support/world.ts';
import { serveGitHub } from '../../tools/stand-ins/github.ts';

const KID = person(200002);
const FAMILY = { id: -100777, type: 'supergroup', title: 'Family' };
const TOKYO = { latitude: 35.68, longitude: 139.69 };
const PARIS = { latitude: 48.85, longitude: 2.35 };
const household = {
  'calendars/a.ics': calendar(event('Swim <b>& dive</b>', 'DTSTART:20270104T170000Z')),
  'household-tiers.json': JSON.stringify({
    sessions: { 'telegram-4242': 'owner', 'telegram-200002': 'kid', 'telegram--100777': 'family' },
    default: 'guest',
    tiers: { owner: ['*'], kid: ['get_agenda'], family: ['*'], guest: [] },
    hours: { kid: { allow: '08:00-21:00' } },
  }),
};

const tools = [...(await toolsByName()).values()];
const FORMS = formsOf(tools.map(offered));

t.test('every form takes only inputs that its tool has', async (t) => {
  const strays = FORMS.flatMap(({ usage, tool }) => {
    const fields = toolFields(tools.find(({ name }) => name === tool)).map(({ name }) => name);
    return (usage.match(/(?<=[<[])\w+/g) ?? []).filter((input) => !fields.includes(input));
  });
  t.same(strays, []);
});

t.test('commands are read as a phone types them, and hints name them', async (t) => {
  const rows = [
    ['/task list', 'list_tasks', {}],
    ['/task list the house', 'add_task', { text: 'list the house' }],
    ['/task Done\n3', 'complete_task', { task: '3' }],
    ['/task add done deal —priority a', 'add_task', { text: 'done deal', priority: 'a' }],
    ['/remind cancel the gym at 5pm', 'add_reminder', { text: 'cancel the gym at 5pm' }],
    ['/tz auto', 'auto_zone', {}],
    [
      '/watchlist add Andor --platform “Disney +” --episodes',
      'add_to_watchlist',
      { title: 'Andor', platform: 'Disney +', episodes: true },
    ],
  ];
  for (const [typed, tool, input] of rows)
    t.same(
      readCommand(FORMS, typed).map((found) => [found.form.tool, found.input]),
      [[tool, input]],
      typed,
    );
  t.equal(
    withChatCommands(
      FORMS,
      '`daybell task list`, `daybell watch resume a-1`, `daybell orders ack 1`, `daybell tz set`\nMore: daybell orders',
    ),
    '/task, /watch resume a-1, `daybell orders ack 1`, /tz <zone>\nMore: /orders',
  );
});

t.test('the owner’s commands', async (t) => {
  const config = 'heartbeat: { disk_warn_percent: 0, disk_critical_percent: 101 }';
  const { ask, start, world, bot, state } = await makeChat(t, {
    zone: 'Europe/Berlin',
    config,
    files: household,
  });
  await world.do(run, { skill: 'heartbeat' }, '2027-01-04T10:00Z');
  start();
  const rows = [
    ['/brief', /Monday 4 January 2027.*18:00 {2}Swim <b>& dive<\/b>/s],
    ['/Agenda@Daybell_Test_Bot Tue', /^Tuesday 5 January 2027 · Europe\/Berlin\nNo events/],
    ['/status', /^(?!.*never · when needed).*Zone · Europe\/Berlin \(home\).*Problems: /s],
    ['/task Buy milk due:tomorrow', /^Added 1: Buy milk, due 2027-01-05$/],
    ['/task', /1 · 2027-01-05 · Buy milk/],
    ['/task done bread', /No open task matches "bread".* See \/task\.$/],
    ['/task done milk', /^Done: Buy milk$/],
    ['/task done', /^Write it like this:.*\/task done <task>/s],
    ['/note Window seat', /^Noted in memory\/daily\/2027-01-04\.md/],
    ['/help Remind', /^\/remind <text>[^\n]*$/],
    ['/tz Tokyo', /^"Tokyo" is not a time zone\. Did you mean Asia\/Tokyo\?$/],
    ['/tz Asia/Tokyo', /Asia\/Tokyo \(pinned; \/tz auto follows/],
    ['/tz', /^The zone is Asia\/Tokyo/],
    ['/remind tomorrow 9am call the dentist', /Tue 5 Jan.* 09:00 \(Asia\/Tokyo\).*call the dentist/],
    ['/tz auto', /Europe\/Berlin/],
    ['/watchlist', /empty.* with \/watchlist add\.$/],
    ['/snooze disk 3d', /^disk is silenced until Thu 7 Jan 11:00/],
    ['/snooze nothing', /^Nothing was snoozed\./],
    ['/tiers set telegram-4242 kid', /cannot change an entry that covers your own id/],
    ['/agnda', /Did you mean \/agenda\?/],
    ['hello', /only commands/],
  ];
  for (const [typed, expected] of rows) t.match(await ask(typed), expected, typed);
  t.match(world.json('state/reminders.json').reminders, [{ due_at: '2027-01-05T00:00:00Z' }]);

  const titles = Array.from({ length: 300 }, (_, index) => `Errand ${index} 😀 on the long way round`);
  world.write('todo.txt', titles.join('\n'));
  const before = bot.accepted.length;
  t.same((await ask('/task')).match(/Errand.*/g).sort(), titles.sort(), 'a long answer comes whole');
  t.ok(bot.accepted.length - before > 2, 'in parts');
  t.same(state().owed, []);
  t.notMatch(world.read('state/last-good/session-state.json'), /Errand|milk/);
});

t.test('tiers, hours and groups', async (t) => {
  const { ask, start, world, bot, time, repliesTo, caughtUp } = await makeChat(t, { files: household });
  start();
  t.equal(await ask('/help', KID), '/agenda [day] – a day’s events\n\nYour id is telegram-200002.');
  t.match(await ask('/agenda', KID), /Swim/);
  t.match(await ask('/task Buy sweets', KID), /"kid" may not use add_task/);
  t.match(await ask('/task Buy sweets', FAMILY, from(KID.id)), /"kid" may not use add_task/);
  t.match(await ask('/agenda', FAMILY, from(4242)), /^[^\n]*private and is never posted in a group[^\n]*$/);
  t.match(await ask('/task Buy bread', FAMILY, from(4242)), /Added 1/);
  t.match(await ask('/remind me at 5pm to go', FAMILY, from(4242)), /: go\nIt will be sent to the owner\.$/);
  t.match(await ask('/help', FAMILY, from(4242)), /^(?!.*\/brief).*This group’s id is telegram--100777/s);
  t.match(await ask('/task Buy gin', FAMILY, { ...from(4242), sender_chat: FAMILY }), /cannot tell who sent/);

  const ignored = [
    bot.receive('/task@other_bot Buy gin'),
    bot.receive('/weather', FAMILY, from(4242)),
    bot.receive('chatter', FAMILY, from(4242)),
    bot.receive('/task Buy gin', { id: -100888, type: 'channel' }, { from: undefined }),
  ];
  t.match(await ask('/task Buy gin', undefined, { forward_origin: { type: 'hidden_user' } }), /forwarded/);
  t.same(ignored.flatMap(repliesTo), []);
  const typed = bot.receive('/task Buy jam');
  bot.edit(typed, { text: '/task Buy gin' });
  await caughtUp();
  t.match(repliesTo(typed), [{ text: /Added 2/ }, { text: /Editing a message changes nothing/ }]);
  t.equal(world.read('todo.txt'), 'Buy bread\nBuy jam\n');

  t.match(await ask('/start', person(300003)), /nothing that you can use.*Your id is telegram-300003/s);
  t.match(await ask('/tiers set telegram-300003 kid'), /is in the tier "kid"/);
  t.match(await ask('/agenda', person(300003)), /Swim/);
  t.match(await ask('/tiers forget telegram-300003'), /"guest"/);
  t.match(await ask('/agenda', person(300003)), /"guest" may not use get_agenda/);
  await ask('/tiers set telegram—700 kid');
  t.match(world.read('household-tiers.json'), '"telegram--700"', 'a phone’s dash');
  t.match(await ask('/tiers set @sam kid'), /not an id/);
  t.match(await ask(undefined, undefined, { photo: [], caption: '/task Buy this' }), /nothing was saved/);
  time.now += 12 * HOUR;
  t.match(await ask('/agenda', KID), /Its hours are 08:00–21:00/);
  t.match(await ask('/tiers'), /telegram-200002 · kid · get_agenda · outside the hours/);

  world.write('household-tiers.json', '{');
  t.match(await ask('/agenda'), /Every chat and MCP call is refused/);
  t.equal(await ask('/help', KID), 'Daybell cannot take requests at the moment.');
});

t.test(
  'a stranger’s flood gets few replies, leaves little state, and the owner is still heard',
  async (t) => {
    const { bot, start, caughtUp, state, world } = await makeChat(t);
    for (let sent = 0; sent < 120; sent++) bot.receive(sent % 2 ? '/brief' : 'hi', person(666));
    start();
    t.match(await caughtUp(), /\/brief/);
    t.same([bot.accepted.length, state().acted_on.length], [21, 21]);
    t.ok(world.read('household-tiers-audit.jsonl').split('\n').length < 25);
  },
);

t.test('only the owner’s own, recent position moves the zone', async (t) => {
  const { ask, start, world, bot, time, repliesTo, replyTo, caughtUp } = await makeChat(t, {
    files: household,
  });
  const zone = async () => /is (\S+)/.exec(await ask('/tz'))[1];
  const old = bot.receive(undefined, undefined, { location: TOKYO });
  time.now += 5 * HOUR;
  start();
  t.match(await replyTo(old), /changes nothing: it is too old/);
  t.match(await ask(undefined, KID, { location: TOKYO }), /may not use locate/);
  for (const more of [{ venue: { title: 'Hotel' } }, { forward_origin: { type: 'user' } }])
    t.match(await ask(undefined, undefined, { location: TOKYO, ...more }), /does not say where you are/);
  t.equal(await zone(), 'UTC');

  const live = bot.receive(undefined, undefined, { location: { ...TOKYO, live_period: 28800 } });
  t.match(await replyTo(live), /The zone is Asia\/Tokyo/);
  time.now += HOUR;
  bot.edit(live, { location: { ...PARIS, live_period: 28800 } });
  t.equal(await zone(), 'Europe/Paris');
  t.equal(world.json('state/task-tz-state.json').current_tz, 'Europe/Paris', 'tz-sync has run');
  const date = (time.now - 10 * MINUTE) / 1000;
  t.match(await ask(undefined, undefined, { location: TOKYO, date }), /a newer one/);
  await caughtUp();
  t.equal(repliesTo(live).length, 1, 'a move gets no reply');
});

t.test('hours go by when a late command is handled', async (t) => {
  const tiers = {
    sessions: { 'telegram-200002': 'kid' },
    tiers: { kid: ['add_task'] },
    hours: { kid: { allow: '11:00-21:00' } },
  };
  const { start, bot, time, replyTo } = await makeChat(t, {
    files: { 'household-tiers.json': JSON.stringify(tiers) },
  });
  const early = bot.receive('/task Buy sweets', KID);
  time.now += 2 * HOUR;
  start();
  t.match(await replyTo(early), /2 hours late.*Added 1/s);
});

t.test('a command that waited ten hours is read as of when it was sent, and says so', async (t) => {
  const { start, world, bot, time, replyTo } = await makeChat(t);
  time.now += 10 * HOUR;
  const sent = ['/remind in 5 minutes stir the soup', '/remind tomorrow 9am bins', '/agenda'].map((text) =>
    bot.receive(text),
  );
  time.now += 10 * HOUR;
  start();
  t.match(await replyTo(sent[0]), /10 hours late.*Mon 4 Jan.* 20:05.*has passed, so the reminder comes now/s);
  t.match(await replyTo(sent[1]), /^(?!.*has passed).*Tue 5 Jan.* 09:00/s);
  t.match(await replyTo(sent[2]), /10 hours late.*Tuesday 5 January/s);
  await world.tick(time.now);
  t.match(await world.texts('reminders'), { length: 1, 0: /stir the soup/ });
});

t.test('buttons answer an approval, once, and only for the owner', async (t) => {
  const task = 'Renew passport by 25 January';
  const { start, world, bot, channel, caughtUp } = await makeChat(t, { files: { 'todo.txt': `${task}\n` } });
  await world.do(run, { skill: 'nightly-housekeeping' }, '2027-01-04T10:00Z');
  const question = bot.accepted.find(({ buttons }) => buttons.length > 0);
  const [approve, deny] = question.buttons;
  t.match([approve, deny], [{ text: 'Approve' }, { text: 'Deny' }]);
  const stop = start();
  const pressed = async (...press) => {
    const made = bot.press(question, ...press);
    await until('the press is answered', () => made.toast !== undefined);
    await caughtUp();
    return made.toast;
  };
  t.match(await pressed(approve, 666), /"guest" may not use approve/);
  t.same([question.buttons.length, world.read('todo.txt')], [2, `${task}\n`]);
  await pressed(approve);
  t.same([question.buttons, world.read('todo.txt')], [[], `${task} due:2027-01-25\n`]);
  for (const button of [approve, deny]) t.equal(await pressed(button), 'That has been answered already.');
  t.match(
    bot.accepted.filter(({ answers }) => answers === question.message_id),
    { length: 1, 0: { text: /approved and written/ } },
  );

  await stop();
  world.configure(channel);
  world.write('todo.txt', 'Pay rent by 28 January\n');
  await world.do(run, { skill: 'nightly-housekeeping' }, '2027-01-05T10:00Z');
  t.match(
    bot.accepted.findLast(({ text }) => text.includes('Pay rent')).buttons,
    { length: 0 },
    'none while chat is off',
  );
});

t.test('/watch shows the plan, and only Confirm adds it', async (t) => {
  const github = await serveGitHub({ clock: () => START });
  t.teardown(github.close);
  github.repository('acme/app').open(7);
  const { start, ask, bot, replyTo } = await makeChat(t, { config: `github: { base_url: "${github.url}" }` });
  start();
  const answer = async (label) => {
    const text = await ask(`/watch ${urlOf(7)} —until 3d`);
    t.match(text, /Target · https.*Stops · .*\n\/watch https\S+ --until 2027-01-07T10:00:00Z --yes$/s);
    t.notMatch(text, /daybell/);
    const plan = bot.accepted.at(-1);
    bot.press(
      plan,
      plan.buttons.find((button) => button.text === label),
    );
    return replyTo(plan);
  };
  t.equal(await answer('Cancel'), 'Nothing was added.');
  t.match(await ask('/watch'), /No pull request is watched\. Add one with \/watch URL/);
  t.match(await answer('Confirm'), /Added\..*End date · Thu 7 Jan 10:00/s);
  t.match(await ask('/watch pause app-7'), /until \/watch resume app-7\.$/);
});
