import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import t from 'tap';
import { calendar, event } from '../../support/calendars.ts';
import { KID, makeHousehold, OWNER, SAMPLE, TIERS } from '../../support/household.ts';
import { cliFor, DAYBELL, ROOT, startCommand, until } from '../../support/processes.ts';
import { garage, troubledCar } from '../../support/tessie.ts';

const argsFor = (home, session) => [
  DAYBELL,
  'mcp',
  '--session',
  session,
  '--home',
  home.path,
  '--now',
  '2027-01-12T14:00:00Z',
];

const CURRENT = '2026-07-28';

/** The client speaks the current protocol unless `mode` is 'legacy'. */
async function connect(t, home, session, mode = { pin: CURRENT }) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const heard = { errors: [], changes: 0 };
  client.onerror = (error) => heard.errors.push(error);
  client.setNotificationHandler('notifications/tools/list_changed', () => void heard.changes++);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: argsFor(home, session), stderr: 'ignore' }),
  );
  const version = client.getNegotiatedProtocolVersion();
  t.equal(version === CURRENT, mode !== 'legacy', `it speaks ${version}`);
  if (version === CURRENT) await client.listen({ toolsListChanged: true });
  t.teardown(() => client.close());
  return {
    heard,
    list: async () => (await client.listTools()).tools,
    call: (name, input) => client.callTool({ name, arguments: input }),
  };
}

t.test('an agent that is given the owner’s tier has the tools, but not the owner’s word', async (t) => {
  const home = await garage(t, troubledCar(), { events: [event('Dentist', 'DTSTART:20270112T160000Z')] });
  home.configure(`${home.section}github: { base_url: "${home.tessie.url}" }`);
  const { list, call, heard } = await connect(t, home, 'claude');
  t.same(await list(), [], 'with no document it is a guest');
  t.equal((await cliFor(home).run('tiers', 'set', 'mcp-claude', 'owner')).code, 0);

  const tools = await list();
  const manual = readFileSync(join(ROOT, 'docs', 'mcp.md'), 'utf8')
    .split('| Tool |')[1]
    .split('\n\n')[0];
  const documented = manual
    .match(/^\| [^|]*/gm)
    .join()
    .match(/\w+/g);
  t.same(tools.map(({ name }) => name).sort(), documented.sort());
  const fields = tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties));
  t.same(
    fields.filter(({ type, description }) => !type || !description),
    [],
    'every field has a type and a description',
  );
  t.match(
    tools.find(({ name }) => name === 'add_task'),
    {
      inputSchema: {
        required: ['text'],
        properties: { text: { maxLength: 5000 } },
        additionalProperties: false,
      },
      annotations: { readOnlyHint: false },
    },
  );
  t.same(Object.keys(tools.find(({ name }) => name === 'get_agenda').inputSchema.properties), [
    'day',
    'zone',
  ]);

  const data = async (name, input) => (await call(name, input)).structuredContent;
  t.match(await call('get_agenda'), {
    isError: false,
    content: [{ type: 'text', text: /10:00.*Dentist/ }],
    structuredContent: { items: [{ title: 'Dentist' }] },
  });
  t.match(await data('add_task', { text: 'Milk', due: 'today', priority: null }), { due: '2027-01-12' });
  t.match(await data('get_brief'), { due_today: [{ title: 'Milk' }], vehicles: [/^Blue: /] });
  t.match(await data('vehicle_summary'), { checked_vehicles: 1 });
  t.match(await data('get_status'), { zone: 'America/Chicago' });
  t.match(await data('add_reminder', { text: 'tomorrow 9am call the dentist' }), {
    due_at: '2027-01-13T15:00:00Z',
  });
  t.match(await data('add_watch', { target: 'https://github.com/octo/hello/pull/7' }), { added: false });
  t.same(await data('list_watches'), { items: [] });

  await call('propose_memory', { text: 'Prefers window seats' });
  const [fact] = (await data('list_memory')).items;
  t.match(fact, { status: 'proposed', source: 'agent:mcp-claude' });
  for (const name of ['confirm_memory', 'approve'])
    t.match(await call(name, { id: fact.id }), {
      isError: true,
      structuredContent: { error: 'unknown_tool' },
    });
  t.match(await data('get_agenda', { day: 'soon' }), { error: 'bad_request', message: /YYYY-MM-DD/ });
  t.match(await data('household_tiers', { days: 1 }), { refused: 2 });
  t.same(heard.errors, []);
});

for (const mode of [undefined, 'legacy'])
  t.test(
    `the list and the refusals follow the document as it is now, for a ${mode ?? 'current'} client`,
    async (t) => {
      const home = makeHousehold(t, SAMPLE, { files: { 'calendars/a.ics': calendar() } });
      const { list, call, heard } = await connect(t, home, KID, mode);
      t.match(await list(), { length: 1, 0: { name: 'get_agenda' } });
      t.match(await call('add_task', { text: 'Sweets' }), {
        isError: true,
        content: [{ text: /"kid" may not use add_task/ }],
        structuredContent: { error: 'denied_tier' },
      });
      t.equal(home.read('todo.txt'), '');

      home.write(TIERS, '{');
      const refusal = await call('get_agenda');
      t.match(refusal, { isError: true, content: [{ text: /`daybell tiers`/ }] });
      t.notMatch(JSON.stringify(refusal), home.path);
      t.same([await list(), heard.changes], [[], 1], 'the client is told that the list changed');
      t.match(await cliFor(home).run('tiers', '30'), { code: 2, stderr: /household-tiers.json, line 1/ });
      home.write(TIERS, SAMPLE);
      t.match(await call('get_agenda'), { isError: false });
      t.same(
        home.audit().map(({ decision }) => decision),
        ['denied_tier', 'tiers_unreadable', 'allowed'],
      );
    },
  );

t.test(
  'stdout carries only the protocol, and what was asked before the pipe closed is answered',
  async (t) => {
    const home = makeHousehold(t);
    const { child, ended } = startCommand([process.execPath, ...argsFor(home, OWNER)], {}, 'pipe');
    const params = { name: 'add_task', arguments: { text: 'Milk' } };
    child.stdin.end(
      `not json\n{"nor":"a request"}\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`,
    );
    const { code, stdout, stderr } = await ended;
    t.equal(code, 0);
    t.match(JSON.parse(stdout), { id: 1, result: { structuredContent: { title: 'Milk' } } });
    t.match(stderr, /passed over/);
    t.match(await cliFor(home).run('mcp', '--session', 'mcp-*'), {
      code: 2,
      stdout: /^$/,
      stderr: /is not an id/,
    });
  },
);

t.test(
  'a client of the first protocol version is served, and a message past the limit ends the server',
  async (t) => {
    const { child, output, ended } = startCommand(
      [process.execPath, ...argsFor(makeHousehold(t), OWNER)],
      {},
      'pipe',
    );
    const params = {
      protocolVersion: '2024-11-05',
      capabilities: {},
      clientInfo: { name: 'old', version: '1' },
    };
    child.stdin
      .on('error', () => {})
      .write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
    await until('it answers', () => output.stdout);
    t.match(JSON.parse(output.stdout).result, {
      protocolVersion: '2024-11-05',
      serverInfo: { name: 'daybell' },
    });
    child.stdin.write(Buffer.alloc(11 * 1024 * 1024, 'x'));
    t.match(await ended, { code: 1, stderr: /maximum size/ });
  },
);
