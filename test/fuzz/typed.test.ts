// What people type, and what services send: read rightly or refused clearly, and inert afterwards.
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { looksLikeCredential } from '../../rules/credentials.ts';
import { nextMatch, parseCron } from '../../rules/cron.ts';
import { parseUntil } from '../../rules/snooze.ts';
import { iso } from '../../rules/time.ts';
import { parseDate, parseMoment, parseTime } from '../../rules/typed-dates.ts';
import { formsOf } from '../../scripts/chat/forms.ts';
import { readCommand } from '../../scripts/chat/parse.ts';
import { toolsByName } from '../../scripts/gate/commands.ts';
import { offered } from '../../scripts/gate/tools.ts';
import { offsetsShown } from '../../skills/_kit/itinerary/tripit.ts';
import { ServiceError } from '../../skills/_kit/service-error.ts';
import { confsTechEntry, developersEventsEntry } from '../../skills/check-cfps/entries.ts';
import { readMail } from '../../skills/check-orders/read-mail.ts';
import { orders } from '../../skills/check-orders/state.ts';
import { readFeed } from '../../skills/check-watchlist/parse-feed.ts';
import { recognise } from '../../skills/check-watchlist/recognise.ts';
import { split, utf16Units } from '../../skills/deliver/channels/split.ts';
import { namedDate } from '../../skills/nightly-housekeeping/named-date.ts';
import { readReminder } from '../../skills/reminders/sentence.ts';
import { parseAddress, partsOf } from '../../skills/watch-prs/address.ts';
import { dateField, instantField } from '../../state/state-file.ts';
import { onConfsTech, onDevelopersEvents } from '../tools/stand-ins/cfp-feeds.ts';
import { holds, isInert, mutated, unlessRefused } from './mutate.ts';
import * as samples from './samples.ts';

const NOW = Date.parse('2027-01-04T15:00Z');
const zones = fc.constantFrom('UTC', 'America/Chicago', 'Asia/Kathmandu', 'Pacific/Kiritimati');
const textsIn = (value) => Object.values(value).filter((field) => typeof field === 'string');

holds('a date can be stored, and reads back as itself', 500, [mutated(...samples.DATES)], async (typed) => {
  const date = await unlessRefused(() => parseDate(typed));
  if (date) assert.equal(parseDate(dateField.parse(date)), date);
});

holds('so does a time of day', 250, [mutated('08:00', '8.30 p.m.', '12am', '17h45')], async (typed) => {
  const time = await unlessRefused(() => parseTime(typed));
  if (time) assert.equal(parseTime(/^([01]\d|2[0-3]):[0-5]\d$/.exec(time)[0]), time);
});

holds('so does a moment', 500, [mutated(...samples.MOMENTS), zones], async (typed, zone) => {
  const at = await unlessRefused(() => parseMoment(typed, zone, 'start', '2027-01-04'));
  if (at !== undefined) assert.equal(parseMoment(new Date(at).toISOString(), 'Asia/Tokyo'), at);
});

const untils = mutated('12h', '3 days', '9999-12-31', ...samples.MOMENTS);
holds('a snooze ends at a later instant that can be stored', 250, [untils, zones], async (typed, zone) => {
  const until = await unlessRefused(() => parseUntil(typed, NOW, zone));
  if (until) assert(Date.parse(instantField.parse(until)) > NOW);
});

const titles = [mutated(...samples.TITLES), mutated('2027-01-02')];
holds('a title names no date, or a real one to come', 500, titles, (title, created) => {
  const date = namedDate(title, { today: '2027-01-04', created });
  if (date) assert(dateField.parse(date) >= '2027-01-04');
});

const sentences = mutated(...samples.SENTENCES);
holds('a reminder has words and a time to come', 200, [sentences, zones], async (typed, zone) => {
  const reminder = await unlessRefused(() => readReminder(typed, NOW, zone));
  if (reminder) assert(Date.parse(instantField.parse(iso(reminder.at))) > NOW);
  if (reminder) assert(reminder.text && isInert(reminder.text));
});

