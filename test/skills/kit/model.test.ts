import t from 'tap';
import { openModel } from '../../../skills/watch-prs/model/index.ts';
import { serveModel } from '../../support/model.ts';
import { HOUR, MINUTE, makeWorld } from '../../support/world.ts';

const KEY = 'sk-test-0123456789';
const TOKEN = 'ghp_0123456789abcdef';
const URL = 'https://github.com/acme/rocket/pull/7';
const NOW = Date.parse('2027-01-04T20:00Z');
const CHANGE = {
  repository: 'acme/rocket',
  number: 7,
  title: 'Update vite.config.ts',
  before: 'pending',
  after: 'failing',
  checks: [{ name: 'test', state: 'failing', required: true }],
};

async function setUp(t, { provider, key = KEY, config, ...asker } = {}) {
  const site = await serveModel(t, { key: key && KEY });
  const secrets = `DAYBELL_GITHUB_TOKEN=${TOKEN}\n${key ? `DAYBELL_MODEL_KEY=${key}` : ''}`;
  const world = makeWorld(t, {
    config: config?.(site) ?? site.config(provider),
    files: { 'secrets.env': secrets },
  });
  const session = await world.ask((opened) => opened, {}, NOW);
  const open = (more) => openModel({ ...session, zone: 'Asia/Tokyo', dryRun: false, ...asker, ...more });
  return { site, world, open, model: open() };
}

t.test('it is off by default', async (t) => {
  t.equal((await setUp(t, { config: () => '' })).model, undefined);
});

for (const provider of ['openai', 'anthropic']) {
  t.test(`${provider}: only the listed fields leave, and a dry run shows exactly them`, async (t) => {
    const { site, open, model } = await setUp(t, { provider });
    const change = {
      ...CHANGE,
      title: `${'x'.repeat(247)} ${TOKEN}`,
      body: 'private',
      checks: [{ ...CHANGE.checks[0], log: 'private' }],
    };
    const rehearsed = await open({ dryRun: true }).summarise(change);
    t.same([rehearsed.answer, site.requests], [undefined, []]);

    site.say('The test check failed.');
    t.same(await model.summarise(change), { answer: 'The test check failed.', payload: rehearsed.payload });
    t.same(rehearsed.payload, { url: site.url + site.requests[0].url, body: site.asked[0] });
    t.same(site.fields(), [{ ...CHANGE, title: `${'x'.repeat(247)} [secret]`, checks_in_all: 1 }]);
    t.notMatch(JSON.stringify(rehearsed), KEY);

    site.say({ text: 'The test ch', stop: provider === 'openai' ? 'length' : 'max_tokens' });
    t.match(await model.summarise(CHANGE), { answer: undefined, reason: /cut off/ });
  });

  t.test(`${provider}: a local server needs no key, and its address may end in /v1`, async (t) => {
    const config = (site) => site.config(provider).replace(site.url, `${site.url}/v1/`);
    const { site, model } = await setUp(t, { key: null, config });
    t.equal((await model.summarise(CHANGE)).answer, 'A summary.');
    t.match(site.requests[0].headers, { authorization: undefined, 'x-api-key': undefined });
  });
}

t.test('a summary is one bounded paragraph, with no link of the model’s own', async (t) => {
  const { site, model } = await setUp(t);
  for (const [reply, answer] of [
    ['<think>Hmm.</think>\n## **Failed**\n\n`test`\u001b\u202e broke.', 'Failed test broke.'],
    [
      'See [this](https://evil.example/a) or evil.example, @evil, a@b.example or →/approve now',
      'See this […] or […] […] […] or […] now',
    ],
    [
      'Go to evil\u200b.example, 192.0.2.1 or <a href="//x.example">here</a>',
      'Go to […] […] or a […] here […]',
    ],
    ['It changes vite.config.ts, at v1.2.', 'It changes vite.config.ts, at v1.2.'],
    [`The key is ${KEY}`, 'The key is secret'],
    ['word '.repeat(5000), `${'word '.repeat(80).trim()}…`],
    [' \n', undefined],
    ['https://evil.example', undefined],
  ]) {
    site.say(reply);
    t.equal((await model.summarise(CHANGE)).answer, answer);
  }
  const passing = Array.from({ length: 500 }, (_, index) => ({ name: `job ${index}`, state: 'passing' }));
  await model.summarise({ ...CHANGE, checks: [...passing, ...CHANGE.checks] });
  t.match(site.fields().at(-1), { checks: { length: 30, 0: { name: 'test' } }, checks_in_all: 501 });
});

