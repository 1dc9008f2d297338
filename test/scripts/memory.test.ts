import t from 'tap';
import { looksLikeCredential } from '../../rules/credentials.ts';
import { awaitingLines } from '../../skills/_kit/awaiting.ts';
import { remember } from '../../skills/_kit/memory.ts';
import { openState } from '../../state/contract.ts';
import { memory, offerFacts } from '../../state/files/memory.ts';
import { sessionState } from '../../state/files/session-state.ts';
import { Secrets } from '../../state/secrets.ts';
import { Store } from '../../state/store.ts';
import {
  addMemory,
  confirmMemory,
  correctMemory,
  forgetMemory,
  listMemory,
  note,
  proposeMemory,
} from '../support/commands.ts';
import { makeWorld } from '../support/world.ts';

const NOON = '2027-01-04T12:00:00Z';
const list = async (world, input = {}, at) => (await world.ask(listMemory, input, at)).json;
const confirmed = async (world) =>
  (await list(world)).flatMap(({ status, text }) => (status === 'confirmed' ? text : []));
const asSkill = (world) => ({
  state: openState(new Store(world.path), { actor: 'a-skill', reads: [], writes: [offerFacts] }),
  secrets: new Secrets(world.path),
  now: Date.parse(NOON),
});
const filesHolding = (world, word) =>
  Object.entries(world.snapshot()).flatMap(([name, text]) => (text.includes(word) ? name : []));

t.test('a fact is not taken for a known one that differs in letter case', async (t) => {
  const world = makeWorld(t);
  for (const text of ['wifi word is tiger', 'wifi word is Tiger']) await world.do(addMemory, { text });
  t.same(await confirmed(world), ['wifi word is tiger', 'wifi word is Tiger']);
});

t.test('only the owner’s word confirms a fact', async (t) => {
  const world = makeWorld(t);
  const skill = asSkill(world);
  t.same(await list(world), []);

  await world.do(addMemory, { text: 'I prefer\ntea', evidence: 'said so' }, NOON);
  await world.do(addMemory, { text: 'I prefer tea.' });
  await world.do((session, input) => proposeMemory(session, input, { id: 'mcp-a' }), { text: 'Likes jazz' });
  const seen = { key: 'w1', status: 'observed', text: 'A watch ended', evidence: ['https://example.com/1'] };
  t.same(
    [(await remember(skill, 'a-skill', seen)).added, (await remember(skill, 'a-skill', seen)).added],
    [1, 0],
  );
  const facts = await list(world);
  t.match(facts, {
    length: 3,
    0: {
      text: 'I prefer tea',
      status: 'confirmed',
      source: 'owner',
      evidence: ['said so'],
      confirmed_at: NOON,
    },
    1: { status: 'proposed', source: 'agent:mcp-a', lapses_at: '2027-01-18T12:00:00Z' },
    2: { status: 'observed', source: 'a-skill', evidence: seen.evidence },
  });
  t.same(await confirmed(world), ['I prefer tea']);
  t.same(await awaitingLines(new Store(world.path), skill), [
    '1 proposed fact to confirm or forget: daybell memory',
  ]);
  await world.do(confirmMemory, { id: facts[1].id.toUpperCase() });
  t.same(await confirmed(world), ['I prefer tea', 'Likes jazz']);
});

t.test('a skill’s right lets it neither confirm, pose as another, nor undo forgetting', async (t) => {
  const world = makeWorld(t);
  const skill = asSkill(world);
  await remember(skill, 'a-skill', ...['a', 'b'].map((key) => ({ key, status: 'proposed', text: key })));
  await world.do(addMemory, { text: 'Stated' }, NOON);
  const [own, gone, stated] = (await skill.state.read(memory)).facts;
  await world.do(forgetMemory, { id: gone.id });
  for (const change of [
    { facts: [{ ...own, status: 'confirmed' }, stated] },
    { facts: [{ ...own, status: 'observed' }, stated] },
    { facts: [own, { ...stated, text: 'Changed' }] },
    { facts: [own] },
    { facts: [own, stated, gone] },
    { facts: [own, stated, { ...own, id: 'new', source: 'owner' }] },
    { tombstones: [] },
  ])
    await t.rejects(
      skill.state.update(memory, (stored) => ({ ...stored, ...change })),
      /does not let a-skill/,
    );
});