holds('a cron expression matches again, either way', 250, [mutated(...samples.CRONS)], async (typed) => {
  const cron = await unlessRefused(() => parseCron(typed));
  if (!cron) return;
  const [last, next] = [nextMatch(cron, NOW + 1, -1), nextMatch(cron, NOW)];
  assert(last <= NOW && NOW < next);
  assert.equal(nextMatch(cron, last), next);
});

holds('a pull request stays on its site', 500, [mutated(...samples.ADDRESSES)], async (typed) => {
  const url = await unlessRefused(() => parseAddress(typed, 'https://api.github.com'));
  if (!url) return;
  const { repository, number } = partsOf(url);
  assert.equal(url, `https://github.com/${repository}/pull/${number}`);
  assert.equal(parseAddress(url, 'https://api.github.com'), url);
});

const FORMS = formsOf([...(await toolsByName()).values()].map(offered));

holds('a chat command fills only the inputs of its form', 150, [mutated(...samples.COMMANDS)], (typed) => {
  for (const { form, input, rest } of readCommand(FORMS, typed)) {
    assert(typed.endsWith(rest));
    for (const name of Object.keys(input))
      assert(`${form.usage} ${form.options.map((option) => option.name)}`.includes(name));
  }
});

const credentials = fc.constantFrom(
  `ghp_${'a1'.repeat(18)}`,
  'password: hunter2!',
  'https://me:pw@example.com',
);
const around = mutated(...samples.TITLES);
holds('a credential is seen amid any words', 250, [around, credentials, around], (...parts) =>
  assert(looksLikeCredential(parts.join(' '))),
);

const messages = [mutated(samples.LOG, '👨‍👩‍👧‍👦 é\u0301\n'.repeat(9)), fc.integer({ min: 2, max: 60 })];
holds('a split message fits, and loses only white space', 100, messages, (text, most) => {
  const parts = split(text, utf16Units(most));
  assert(parts.every((part) => part.length <= most && part.trim() && part.isWellFormed()));
  assert.equal(parts.join('').replace(/\s/g, ''), text.replace(/\s/g, ''));
});

holds('an itinerary’s clocks give offsets within a day', 150, [mutated(samples.TRIPIT)], (text) => {
  for (const offset of [...offsetsShown(text, NOW, 0), ...offsetsShown(text, NOW, -1)])
    assert(Math.abs(offset) <= 86_400_000);
});

holds('order mail gives inert orders that can be stored', 150, [mutated(...samples.MAILS)], async (mail) => {
  const options = { ignore_to: [], ignore_from: [], never_ship: [] };
  const found = await unlessRefused(() => readMail(Buffer.from(mail), options, 'Asia/Tokyo'), Error);
  orders.schema.parse({ ...orders.empty, orders: found ?? [] });
  assert((found ?? []).flatMap(textsIn).every(isInert));
});

holds(
  'a feed’s items have titles, and are news only once',
  150,
  [mutated(...samples.FEEDS)],
  async (text) => {
    const { items = [] } = (await unlessRefused(() => readFeed(text), ServiceError)) ?? {};
    assert(items.every(({ title, summary }) => title.length > 0 && typeof summary === 'string'));
    assert.deepEqual(recognise(items, recognise(items, [], 0).seen, 0).fresh, []);
  },
);

const conference = fc.record({
  name: mutated('JavaLand'),
  city: mutated('Denver, CO', 'Online'),
  country: mutated('USA'),
  starts: mutated('2027-05-01'),
  deadline: fc.constant('2027-02-01'),
});
holds('a call for papers is inert, with real dates', 150, [conference], (given) => {
  const entries = [
    confsTechEntry.safeParse(onConfsTech(given)).data,
    developersEventsEntry.safeParse(onDevelopersEvents(given)).data,
  ];
  for (const entry of entries.filter(Boolean))
    assert(textsIn(entry).every(isInert) && dateField.parse(entry.starts));
});
