// What fuzzing, odd files and long inputs have found, each with its right value. A long input here
// would take minutes if time grew with its square.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { looksLikeCredential } from '../../rules/credentials.ts';
import { parseUntil } from '../../rules/snooze.ts';
import { parseDate } from '../../rules/typed-dates.ts';
import { schemaFor } from '../../scripts/runner/session.ts';
import { daysFrom } from '../../skills/_kit/calendar/event.ts';
import { readIcs } from '../../skills/_kit/calendar/ics.ts';
import { scan } from '../../skills/_kit/calendar/scan.ts';
import { textOfHtml } from '../../skills/_kit/html.ts';
import { codeFenceTracker } from '../../skills/_kit/markdown.ts';
import { configCopy } from '../../skills/backup/config-copy.ts';
import { readHtml } from '../../skills/check-orders/html.ts';
import { parseLog, withEntry } from '../../skills/nightly-housekeeping/log.ts';
import { editConfig } from '../../state/config/edit.ts';
import { revealInText } from '../../state/config/hidden-urls.ts';
import { parseConfig } from '../../state/config/parse.ts';
import { changeEntry } from '../../state/household/edit.ts';
import { parseTiers } from '../../state/household/parse.ts';
import { Secrets } from '../../state/secrets.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { calendar, event } from '../support/calendars.ts';
import { makeFolder } from '../support/home.ts';

const latin1 = (home, name) => readFileSync(home.file(name), 'latin1');
const long = (piece) => piece.repeat(1_000_000 / piece.length);
const settingsOf = (text) => parseConfig('config.yaml', text, schemaFor()).settings;

t.test('the first and last years', async (t) => {
  t.throws(() => parseDate('0027-01-15'), /is not a date/);
  t.equal(parseUntil('9999-12-31', 0, 'America/Chicago'), '9999-12-31T00:00:00Z');
});

t.test('secrets as they are typed', async (t) => {
  const home = makeFolder(t);
  const secrets = new Secrets(home.path, ['https://example.com/\ud800']);
  for (const [typed, value] of [
    ['"abc" # the "main" one, or "other"', 'abc'],
    ['“abc”', 'abc'],
    [' # not set yet', ''],
    ['#abc', '#abc'],
    [`a${long(' ')}b`, `a${long(' ')}b`],
  ]) {
    home.write('secrets.env', `DAYBELL_A=${typed}\n`);
    t.ok(secrets.inFile().get('DAYBELL_A') === value, typed.slice(0, 20));
  }

  home.write('secrets.env', '# Mine\r\n\r\nDAYBELL_A=old\r\nDAYBELL_B=kept');
  await saveSecret(home.path, 'DAYBELL_A', "it' #1\u2028");
  t.equal(home.read('secrets.env'), `# Mine\r\n\r\nDAYBELL_B=kept\r\nDAYBELL_A="it' #1\u2028"\r\n`);
  t.equal(secrets.redact("got it' #1\u2028"), 'got [secret]');

  home.write('secrets.env', Buffer.from('DAYBELL_B=pä', 'latin1'));
  await saveSecret(home.path, 'DAYBELL_A', 'new');
  t.equal(latin1(home, 'secrets.env'), "DAYBELL_B=pä\nDAYBELL_A='new'\n");
});

