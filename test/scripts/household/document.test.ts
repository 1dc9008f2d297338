import { existsSync, lstatSync, rmSync, statSync, symlinkSync } from 'node:fs';
import * as fc from 'fast-check';
import t from 'tap';
import { LARGEST_AUDIT } from '../../../state/household/audit.ts';
import { fieldsOf, parseJson, withField, withoutField } from '../../../state/household/json-text.ts';
import { parseTiers } from '../../../state/household/parse.ts';
import { forgetTier, run, setTier, summariseTiers } from '../../support/commands.ts';
import {
  AUDIT,
  KID,
  makeHousehold,
  OWNER,
  ownersChat,
  SAMPLE,
  STRANGER,
  TIERS,
} from '../../support/household.ts';

const NOW = '2027-01-12T14:00Z';
const ANNOTATED = `\ufeff// Ours\r
{\r
\t"version": 2,\r
\t"sessions": {\r
\t\t"_comment": "see https://example.com/ids",\r
\t\t"telegram-100001": "owner", /* me */\r
\t\t"mcp-*": "guest",\r
\t\t"telegram-200002": "kid" // Sam\r
\t},\r
\t"tiers": {"owner": ["*"], "kid": ["get_agenda",], "guest": []},\r
\t"hours": {"kid": {"allow": "8:00 – 21:00", "note": "school"}},\r
}\r
`;

t.test('a document means the same however it was saved', async (t) => {
  const home = makeHousehold(t);
  const meaning = async () => (await home.ask(summariseTiers, {}, NOW)).json;
  const clean = await meaning();
  t.match(clean.tiers[1], { name: 'kid', tools: ['get_agenda'], hours: ['08:00-21:00'], sessions: [KID] });
  for (const saved of [ANNOTATED, Buffer.from(`\ufeff${SAMPLE}`, 'utf16le'), SAMPLE.replaceAll('\n', '\r')]) {
    home.write(TIERS, saved);
    t.same(await meaning(), clean);
  }
  home.write(TIERS, ANNOTATED.replace('get_agenda', 'get_agneda'));
  t.match((await home.ask(summariseTiers, {})).warnings, [
    /no such tool.*get_agneda/,
    /passed over: "version"/,
  ]);
  home.write(TIERS, SAMPLE.replace('"default": "guest"', '"default": "owner"'));
  t.match((await home.ask(summariseTiers, {})).warnings, [/Anyone who finds the bot/]);
});

t.test('anything doubtful is an error that names the line and the remedy', async (t) => {
  for (const [from, to, error] of [
    [SAMPLE, ' \n', /line 1: It is empty/],
    [SAMPLE, '[]', /line 1: Expected an object/],
    [SAMPLE, '{}', /"tiers" is missing/],
    [SAMPLE, '['.repeat(100_000), /nested too deeply/],
    ['30}}', '30}', /line \d: This is not valid JSON/],
    ['"guest",\n', '"guest"\n', /line [23]: This is not valid JSON/],
    ['"default"', '“default”', /line 2: This is not valid JSON/],
    [': "kid"', ': "kids"', /line 1: There is no tier "kids". Did you mean kid\?/],
    ['"default": "guest"', '"default": "constructor"', /line 2: There is no tier "constructor"/],
    ['"mcp-*"', '"telegram-200002"', /line 1: "telegram-200002" is there twice/],
    ['"mcp-*"', '"mcp-*-x"', /"mcp-\*-x" is not an id/],
    ['"telegram-200002"', '"200002"', /"200002" is not an id. Write it like telegram-100001/],
    ['"telegram-200002"', '"Telegram-200002"', /is not an id/],
    ['["get_agenda"]', '"get_agenda"', /line 3: Expected a list/],
    ['["get_agenda"]', '["*", "!get_brief"]', /cannot take a tool away/],
    ['"hours"', '"Hour"', /line 4: Unknown key "Hour". Did you mean hours\?/],
    ['"hours"', '"denied"', /line 4: Unknown key "denied"/],
    ['{"kid": {', '{"teen": {', /line 4: There is no tier "teen"/],
    ['"allow"', '"days": "Mon", "allow"', /line 4: Unknown key "days"/],
    ['21:00', '25:00', /line 4: "25:00" is not a time of day/],
    ['21:00', '08:00', /always or never/],
    ['true', '"no"', /line 5: Write true or false/],
    ['30}', '0}', /line 5: Write a whole number/],
    ['30}', 'true}', /line 5: Write a whole number/],
  ])
    t.throws(() => parseTiers(TIERS, SAMPLE.replace(from, to)), error, to.slice(0, 30));
});

