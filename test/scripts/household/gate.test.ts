import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import t from 'tap';
import { commandsFor } from '../../../scripts/cli/commands.ts';
import { toolsByName } from '../../../scripts/gate/commands.ts';
import { MOST_FROM_ONE, MOST_FROM_STRANGERS } from '../../../scripts/gate/flood.ts';
import { briefPending } from '../../../state/files/brief-pending.ts';
import { Store } from '../../../state/store.ts';
import { answerWith, calendar, event, serve } from '../../support/calendars.ts';
import { brief, run } from '../../support/commands.ts';
import { makeFolder } from '../../support/home.ts';
import {
  AUDIT,
  GROUP,
  KID,
  makeHousehold,
  OWNER,
  ownersChat,
  SAMPLE,
  STRANGER,
  TIERS,
  withGate,
} from '../../support/household.ts';
import { ROOT } from '../../support/processes.ts';
import { garage, NOW, troubledCar } from '../../support/tessie.ts';

const agent = (sender) => ({ surface: 'mcp', sender });
const inGroup = (sender) => ({ surface: 'chat', sender, room: GROUP });
const sourcesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(folder, name));

const TOOLS = [...(await toolsByName()).values()];

t.test('every command is either a tool behind the gate, or out of reach of chat and MCP', async (t) => {
  // What the bundler finds is what can run: it follows import() too, and drops imports of types.
  const doors = [...sourcesIn('scripts/chat'), ...sourcesIn('scripts/mcp')];
  const { inputs } = buildSync({
    ...{ absWorkingDir: ROOT, entryPoints: doors, outdir: 'unused', write: false, metafile: true },
    ...{
      bundle: true,
      platform: 'node',
      format: 'esm',
      splitting: true,
      packages: 'external',
      logLevel: 'error',
    },
  }).metafile;
  const reached = new Set(doors);
  for (const file of reached)
    if (file !== 'scripts/gate/gate.ts')
      for (const { path } of inputs[file]?.imports ?? []) reached.add(path);
  t.ok(reached.has('scripts/gate/gate.ts') && reached.has('state/create-home.ts'), 'imports were followed');
  t.same(
    ['commands/catalogue', 'commands/context', 'gate/commands', 'gate/perform'].filter((name) =>
      reached.has(`scripts/${name}.ts`),
    ),
    [],
    'with the gate taken out, there is no way to run a command',
  );

  const home = makeHousehold(t);
  const before = home.snapshot();
  const commands = await commandsFor();
  const local = commands.filter(({ tool }) => !tool);
  t.ok(local.length > 30, 'the commands were found');
  const verdicts = new Set();
  for (const { usage } of local)
    for (const who of [OWNER, agent(OWNER)])
      verdicts.add(await home.verdict(who, usage.match(/^\w+( [\w-]+)?/)[0].replace(' ', '_')));
  t.same([...verdicts], ['unknown_tool'], 'not even the owner can call the rest');
  const staysLocal =
    /^(secret|service|connect|tick|run|pet|doctor|outbox|inbox|activity|skill|init|restore)\b/;
  t.same(
    commands.filter(({ usage, tool }) => tool && staysLocal.test(usage)),
    [],
  );

  const runs = TOOLS.map(({ command }) => t.capture(command, 'run', command.run));
  const unnamed = [];
  for (const { name, isChatOnly } of TOOLS) {
    for (const who of isChatOnly ? [STRANGER] : [STRANGER, agent('mcp-x')]) {
      const { code, text } = await home.call(who, name);
      if (code !== 'denied_tier' || !text.includes(`"guest" may not use ${name}.`)) unnamed.push(name);
    }
  }
  t.same(unnamed, [], 'a guest is refused each tool, by its name and the tier’s');
  t.same(
    runs.flatMap((calls) => calls()),
    [],
    'before its command runs',
  );
  t.same({ ...home.snapshot(), [AUDIT]: '' }, { ...before, [AUDIT]: '' });
});

