import t from 'tap';
import * as email from '../../../skills/deliver/channels/email.ts';
import * as telegram from '../../../skills/deliver/channels/telegram.ts';
import * as webhook from '../../../skills/deliver/channels/webhook.ts';
import { Secrets } from '../../../state/secrets.ts';
import { makeFolder } from '../../support/home.ts';
import { serveWithFaults } from '../../support/ntfy.ts';
import { serveSmtp } from '../../support/smtp.ts';
import { serveTelegram } from '../../support/telegram.ts';

const events = Array.from({ length: 225 }, (_, index) => `09:30–09:45  <b>Q1 & "Q2" &amp; 会議 😀 ${index}`);
const text = ['Monday 4 January 2027', '', 'Today', ...events].join('\n');
const message = {
  id: 'morning-brief:2027-01-04',
  skill: 'morning-brief',
  created_at: '2027-01-04T08:00:00Z',
  text,
};

const secretsOf = (t, lines = '') => new Secrets(makeFolder(t, { 'secrets.env': lines }).path);

// ntfy and the desktop have their turns in their own files, against the real programs.
const CHANNELS = {
  async telegram(t) {
    const { url, token, chatId, texts } = await serveTelegram(t);
    const secrets = secretsOf(t, `DAYBELL_TELEGRAM_TOKEN=${token}`);
    return [telegram.open({ chat_id: chatId, base_url: url }, secrets), texts, 3];
  },
  async email(t) {
    const { host, port, texts } = await serveSmtp(t);
    return [email.open({ to: 'ada@example.com', host, port }, secretsOf(t)), texts, 1];
  },
  async webhook(t) {
    const texts = [];
    const { url } = await serveWithFaults(t, {
      handle(_, bytes) {
        texts.push(JSON.parse(bytes).text);
        return { status: 204 };
      },
    });
    return [webhook.open({ url }, secretsOf(t)), () => texts, 1];
  },
};

for (const [name, start] of Object.entries(CHANNELS))
  t.test(`a brief of 9,000 characters reaches ${name} whole, literally and in order`, async (t) => {
    const [channel, texts, count] = await start(t);
    for (const [index, part] of channel.split(text).entries())
      await channel.send({ message, text: part, index, count }, {});
    t.ok(text.length >= 9000);
    t.equal(texts().length, count);
    t.equal(texts().join('\n'), text);
  });
