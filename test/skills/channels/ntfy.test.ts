import t from 'tap';
import { open } from '../../../skills/deliver/channels/ntfy.ts';
import { standInFor } from '../../../state/config/hidden-urls.ts';
import { Secrets } from '../../../state/secrets.ts';
import { calendar, event } from '../../support/calendars.ts';
import { startNtfy } from '../../support/channel-servers.ts';
import { makeFolder } from '../../support/home.ts';
import { serveNtfy } from '../../support/ntfy.ts';
import { needs } from '../../support/radicale.ts';
import { makeWorld } from '../../support/world.ts';

async function setUp(t, { options = { topic: 'my-topic' }, secrets = '', server } = {}) {
  server ??= await serveNtfy(t);
  const home = makeFolder(t, { 'secrets.env': secrets });
  const channel = open({ ...options, base_url: server.url }, new Secrets(home.path));
  const deliver = async (whole) => {
    const parts = channel.split(whole);
    for (const [index, text] of parts.entries()) await channel.send({ text, index, count: parts.length }, {});
  };
  return { server, channel, deliver };
}

t.test('with the real server', needs('ntfy'), async (t) => {
  const server = await startNtfy(t);

  await t.test('a protected topic takes the right token, and both may be secrets', async (t) => {
    const withToken = (token) =>
      setUp(t, { server, options: {}, secrets: `DAYBELL_NTFY_TOPIC=private\nDAYBELL_NTFY_TOKEN=${token}` });
    const right = await withToken(server.token);
    const wrong = await withToken(`tk_${'x'.repeat(29)}`);
    const error = { fault: 'access', message: /secret set DAYBELL_NTFY_TOKEN/ };
    t.match(await right.channel.probe(), /^the server is up/);
    await t.rejects(wrong.channel.probe(), error);
    await t.rejects(wrong.deliver('Hello'), error);
    await t.rejects((await withToken('')).deliver('Hello'), error);
    await right.deliver('<b>Q1 & "Q2"');
    t.match(await server.messages('private'), {
      length: 1,
      0: { title: 'Daybell', message: '<b>Q1 & "Q2"' },
    });
  });

  await t.test(
    'numbered parts arrive whole, and fit a push message as the server encodes them',
    async (t) => {
      for (const [index, text] of [
        'a'.repeat(1501),
        '語'.repeat(501),
        '"'.repeat(751),
        '&'.repeat(251),
      ].entries()) {
        const topic = `open-${index}`;
        await (await setUp(t, { server, options: { topic } })).deliver(text);
        const messages = await server.messages(topic);
        t.equal(messages.map(({ message }) => message).join(''), text);
        t.same(
          messages.map(({ title }) => title),
          ['Daybell (1/2)', 'Daybell (2/2)'],
        );
        t.equal(messages[0].encodedSize, 1500);
      }
    },
  );

  await t.test(
    'reminders and near changes have high priority, and a long brief comes in order',
    async (t) => {
      const call = event('Call', 'DTSTART:20270104T081500Z');
      const talks = Array.from({ length: 24 }, (_, index) =>
        event(`${'会議 '.repeat(10)}${index}`, 'DTSTART;VALUE=DATE:20270104'),
      );
      const world = makeWorld(t, {
        config: `channels: { ntfy: { topic: open-day, base_url: "${server.url}" } }`,
        files: { 'calendars/a.ics': calendar(call, ...talks) },
      });
      await world.tick('2027-01-04T08:00Z');
      world.write('calendars/b.ics', calendar(event('Near', 'DTSTART:20270104T120000Z')));
      await world.tick('2027-01-04T08:01Z');
      world.write('calendars/c.ics', calendar(event('Far', 'DTSTART:20270105T120000Z')));
      await world.tick('2027-01-04T08:02Z');
      const messages = await server.messages('open-day');
      const words = (texts) => texts.join(' ').replaceAll('Today (continued)', '').split(/\s+/);
      t.same(words(messages.map(({ message }) => message)), words(await world.texts()));
      t.match(messages.map(({ title }) => title).join(), /1\/2.*2\/2/);
      t.match(
        messages.filter(({ priority }) => priority === 4).map(({ message }) => message),
        { length: 2, 0: /^Reminder: Call/, 1: /^Added: Near/ },
      );
    },
  );
});

t.test('nothing is published without a real topic', async (t) => {
  const hidden = { topic: standInFor('my-topic') };
  const cases = [
    [{ options: hidden }, { fault: 'passing', message: /config\.yaml, which is broken/ }],
    [{ options: {} }, { fault: 'access', message: /DAYBELL_NTFY_TOPIC is not set/ }],
    [
      { options: {}, secrets: 'DAYBELL_NTFY_TOPIC=a/b' },
      { fault: 'access', message: /^a topic is/ },
    ],
  ];
  for (const [given, error] of cases) {
    const { server, deliver } = await setUp(t, given);
    await t.rejects(deliver('Hello'), error);
    t.same(server.requests, []);
  }
});

t.test('each failure is classified, without the topic', async (t) => {
  const { server, deliver } = await setUp(t);
  for (const [fault, error] of [
    [{ retryAfter: 5 }, { fault: 'passing', retryAfter: 5000, message: /too many requests"$/ }],
    [503, { fault: 'passing' }],
    ['cut-after', { fault: 'passing' }],
    [
      { status: 200, body: { id: 'x' } },
      { fault: 'passing', message: /not ntfy’s/ },
    ],
    [403, { fault: 'access', message: /secret set DAYBELL_NTFY_TOKEN/ }],
    [
      { status: 400, body: { error: 'no my-topic' } },
      { fault: 'refused', message: /"no \[secret\]"/ },
    ],
  ]) {
    server.fail(fault);
    await t.rejects(deliver('Hello'), error);
  }
  t.equal(server.accepted.length, 1, 'only the one whose answer was cut');
});