t.test(
  'an unreadable document refuses every call until it is fixed, and the heartbeat says so',
  async (t) => {
    const config = await ownersChat(t);
    const home = makeHousehold(t, SAMPLE.replace(': "kid"', ': "kids"'), { config });
    t.match(await home.call(OWNER, 'get_status'), {
      code: 'tiers_unreadable',
      text: /household-tiers.json, line 1/,
    });
    for (const who of [KID, STRANGER, { surface: 'chat', sender: OWNER, room: 'telegram--5' }])
      t.equal((await home.call(who, 'get_agenda')).text, 'Daybell cannot take requests at the moment.');
    t.same(await home.tools(OWNER), []);
    await t.rejects(home.do(setTier, { id: KID, tier: 'kid' }, NOW), /line 1/);

    home.configure('');
    await home.tick(NOW);
    t.equal((await home.texts('morning-brief')).length, 1, 'the schedule goes on');
    home.write(TIERS, SAMPLE);
    await home.tick('2027-01-12T14:15Z');
    t.match(await home.texts('heartbeat'), [
      /every chat and MCP call is refused.\n.*json, line 1/,
      /^Cleared/,
    ]);
    t.equal(await home.verdict(OWNER, 'get_status'), 'done');

    home.configure(`${config}household: { tiers_file: shared/tiers.json }`);
    t.match((await home.call(OWNER, 'get_status')).text, /shared\/tiers.json is missing.*tiers_file/);
    home.write('shared/tiers.json', SAMPLE.replace('get_agenda', 'get_status'));
    t.same(await home.tools(KID), ['get_status']);
    const unconfigured = makeHousehold(t, SAMPLE, { config: 'household: [' });
    t.equal(
      await unconfigured.verdict(KID, 'get_agenda'),
      'tiers_unreadable',
      'nor does a call run with no good config',
    );
  },
);

t.test('set and forget change one entry and leave the rest as it was', async (t) => {
  const home = makeHousehold(t, null, { files: { 'real.json': ANNOTATED } });
  symlinkSync('real.json', home.file(TIERS));
  await home.do(setTier, { id: 'mcp-*', tier: 'Kid' }, NOW);
  await home.do(setTier, { id: '__proto__', tier: 'kid' });
  t.equal(
    home.read('real.json'),
    ANNOTATED.replace('*": "guest"', '*": "kid"').replace(
      '"kid" // Sam',
      '"kid", // Sam\r\n\t\t"__proto__": "kid"',
    ),
  );
  await home.do(setTier, { id: 'mcp-*', tier: 'guest' });
  await home.do(forgetTier, { id: '__proto__' });
  t.equal(home.read('real.json'), ANNOTATED);
  t.ok(lstatSync(home.file(TIERS)).isSymbolicLink());
  await t.rejects(home.do(setTier, { id: KID, tier: 'kod' }), /no tier "kod". Did you mean kid/);
  await t.rejects(home.do(setTier, { id: '_comment', tier: 'kid' }), /not an id/);
  await t.rejects(home.do(forgetTier, { id: STRANGER }), /no entry "telegram-999"/);
  rmSync(home.file('real.json'));
  await t.rejects(home.ask(summariseTiers, {}), /link to real.json, which is missing/);
});

t.test('the first `tiers set` keeps the owner in, and several at once lose nothing', async (t) => {
  const config = await ownersChat(t);
  const home = makeHousehold(t, null, { config });
  await t.rejects(home.do(setTier, { id: KID, tier: 'kid' }), /start that file, run: daybell tiers set/);
  const ids = ['mcp-a', 'mcp-b', 'mcp-c', 'mcp-d'];
  await Promise.all(ids.map((id) => home.do(setTier, { id, tier: 'guest' }, NOW)));
  t.same(home.json(TIERS).sessions, {
    [OWNER]: 'owner',
    ...Object.fromEntries(ids.map((id) => [id, 'guest'])),
  });
  t.equal(statSync(home.file(TIERS)).mode & 0o777, 0o600);

  await home.do(forgetTier, { id: OWNER });
  t.match((await home.call(OWNER, 'get_status')).text, /"guest" may not.*If you are the owner/);
  t.match((await home.ask(summariseTiers, {})).warnings, [/tiers set telegram-100001 owner/]);
});

