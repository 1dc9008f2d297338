import t from 'tap';
import { open } from '../../../skills/deliver/channels/ntfy.ts';
import { standInFor } from '../../../state/config/hidden-urls.ts';
import { Secrets } from '../../../state/secrets.ts';
import { makeFolder } from '../../support/home.ts';
import { serveNtfy } from '../../support/ntfy.ts';

async function setUp(t, { options = { topic: 'my-topic' }, secrets = '', token } = {}) {
  const server = await serveNtfy(t, { token });
  const home = makeFolder(t, { 'secrets.env': secrets });
  const channel = open({ ...options, base_url: server.url }, new Secrets(home.path));
  const deliver = async (whole) => {
    const parts = channel.split(whole);
    for (const [index, text] of parts.entries()) await channel.send({ text, index, count: parts.length }, {});
  };
  return { server, channel, deliver };
}

t.test('the topic and the token may be secrets', async (t) => {
  const secrets = 'DAYBELL_NTFY_TOPIC=kept-apart\nDAYBELL_NTFY_TOKEN=tk_right';
  const { server, deliver } = await setUp(t, { options: {}, secrets, token: 'tk_right' });
  await deliver('<b>Q1 & "Q2"');
  t.same(server.accepted, [{ topic: 'kept-apart', title: 'Daybell', text: '<b>Q1 & "Q2"' }]);
});

t.test('numbered parts keep within both the message’s limit and the JSON body’s', async (t) => {
  for (const text of ['a'.repeat(4096), '語'.repeat(1366), '"'.repeat(4090), '\u0001'.repeat(2000)]) {
    const { server, deliver } = await setUp(t, { options: { topic: 't'.repeat(64) } });
    await deliver(text);
    t.equal(server.texts().join(''), text);
    t.same(
      server.accepted.map(({ title }) => title),
      ['Daybell (1/2)', 'Daybell (2/2)'],
    );
  }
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

t.test('a probe publishes nothing, and notices a wrong token', async (t) => {
  const { server, channel } = await setUp(t);
  t.match(await channel.probe(), /^the server is up/);
  t.same(server.accepted, []);
  const wrong = await setUp(t, { secrets: 'DAYBELL_NTFY_TOKEN=tk_wrong', token: 'tk_right' });
  await t.rejects(wrong.channel.probe(), { fault: 'access' });
});