t.test('an id picks its tier: exact, then the longest prefix, then the default', async (t) => {
  const sessions =
    '{"*": "a", "telegram-*": "b", "telegram-12*": "c", "telegram-123": "__proto__", "mcp-x": "c", "tv-*": "b", "constructor": "c"}';
  const home = makeHousehold(
    t,
    `{"sessions": ${sessions}, "tiers": {"a": [], "b": [], "c": [], "__proto__": []}}`,
  );
  const tierOf = async (who) => /"(.*?)"/.exec((await home.call(who, 'get_agenda')).text)[1];
  for (const [who, tier] of [
    ['telegram-123', '__proto__'],
    ['telegram-1234', 'c'],
    ['telegram-9', 'b'],
    [agent('mcp-x'), 'c'],
    [agent('x'), 'c'],
    [agent('tv-den'), 'b'],
    [agent('constructor'), 'c'],
    [agent('toString'), 'a'],
  ])
    t.equal(await tierOf(who), tier, who.sender ?? who);
  home.write(TIERS, '{"tiers": {}}');
  t.equal(await tierOf('telegram-123'), 'guest', 'the document is read for each call');
});

t.test('hours are in the home zone, and may cross midnight', async (t) => {
  const config = 'travel: { stays: [{ zone: Asia/Tokyo, from: 2027-01-01, to: 2027-02-01 }] }';
  const home = makeHousehold(t, SAMPLE, { zone: 'America/Chicago', config });
  const openAt = async (...times) => {
    const open = [];
    for (const time of times) {
      home.setClock(`2027-01-12T${time}-06:00`);
      if ((await home.tools(KID)).length > 0) open.push(time);
    }
    return open;
  };
  t.same(await openAt('07:59', '08:00', '20:59', '21:00'), ['08:00', '20:59']);
  t.match(await home.call(KID, 'get_agenda'), {
    code: 'denied_hours',
    text: /"kid".*get_agenda.*08:00–21:00/,
  });
  home.write(TIERS, SAMPLE.replace('08:00-21:00', '22:00-02:00'));
  t.same(await openAt('21:59', '22:00', '00:00', '01:59', '02:00'), ['22:00', '00:00', '01:59']);
  home.write(TIERS, SAMPLE.replace('"08:00-21:00"', '["7am - 8am", "18:00-24:00"]'));
  t.same(await openAt('00:00', '07:30', '12:00', '23:59'), ['07:30', '23:59']);
});

t.test('with no document the owner’s private chat has every tool, and nobody else has any', async (t) => {
  const config = await ownersChat(t);
  const home = makeHousehold(t, null, { config });
  t.same(
    await home.tools(OWNER),
    TOOLS.map(({ name }) => name),
  );
  for (const who of [KID, agent('owner'), agent('mcp-claude')]) t.same(await home.tools(who), []);
  home.configure(config.replace('100001', '-500'));
  for (const who of [inGroup(KID), agent(GROUP)]) t.same(await home.tools(who), [], 'a group is no owner');
});

t.test('some tools are the owner’s alone, and an agent never has them', async (t) => {
  const home = makeHousehold(t);
  home.allow('*');
  const owners = ['approve', 'deny', 'confirm_memory', 'add_memory', 'locate', 'set_tier', 'forget_tier'];
  const named = ['vehicle_summary', 'household_tiers'];
  const among = async (who) => (await home.tools(who)).filter((name) => [...owners, ...named].includes(name));
  t.same(await among(KID), []);
  home.allow(...owners, ...named);
  t.same(await among(KID), named);
  t.equal(await home.verdict(KID, 'approve', { id: 'x' }), 'denied_owner_only');
  t.same(await among(agent(OWNER)), named);
  t.equal(await home.verdict(agent(OWNER), 'confirm_memory', { id: 'x' }), 'unknown_tool');
});

t.test('in a group both sender and room count, and nothing private is answered', async (t) => {
  const home = makeHousehold(t, {
    sessions: { [OWNER]: 'owner', [GROUP]: 'family' },
    tiers: { owner: ['*'], family: ['add_task', 'list_tasks'] },
  });
  t.equal(await home.verdict(inGroup(STRANGER), 'add_task', { text: 'Sweets' }), 'denied_tier');
  t.equal(await home.verdict(inGroup(OWNER), 'add_note', { text: 'Hello' }), 'denied_room');
  t.equal(await home.verdict(inGroup(OWNER), 'list_tasks'), 'denied_private');
  t.equal(await home.verdict(agent(GROUP), 'list_tasks'), 'denied_private', 'nor to an agent that serves it');
  t.equal(await home.verdict(inGroup(OWNER), 'add_task', { text: 'Milk' }), 'done');
  t.same(await home.tools(inGroup(OWNER)), ['add_task']);
  t.equal(home.read('todo.txt'), 'Milk\n');
});