t.test('permanent notes are proposed once, lapse in 14 days, and stay forgotten', async (t) => {
  const world = makeWorld(t, { files: { 'memory/daily/2026-11-01.md': '- 09:00 I prefer aisle seats\n' } });
  for (const text of [
    'Allergic to walnuts',
    'Bins go out early #permanent',
    'Parked on level two',
    'Remember, the password is hunter2',
  ])
    await world.do(note, { text }, NOON);
  await world.tick('2027-01-04T23:00Z');
  const [seats, walnuts, bins, ...rest] = await list(world);
  t.same(
    [seats.text, walnuts.text, bins.text, rest],
    ['I prefer aisle seats', 'Allergic to walnuts', 'Bins go out early', []],
  );
  t.match(walnuts, {
    status: 'proposed',
    source: 'nightly-housekeeping',
    evidence: ['your note of 2027-01-04 at 12:00'],
  });

  t.match(
    (await world.do(forgetMemory, { id: walnuts.id })).text(),
    /own notes.*memory\/daily\/2027-01-04\.md/,
  );
  await world.do(correctMemory, { id: seats.id, text: 'I prefer window seats' });
  for (const day of ['05', '06']) await world.tick(`2027-01-${day}T23:00Z`);
  t.equal((await list(world, {}, '2027-01-18T22:59Z')).length, 2);
  await world.tick('2027-01-18T23:00Z');
  t.same(
    (await list(world, { all: true })).map(({ status }) => status),
    ['lapsed', 'confirmed', 'forgotten'],
  );
  await t.rejects(world.do(confirmMemory, { id: bins.id }), /has lapsed.*memory add/);
  await world.do(proposeMemory, { text: bins.text });
  t.equal((await list(world)).length, 1, 'nor can an agent revive what lapsed');
  t.same(
    ['walnuts', 'aisle', 'hunter2']
      .flatMap((word) => filesHolding(world, word))
      .filter((name) => !name.startsWith('memory/')),
    [],
  );
});

t.test('forgetting and correcting leave no copy, even in a damaged file', async (t) => {
  const world = makeWorld(t);
  const add = async (text) => (await world.do(addMemory, { text, evidence: `heard: ${text}` }, NOON)).json.id;
  const [first, second] = [await add('Owns a zebra'), await add('Owns a llama')];
  const damage = async () => {
    world.write('state/memory.json', world.read('state/memory.json').slice(0, -20));
    await new Store(world.path).read(memory);
  };
  await damage();
  const unsent = {
    id: '1',
    sender: 'telegram-1',
    command: '/memory',
    at: NOON,
    to: { chat: 1, message: 1 },
    is_stranger: false,
    parts: ['Owns a zebra'],
    buttons: [],
    claim: null,
    retry_at: null,
  };
  await new Store(world.path).update(sessionState, (file) => ({ ...file, owed: [unsent] }));
  t.equal(filesHolding(world, 'zebra').length, 5);
  t.match((await world.do(forgetMemory, { id: first })).text(), /Emptied 1 damaged copy.*has no backup/s);
  t.same(filesHolding(world, 'zebra'), []);
  await damage();
  await world.do(correctMemory, { id: second, text: 'Owns a cat' });
  t.same(filesHolding(world, 'llama'), []);
  t.same(await confirmed(world), ['Owns a cat']);

  await world.do(forgetMemory, { id: first }, '2027-01-05T12:00Z');
  t.same(world.json('state/memory.json').tombstones, [{ id: first, forgotten_at: NOON }]);
  t.not(await add('Owns a zebra'), first, 'an id owes nothing to the text');
});