t.test('an edit changes one field and no comment, whatever the layout', async (t) => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* a, } */ ', ' // b, "c"\n');
  const field = fc.tuple(gap, gap, gap);
  const comments = (text) => text.match(/a, }|b, "c"/g) ?? [];
  const property = fc.property(
    fc.array(field, { maxLength: 3 }),
    gap,
    fc.boolean(),
    fc.nat(3),
    (fields, end, isOpen, n) => {
      const written = fields.map(([before, , after], index) => `${before}"k${index}": "v"${after}`);
      const text = `{${written.join(',')}${isOpen && fields.length > 0 ? ',' : ''}${end}}`;
      const root = parseJson(text);
      const { [`k${n}`]: _, ...others } = root.toJSON();
      const chosen = fieldsOf(root, '').get(`k${n}`);
      const edits = [[withField(text, root, `k${n}`, '"w"'), { ...others, [`k${n}`]: 'w' }]];
      if (chosen) edits.push([withoutField(text, chosen), others]);
      const sorted = (object) => JSON.stringify(Object.entries(object).sort());
      return edits.every(
        ([edited, expected]) =>
          sorted(parseJson(edited).toJSON()) === sorted(expected) &&
          comments(edited).length === comments(text).length,
      );
    },
  );
  await t.resolves(fc.assert(property, { seed: 7, numRuns: 400 }));
});

t.test('the audit holds decisions and no text, and `tiers` sums it up', async (t) => {
  const home = makeHousehold(t);
  home.setClock('2027-01-02T14:00Z');
  await home.call(STRANGER, 'get_brief');
  home.setClock(NOW);
  await home.call(OWNER, 'add_task', { text: 'Buy the ring' });
  await home.call(KID, 'my password is hunter2');
  for (const text of ['Sweets', 'More sweets']) await home.call(KID, 'add_task', { text });
  const at = '2027-01-12T14:00:00Z';
  t.strictSame(home.audit().slice(1, 4), [
    { at, decision: 'allowed', session: OWNER, tier: 'owner', tool: 'add_task' },
    { at, decision: 'unknown_tool', session: KID, tier: 'kid', tool: null },
    { at, decision: 'denied_tier', session: KID, tier: 'kid', tool: 'add_task' },
  ]);
  const week = await home.ask(summariseTiers, {}, NOW);
  t.match(
    week.text(),
    /7 days: 1 allowed, 3 refused.\n.*\ntelegram-200002 +kid +add_task +not in the tier +2 +Tue 12 Jan 14:00/,
  );
  t.equal((await home.ask(summariseTiers, { days: '30' })).json.refused, 4);
  await t.rejects(home.ask(summariseTiers, { days: 'week' }), /days: Give a whole number/);

  home.write(TIERS, SAMPLE.replace('true', 'false'));
  await home.call(KID, 'add_task');
  t.equal(home.audit().length, 5, 'switched off, it records nothing');
});

t.test('the audit is pruned to its retention, and a wrong clock loses none of it', async (t) => {
  const home = makeHousehold(t);
  const callOn = async (...days) => {
    for (const day of days) {
      home.setClock(`${day}T12:00Z`);
      await home.call(KID, 'get_brief');
    }
    return home.audit().map(({ at }) => at.slice(0, 10));
  };
  t.same(await callOn('2027-01-01', '2027-01-20', '2027-02-01'), ['2027-01-20', '2027-02-01']);
  t.same(await callOn('2031-01-01', '2031-01-02'), ['2031-01-01', '2031-01-02']);
  t.same((await callOn('2027-02-02')).sort().slice(0, 3), ['2027-01-20', '2027-02-01', '2027-02-02']);
  t.equal((await callOn('2020-01-01')).length, 6, 'a clock that is behind prunes nothing');

  for (const at of ['2031-06-01T12:00Z', '2031-06-09T12:00Z']) await home.do(run, { skill: 'heartbeat' }, at);
  t.same(home.audit(), [], 'the heartbeat prunes it when nobody calls');
  t.notOk(existsSync(home.file('state/household-audit-held.jsonl')), 'and a leap that lasts is believed');
});

t.test(
  'a full audit drops strangers’ lines first, and one that cannot be written stops no call',
  async (t) => {
    const home = makeHousehold(t);
    await home.call(KID, 'get_brief');
    const line = home.read(AUDIT);
    home.write(
      AUDIT,
      line + line.replace(KID, 'telegram-999999').repeat(LARGEST_AUDIT / line.length) + line.slice(0, 50),
    );
    await home.call(OWNER, 'get_status');
    t.ok(statSync(home.file(AUDIT)).size < LARGEST_AUDIT);
    t.ok(home.read(AUDIT).startsWith(line));
    t.equal(
      (await home.ask(summariseTiers, {}, NOW)).json.allowed,
      1,
      'a torn line does not swallow the next',
    );

    rmSync(home.file(AUDIT));
    home.write(`${AUDIT}/in-the-way`, '');
    t.equal(await home.verdict(OWNER, 'get_status'), 'done');
    t.match(home.reported, [/audit could not be written/]);
  },
);

t.test('a key of the audit that is passed over is named', async (t) => {
  t.same(parseTiers('x', '{"tiers": {}, "audit": {"retention": 3}}').ignored, ['audit.retention']);
});