t.test('a brief and a status hold only what the caller’s other tools would show', async (t) => {
  const outside = makeFolder(t, { 'list.txt': 'Pay the lawyer due:2027-01-12\nOdd job due:someday\n' });
  const events = [event('Therapy', 'DTSTART:20270112T160000Z')];
  const config = `tasks: [{ file: todo.txt }, { file: ${outside.file('list.txt')} }]`;
  const home = withGate(await garage(t, troubledCar(), { events, config }));
  home.write('calendars/divorce.ics', 'not a calendar');
  const items = [
    { id: 'check-orders:1:late', section: 'Orders', text: 'The ring is late' },
    { id: 'check-travel-bookings:1:gap', section: 'Travel bookings', text: 'No bed in Paris' },
    { id: 'check-watchlist:1:out', section: 'Watchlist', text: 'Severance is out' },
    { id: 'agenda:1:of-a-skill-so-named', section: 'Diary', text: 'Weigh-in' },
  ];
  await new Store(home.path).update(briefPending, (pending) => ({ ...pending, items }));
  const secrets = [
    'Therapy',
    'lawyer',
    'Blue',
    'ring is',
    'Paris',
    'Severance',
    'Weigh-in',
    'divorce',
    home.path,
    outside.path,
  ];
  const seen = async (who, tool) => {
    const answer = await home.call(who, tool);
    t.equal(answer.outcome, 'done');
    return secrets.filter((secret) => JSON.stringify(answer).includes(secret));
  };

  home.allow('get_brief', 'get_status');
  t.same(await seen(KID, 'get_brief'), []);
  t.same(home.tessie.requests, [], 'the vehicles are not even read');
  t.match(await home.call(KID, 'get_brief'), {
    text: /Events are not shown/,
    json: { withheld: ['get_agenda'] },
  });
  t.same(await seen(KID, 'get_status'), []);
  for (const [tool, secret] of [
    ['get_agenda', 'Therapy'],
    ['list_tasks', 'lawyer'],
    ['vehicle_summary', 'Blue'],
    ['list_orders', 'ring is'],
    ['list_trips', 'Paris'],
    ['list_watchlist', 'Severance'],
  ]) {
    home.allow('get_brief', tool);
    t.same(await seen(KID, 'get_brief'), [secret], tool);
  }
  home.allow('get_agenda', 'list_tasks');
  t.same(await seen(KID, 'get_agenda'), ['Therapy']);
  t.match((await home.call(KID, 'get_agenda')).text, /may be incomplete/);
  t.same(await seen(KID, 'list_tasks'), ['lawyer']);

  const before = home.snapshot('state');
  t.same((await seen(OWNER, 'get_brief')).slice(0, 8), secrets.slice(0, 8));
  const tomorrow = (await home.do(brief, { day: 'tomorrow' }, NOW)).json;
  t.match(tomorrow, { date: '2027-01-13', overdue: [{ title: 'Pay the lawyer' }] });
  t.same([tomorrow.events, tomorrow.vehicles], [[], []]);
  t.same(home.snapshot('state'), before, 'a preview changes nothing');
});

t.test('a tool that changes things names none that its caller may not list', async (t) => {
  const files = { 'todo.txt': 'Call the clinic\nCall the lawyer\n' };
  const home = makeHousehold(t, SAMPLE, { files });
  home.allow('complete_task');
  t.match(await home.call(KID, 'complete_task', { task: 'call' }), {
    outcome: 'failed',
    text: /^(?!.*clinic)/s,
  });
  t.same((await home.call(KID, 'complete_task', { task: '1' })).text, 'Done.');
  home.allow('complete_task', 'list_tasks');
  t.equal((await home.call(KID, 'complete_task', { task: 'call' })).text, 'Done: Call the lawyer');

  home.allow('add_task');
  home.configure(`tasks: [{ file: "${home.file('calendars of mine')}" }]`);
  home.write('calendars of mine/x', '');
  const { outcome, text } = await home.call(KID, 'add_task', { text: 'Milk' });
  t.same([outcome, text.includes(home.path)], ['failed', false]);
});

t.test('inputs that are meant for the command line are refused', async (t) => {
  const site = await serve(t, answerWith(200, calendar()));
  const home = makeHousehold(t);
  home.allow('*');
  for (const [who, tool, input, refusal] of [
    [OWNER, 'get_agenda', { files: [site.url] }, /no input "files". It takes: day, zone/],
    [OWNER, 'add_to_watchlist', { secret: 'DAYBELL_GITHUB_TOKEN' }, /no input "secret"/],
    [KID, 'add_to_watchlist', { title: `${site.url}/feed` }, /Only the owner can add a feed/],
    [KID, 'propose_memory', { text: 'Bedtime is at ten', by: 'owner' }, /no input "by"/],
    [KID, 'add_note', { text: 'x'.repeat(20_000) }, /longer than the limit/],
    [KID, 'add_task', { text: 5 }, /text: Give a string/],
  ])
    t.match(await home.call(who, tool, input), { outcome: 'failed', text: refusal });
  t.same(site.requests, []);
});