t.test('credentials are refused from every source, and never repeated', async (t) => {
  const world = makeWorld(t, { files: { 'secrets.env': 'DAYBELL_IMAP_PASSWORD=plumtart' } });
  const { id } = (await world.do(addMemory, { text: 'Harmless' }, NOON)).json;
  const text = 'Mail opens with plumtart';
  for (const [operation, input] of [
    [addMemory, { text }],
    [addMemory, { text: 'Mail', evidence: text }],
    [proposeMemory, { text }],
    [correctMemory, { id, text }],
    [forgetMemory, { id: 'plumtart' }],
  ])
    await t.rejects(world.do(operation, input), /^(?!.*plumtart).*(not stored|that id)/);
  t.same(await remember(asSkill(world), 'a-skill', { key: 'k', status: 'observed', text }), {
    added: 0,
    refused: 1,
  });
  t.same(filesHolding(world, 'plumtart'), ['secrets.env']);

  const filler = 'aB3xK9mQ2vL7pR5tW8yZ1cD4fG6hJ0nS2uE7';
  const credentials = [
    ...['ghp_', 'github_pat_', 'sk-ant-', 'xoxb-', 'AIza', '123456789:', 'Bearer ', ''].map(
      (start) => start + filler,
    ),
    `AKIA${'ABCD2345'.repeat(2)}`,
    `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----`,
    'My wifi password is correct horse',
    'The password for the bank is: tulip',
    'PASSWORD=tulip',
    'DB_PASSWORD=tulip',
    'router password hunter22',
    'pass\u200bword: tulip',
    'api key is 0123456789abcdef',
    'Card PIN is 4821',
    'My password - Tr0ub4dor3',
    'I changed my password to Tr0ub4dor3',
    'hunter2 is my bank password',
    'wifi pass: Tr0ub4dor3',
    'Gmail app password abcd efgh ijkl mnop',
    'Netflix login: bob@example.com / Sunshine123!',
    'Alarm code: 4821',
    'My 1password is hunter2abc',
    'postgres://me:tulip@db.example.com',
    'https://example.com/feed?access_token=abcdefgh',
  ];
  const harmless = [
    'My password is in the safe',
    'The wifi password is printed on the router',
    '1Password is my password manager',
    'Netflix login: bob@example.com',
    'Ski pass: collect at the desk',
    'Post code: 10115',
    'The garage number is 020 7946 0958',
    'Our door number is 221',
    'Gym pass: £45/month',
    'I moved my password to 1Password',
    'Work login is SSO, Office365 only',
    'Gmail needs an app password when used with mail apps',
    'Passwords are kept in the vault',
    'I use 1Password for work',
    'The secret is patience',
    'The spare key is under the mat',
    'Basic income interests me',
    'Fix token: refresh before expiry',
    'Passport is valid until 2031',
    'Renamed AbstractSingletonProxyFactoryBean2Adapter',
    `https://github.com/Some-Org/Repo2/commit/${'0a1b2c3d4e'.repeat(4)}`,
    'https://github.com/o/sk-learn-examples-for-all/actions/runs/12345678901/job/34567890123',
  ];
  t.same(
    credentials.filter((sample) => !looksLikeCredential(sample)),
    [],
  );
  t.same(harmless.filter(looksLikeCredential), []);
});

t.test('one source cannot flood it, and what did not fit is taken later', async (t) => {
  const world = makeWorld(t);
  const skill = asSkill(world);
  const offers = Array.from({ length: 250 }, (_, n) => ({
    key: `${n}`,
    status: 'proposed',
    text: `Fact ${n}`,
  }));
  t.equal((await remember(skill, 'a-skill', ...offers)).added, 200);
  t.equal((await remember({ ...skill, now: Date.parse('2027-02-01') }, 'a-skill', ...offers)).added, 50);
  await t.rejects(world.do(addMemory, { text: 'x'.repeat(1001) }), /1000 characters at most/);
  await t.rejects(world.do(addMemory, { text: ' \n' }), /cannot be empty/);
});