t.test('a configuration is edited as it is read', async (t) => {
  const home = makeFolder(t, { 'config.yaml': 'schedule:\r\u00a0\u00a0morning-brief: “07:30”\r' });
  await editConfig(home.path, schemaFor(), (draft) => draft.set(['home_zone'], 'UTC'));
  t.equal(home.read('config.yaml'), 'schedule:\r  morning-brief: "07:30"\rhome_zone: UTC\r');

  home.write('config.yaml', Buffer.from('# Zoë\n', 'latin1'));
  await editConfig(home.path, schemaFor(), (draft) => draft.set(['home_zone'], 'UTC'));
  t.match(latin1(home, 'config.yaml'), /^# Zoë\n+home_zone: UTC\n$/);
});

t.test('a configuration of any shape gets an answer', async (t) => {
  const lines = (amount, line) => Array.from({ length: amount }, (_, n) => line(n)).join('\n');
  t.throws(() => settingsOf(`\nemails: ${long('[')}`), /line 2: This is nested too deeply/);
  t.throws(() => settingsOf(lines(101, (n) => `- [&a${n} x, *a${n}]`)), /line 101: At most 100 aliases/);
  t.throws(() => settingsOf(lines(5000, (n) => `k${n}: 1`)), /line 10: Unknown key[^\n]*$/);
  t.throws(() => settingsOf(`quiet_hours: 1${long(' ')}2`), /not a span of hours/);
  t.ok(settingsOf(`github: { base_url: "http://127.0.0.1${long('/')}a/" }`).github.base_url.endsWith('/a'));
});

t.test('a bare scheme does not spoil the other URLs of a copy', async (t) => {
  const text = 'calendars: [{ name: "webcal://", url: "https://example.com/a.ics" }]';
  t.equal(revealInText(configCopy(text, settingsOf(text), new Secrets(makeFolder(t).path)), text), text);
});

t.test('a secret comes back where no space follows its comma', async (t) => {
  const text = `calendars: [{url: https://example.com/a.ics,name: Work}]
channels: {ntfy: {topic: mine,base_url: "http://127.0.0.1:9"}}`;
  t.equal(revealInText(configCopy(text, settingsOf(text), new Secrets(makeFolder(t).path)), text), text);
});

t.test('the tiers, too deep or not in UTF-8', async (t) => {
  t.throws(() => parseTiers('tiers.json', `{"notes": ${long('[')}`), /line 1: This is nested too deeply/);
  const home = makeFolder(t, {
    'household-tiers.json': Buffer.from('{"tiers": {"kid": []}} // Zoë', 'latin1'),
  });
  await changeEntry({ home: home.path, settings: {} }, 'telegram-1', () => 'kid');
  t.match(latin1(home, 'household-tiers.json'), /"telegram-1": "kid".*\/\/ Zoë$/s);
});

t.test('an entry goes on over a no-break space', async (t) => {
  t.equal(parseLog('- 09:00 One\n  \u00a0two\n\u00a0\u00a0three\n').length, 1);
});

t.test('a note’s first word is no part of its time', async (t) => {
  const entry = parseLog(withEntry('', '2027-01-13', '09:00', 'PM wants the report')).at(-1);
  t.strictSame([entry.minute, entry.text], [540, 'PM wants the report\n']);
});

t.test('a line may be folded within its name', async (t) => {
  const ics = calendar(event('Weekly', 'DTSTART:20260102T090000Z', 'RR\r\n ULE:FREQ=WEEKLY'));
  t.match(readIcs(Buffer.from(ics), daysFrom('2027-01-15', 'UTC')).events, [{ title: 'Weekly' }]);
});

t.test('a calendar may have exactly as many events as its limit', async (t) => {
  const ofSize = (events) => calendar('BEGIN:VEVENT\nEND:VEVENT\n'.repeat(events));
  t.equal(scan(ofSize(250_000)).calendars[0].events.length, 250_000);
  t.throws(() => scan(ofSize(250_001)), /limit of 250000 events/);
});

t.test('long, repetitive text', async (t) => {
  t.notOk(looksLikeCredential(long('eyJ-')));
  t.notOk(codeFenceTracker()(`${long('`')}${long('a')}\``));
  t.equal(textOfHtml(`${long('<b>')}a &amp; b${long('</i>')}`), 'a & b');

  const ics = calendar(`X-WR-CALNAME:${long('@')} a`, event('Odd', `DTSTART:20270115T${long('1')}`));
  t.match(readIcs(Buffer.from(ics), daysFrom('2027-01-15', 'UTC')).faults, [{ text: /is not a date/ }]);

  const nested = Array.from({ length: 1900 }, (_, n) => `<b itemprop="p${n}">`).join('');
  const [item] = readHtml(`<div itemscope>${nested}${`<i>${long('a')}</i>`.repeat(9)}`).microdata;
  t.equal(item.p0.length, 9_000_000);
});