t.test('the owner sets tiers from chat, but never their own', async (t) => {
  const home = makeHousehold(t);
  for (const id of [OWNER, 'telegram-1*', '*']) {
    t.match((await home.call(OWNER, 'set_tier', { id, tier: 'kid' })).text, /your own id/);
    t.match((await home.call(OWNER, 'forget_tier', { id })).text, /your own id/);
  }
  t.equal(home.read(TIERS), SAMPLE);
  await home.call(OWNER, 'set_tier', { id: STRANGER, tier: 'kid' });
  t.same(await home.tools(STRANGER), ['get_agenda']);
  await home.call(OWNER, 'forget_tier', { id: STRANGER });
  t.same(await home.tools(STRANGER), []);
  t.same(
    home.activity('owner').map(({ events }) => events[0].detail),
    ['set_tier (chat)', 'forget_tier (chat)'],
  );
});

t.test('a flood is bounded, from one stranger or from many, and the household is still served', async (t) => {
  const home = makeHousehold(t, SAMPLE.replace('"guest": []', '"guest": ["get_status"]'));
  const answered = async (senders, tool) => {
    let count = 0;
    for (const sender of senders) if (!(await home.call(sender, tool)).isSilent) count++;
    return count;
  };
  t.equal(await answered(Array(40).fill(STRANGER), 'get_agenda'), MOST_FROM_ONE);
  t.equal(
    await home.verdict(STRANGER, 'get_status'),
    'rate_limited',
    'what the default tier allows counts too',
  );
  const crowd = Array.from({ length: 130 }, (_, n) => `telegram-7${n}`);
  t.equal(await answered(crowd, 'get_agenda'), MOST_FROM_STRANGERS - MOST_FROM_ONE);
  t.equal(await home.gate.mayAnswer({ surface: 'chat', sender: 'telegram-8' }), false);
  t.same(home.audit().filter(({ decision }) => decision === 'rate_limited').length, 2);
  t.equal(home.audit().length, MOST_FROM_STRANGERS + 2);

  t.equal(await home.verdict(KID, 'get_agenda'), 'done');
  t.match(await home.call(KID, 'get_brief'), { code: 'denied_tier', isSilent: false });
  home.setClock('2027-01-12T14:10Z');
  t.equal(await home.verdict(STRANGER, 'get_status'), 'done');
  for (let asked = 0; asked <= MOST_FROM_ONE; asked++)
    await home.gate.mayAnswer({ surface: 'chat', sender: STRANGER });
  t.match(home.audit().slice(-2), [{ decision: 'allowed' }, { decision: 'rate_limited', tool: null }]);
});

t.test('status shows what waits for the owner, who can answer it in chat', async (t) => {
  const github = await serve(t, answerWith(404, '{"message":"Not Found"}'));
  const files = { 'todo.txt': 'Renew passport by 15 March 2027\n' };
  const home = makeHousehold(t, SAMPLE, { files, config: `github: { base_url: "${github.url}" }` });
  await home.do(run, { skill: 'nightly-housekeeping' }, NOW);
  home.allow('get_status', 'add_watch');
  const plan = await home.call(KID, 'add_watch', { target: 'octo/secret#7' });
  t.match(plan.text, /^Nothing is added until you confirm/);
  t.equal((await home.call(KID, 'add_watch', plan.json.confirm.input)).text, 'Done.');

  const { text, json } = await home.call(OWNER, 'get_status');
  t.match(text, /\nApprovals: 1 waiting. .*\nBlocked watches: secret-7 \(/);
  t.notMatch(JSON.stringify(await home.call(KID, 'get_status')), /secret|pprovals/);
  home.setClock('2027-01-16T14:00Z');
  t.match((await home.call(OWNER, 'get_status')).text, /\nApprovals: 1 expired/);
  const [id] = json.approvals.waiting;
  for (const tool of ['ask_again', 'approve']) await home.call(OWNER, tool, { id });
  t.match(home.read('todo.txt'), /due:2027-03-15/);
  t.notMatch((await home.call(OWNER, 'get_status')).text, /Approvals/);
});
