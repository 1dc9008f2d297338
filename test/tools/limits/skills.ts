// Limits on what skills read from outside, and on the owner's own skills.
import { MIB } from '../../../state/read-file.ts';
import { onDevelopersEvents } from '../stand-ins/cfp-feeds.ts';
import { eml } from '../stand-ins/eml.ts';
import { stateFile } from './files.ts';
import { filled, type Limit, NOW, times } from './limit.ts';

const [RSS, END_RSS] = ['<rss version="2.0"><channel><title>Gazette</title>', '</channel></rss>'];
const post = (n: number, words = 1) =>
  `<item><guid>${n}</guid><title>Post</title><description>${'Words. '.repeat(words)}</description></item>`;

const feed = (name: string, most: number, refusal: RegExp, write: (size: number) => string): Limit => ({
  name: `feed, ${name}`,
  most,
  refusal,
  trial: (size, url) => ({
    files: { 'config.yaml': `check-watchlist: { base_url: "${url}" }` },
    served: { '/feed': write(size) },
    args: ['watchlist', 'add', `${url}/feed`],
    shows: 'Gazette',
  }),
});

function call(n: number, deadline = '2027-02-01'): string {
  const place = { city: 'Berlin', country: 'Germany' };
  return JSON.stringify(onDevelopersEvents({ name: `Summit ${n}`, ...place, starts: deadline, deadline }));
}
const closedCall = (n: number) => `,${call(n, '2020-01-01')}`;

const calls = (name: string, most: number, refusal: RegExp, write: (size: number) => string): Limit => ({
  name: `calls for papers, ${name}`,
  most,
  refusal,
  trial: (size, url) => ({
    files: { 'config.yaml': `check-cfps: { base_url: "${url}" }` },
    served: { '/all-cfps.json': write(size) },
    args: ['run', 'check-cfps', '--json'],
    shows: /"open":(1|2000),/,
  }),
});

const orderMail = (html: string) =>
  eml({ from: 'a@shop.example', subject: 'Order #A123 is confirmed', html, sentAt: Date.UTC(2026, 11) });

const mail = (name: string, most: number, refusal: RegExp, write: (size: number) => string[]): Limit => ({
  name: `mail, ${name}`,
  most,
  refusal,
  trial: (size) => ({
    files: {
      'config.yaml': 'check-orders: { folder: mail }',
      ...Object.fromEntries(write(size).map((message, n) => [`mail/${n}.eml`, message])),
    },
    args: ['run', 'check-orders', '--json'],
    shows: '"number":"A123"',
  }),
});

const skillFile = (name: string, body = '') => `import * as daybell from 'daybell';
export const manifest = daybell.defineSkill({ name: '${name}', schedule: { at: '07:00' }, writes: [daybell.addPending] });
export async function run({ send, record, state }) {
  const queue = (amount, text) => daybell.queueForBrief(state, Array.from({ length: amount }, (_, n) => ({ id: 'own:' + n, section: 'Own', text })));
  let data = {};
  ${body};
  return { summary: 'All done', data };
}`;

const own = (name: string, most: number, refusal: RegExp, body: string): Limit => ({
  name: `own skill, ${name}`,
  most,
  refusal,
  trial: (size) => ({
    files: { 'skills/own/skill.mjs': skillFile('own', body.replace('SIZE', String(size))) },
    args: ['run', 'own', '--json'],
    shows: '"wake_agent"',
  }),
});
const REPEATED = 'for (let n = 0; n < SIZE; n++)';

export const SKILL_LIMITS: Limit[] = [
  feed('bytes', 30 * MIB, /30 MiB/, (size) => filled(size, RSS, (n) => post(n, 500), END_RSS)),
  feed('items', 10_000, /more than 10000 items/, (size) => RSS + times(size, post).join('') + END_RSS),
  {
    name: 'watchlist, entries',
    most: 1000,
    refusal: /\b1,?000 /,
    trial: (size, url) => {
      const one = { title: 'Old', added_at: NOW, checked_at: NOW, keyword: null, validators: {}, seen: [] };
      const entries = times(size - 1, (n) => ({ ...one, id: `f${n}`, source: { url: `${url}/${n}` } }));
      const adding = feed('', 0, /./, () => RSS + post(0) + END_RSS).trial(size, url);
      return { ...adding, files: { ...adding.files, 'state/watchlist.json': stateFile({ entries }) } };
    },
  },
  calls('bytes', 32 * MIB, /32 MiB/, (size) =>
    filled(size, `[${call(0)}`, (n) => closedCall(n).padEnd(400), ']'),
  ),
  calls(
    'entries',
    100_000,
    /more than 100000/,
    (size) => `[${call(0)}${times(size - 1, closedCall).join('')}]`,
  ),
  calls('open and undecided', 2000, /\b2,?000 /, (size) => `[${times(size, (n) => call(n)).join()}]`),
  mail('depth of HTML', 2000, /"skipped":1/, (size) => {
    const nested = times(size - 1, (n) => `<b itemprop="p${n}">`).join('');
    return [orderMail(`<div itemscope>${nested}${'<i>Thank you</i> '.repeat(20_000)}`)];
  }),
  mail('files', 100_000, /more than 100000/, (size) => times(size, (n) => (n ? '' : orderMail('Thanks')))),
  {
    name: 'backup, bytes in a file',
    most: 64 * MIB,
    refusal: /64 MiB/,
    trial: (size) => ({
      files: { 'config.yaml': 'backup: on', 'memory/large.md': 'a'.repeat(size) },
      args: ['run', 'backup'],
      shows: /files?/,
    }),
  },
  {
    name: 'own skills',
    most: 100,
    refusal: /\b100 /,
    // Each is loaded once, in a process of its own, and only those past the limit are refused.
    seconds: 60,
    trial: (size) => ({
      files: Object.fromEntries(times(size, (n) => [`skills/s${n}/skill.mjs`, skillFile(`s${n}`)])),
      args: ['skill', 'list'],
      shows: 's99',
    }),
  },
  own('messages', 10, /at most 10 times/, `${REPEATED} await send({ key: 'k' + n, text: 'Hi' })`),
  own('characters in a message', 16_000, /16,?000/, `await send({ key: 'k', text: 'a'.repeat(SIZE) })`),
  own('events', 100, /at most 100 times/, `${REPEATED} record({ kind: 'check', detail: 'Seen' })`),
  own('bytes of data', MIB, /at most 1 MiB/, `data = { a: 'a'.repeat(SIZE - '{"a":""}'.length) }`),
  own('items for the brief', 50, /At most 50 items/, `await queue(SIZE, 'Hi')`),
  own('characters in an item', 1000, /1,?000/, `await queue(1, 'a'.repeat(SIZE))`),
];