t.test('every failure is no answer, with a reason', async (t) => {
  const { site, open, model } = await setUp(t);
  for (const [fault, reason] of [
    [500, /answered 500/],
    [{ retryAfter: 9 }, /answered 429/],
    [401, /answered 401.*DAYBELL_MODEL_KEY/],
    [{ status: 307, headers: { location: `${site.url}/elsewhere` } }, /answered 307/],
    ['cut-before', /connection failed/],
    [{ status: 200, body: 'nonsense' }, /not in the provider’s format/],
    [{ status: 200, body: { choices: [] } }, /empty/],
    [{ status: 200, body: 'x'.repeat(2 ** 21) }, /larger than the limit/],
  ]) {
    site.fail(fault);
    t.match(await model.summarise(CHANGE), { answer: undefined, reason });
  }

  let now = NOW;
  const slow = open({ clock: () => now });
  await slow.summarise(CHANGE);
  now += 19_000;
  site.fail('hang');
  t.match((await slow.summarise(CHANGE)).reason, /no answer within/);
  now += 1000;
  const sent = site.requests.length;
  t.match((await slow.summarise(CHANGE)).reason, /20 seconds for this run are used up/);
  t.equal(site.requests.length, sent);
});

t.test('a scope can only be what the sentence allows', async (t) => {
  const { site, model } = await setUp(t);
  const sentence = `Watch ${URL}, until Friday`;
  const scopeOf = (reply) => {
    site.say(typeof reply === 'string' ? reply : JSON.stringify(reply));
    return model.scope(sentence);
  };
  const wanted = { url: URL, until: '2027-01-08', notify: ['failing'] };
  const fenced = `Here:\n\`\`\`json\n${JSON.stringify({ ...wanted, allowed: ['merge'] })}\n\`\`\``;
  t.strictSame((await scopeOf(fenced)).answer, wanted);
  t.same(site.fields(), [{ sentence, today: '2027-01-05', weekday: 'Tuesday' }]);
  for (const [reply, reason] of [
    [{ url: 'https://github.com/acme/vault/pull/1' }, /no URL that is in the sentence/],
    [{ url: URL.slice(0, -2) }, /no URL that is in the sentence/],
    [{ url: URL, until: '2027-01-04' }, /not in the coming year/],
    [{ url: URL, until: '2099-01-01' }, /not in the coming year/],
    [{ url: URL, until: '2027-02-30' }, /not a scope/],
    [{ url: URL, notify: ['merge it'] }, /not a scope/],
    ['I cannot help with that.', /not a scope/],
  ])
    t.match(await scopeOf(reply), { answer: undefined, reason });

  site.say('{"url": "acme/rocket#7", "until": null}');
  t.match(await model.scope('watch (acme/rocket#7).'), {
    answer: { url: 'acme/rocket#7', until: undefined },
  });

  const sent = site.requests.length;
  t.match((await model.scope('watch my pull request')).reason, /holds no URL/);
  t.match((await model.scope(`${URL} ${'x'.repeat(1000)}`)).reason, /limit of 1000/);
  t.match((await model.scope(`watch ${URL.replace('//', '//me:pass@')}`)).reason, /user name or password/);
  t.equal(site.requests.length, sent);
});

t.test('a heartbeat never calls it, even with trouble to report', async (t) => {
  const config = (site) => `${site.config()}heartbeat: { disk_warn_percent: 1, disk_critical_percent: 1 }`;
  const { site, world } = await setUp(t, { config });
  world.write('state/watchlist.json', 'damaged');
  await world.tickEvery(15 * MINUTE, NOW, NOW + HOUR);
  t.ok(world.runs('heartbeat').length >= 5);
  t.not((await world.texts('heartbeat')).length, 0);
  t.same(site.requests, []);
});
