import { rmSync } from 'node:fs';
import t from 'tap';
import { openSession } from '../../scripts/runner/session.ts';
import { createHome } from '../../state/create-home.ts';
import { makeFolder } from '../support/home.ts';

async function settingsOf(t, content) {
  const home = makeFolder(t, { 'config.yaml': content });
  return (await openSession({ home: home.path, mode: 'preview' })).settings;
}

const CLEAN = `home_zone: America/Chicago
schedule: { morning-brief: "07:30", nightly-housekeeping: "23:00" }
quiet_hours: "22:00-07:00"
calendars: [{ file: calendars/work.ics }, { url: "https://example.com/a.ics" }]
tasks: [{ file: todo.txt }]
travel:
  stays: [{ zone: Europe/Berlin, from: "2027-01-10T09:00Z", to: "2027-01-15T18:00Z" }]
`;

const AS_TYPED = `---
# mine

Home Zone: america/chicago
SCHEDULE:
    Morning_Brief: 7.30
    nightly-housekeeping: 11pm

quiet-hours: “10pm – 7am”
calendars:
- calendars/work.ics
- https://example.com/a.ics
tasks: todo.txt
emails:
travel:
  stays:
    Zone: europe/berlin
    From: 10.01.2027 10:00
    To: Jan 15, 2027 7pm
`;

t.test('a clean configuration', async (t) => {
  t.match(await settingsOf(t, CLEAN), {
    home_zone: 'America/Chicago',
    schedule: { 'morning-brief': '07:30' },
    quiet_hours: { from: '22:00', to: '07:00' },
    calendars: [{ file: 'calendars/work.ics' }, { url: 'https://example.com/a.ics' }],
    travel: {
      stays: [
        { zone: 'Europe/Berlin', from: Date.parse('2027-01-10T09:00Z'), to: Date.parse('2027-01-15T18:00Z') },
      ],
    },
    options: { heartbeat: { disk_warn_percent: 80, disk_critical_percent: 95, log_limit_mib: 50 } },
  });
});

t.test('the same, as people type and save it', async (t) => {
  const clean = await settingsOf(t, CLEAN);
  for (const [name, content] of Object.entries({
    typed: AS_TYPED,
    'BOM and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    'CR only': CLEAN.replaceAll('\n', '\r'),
    'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  })) {
    t.same(await settingsOf(t, content), clean, name);
  }
});

t.test('the starter file sets nothing, and is valid with every example switched on', async (t) => {
  const home = makeFolder(t);
  createHome(home.path);
  const starter = home.read('config.yaml');
  t.same(await settingsOf(t, starter), await settingsOf(t, ''));
  const switchedOn = starter
    .split('\n')
    .slice(2)
    .map((line) => line.replace(/^# /, ''))
    .join('\n');
  t.equal((await settingsOf(t, switchedOn)).travel.stays.length, 1);
});

t.test('each fault is named with its file, line and remedy', async (t) => {
  for (const [content, expected] of [
    [
      '\nquiet_hour: 1-2',
      /config\.yaml, line 2: Unknown key "quiet_hour"\. The nearest valid key is "quiet_hours"/,
    ],
    ['schedule:\n  morning-breif: 8:00', /line 2: .*nearest valid key is "morning-brief"/],
    ['heartbeat:\n  disk_warn: 5', /line 2: .*"disk_warn_percent"/],
    ['schedule:\n\n  morning-brief: 25:00', /line 3: "25:00" is not a time of day/],
    ['home_zone: Chicago', /line 1: .*Did you mean America\/Chicago/],
    ['home_zone: UTC\nHome_Zone: UTC', /line 2: home_zone is set twice/],
    ['```yaml\nhome_zone: UTC\n```', /line 1: .*copied from Markdown/],
    ['commands:\n  - name: a\n    cron: */5 * * * *', /line 3: .*must be in quotes/],
    ['commands:\n  - name: a\n    cron: @daily', /line 3: .*must be in quotes/],
    ['commands:\n  - name: a\n    command: ls', /line 3: .*The keys here are name, run, /],
    ...['10-7', '10:30-6:30', '10-7am', '9-5'].map((span) => [
      `quiet_hours: ${span}`,
      /line 1: .*the night or the day/,
    ]),
    ['home_zone:UTC', /line 1: .*space after the colon/],
    ['travel:\n\tstays: []', /line 2: .*tab/],
    ['travel:\n  stays:\n    - zone: UTC\n      from: 2027-01-02', /line 3: "to" is missing/],
    [
      'travel:\n  stays:\n    - zone: UTC\n      from: 01/02/2027\n      to: 2027-03-01',
      /line 4: .*could be 2027-01-02 or 2027-02-01/,
    ],
    [
      'travel:\n  stays:\n    - { zone: UTC, from: 2027-01-05, to: 2027-01-02 }',
      /line 3: "to" must be later/,
    ],
    ['calendars:\n  - a.ics\n  - { name: x }', /line 3: Give each calendar one of/],
    [`tasks: ${'['.repeat(50_000)}`, /config\.yaml, line 1: /],
    ['#'.repeat(300_000), /config\.yaml is larger than the limit/],
  ]) {
    await t.rejects(settingsOf(t, content), expected, content.slice(0, 40));
  }
});

t.test('no error repeats a URL', async (t) => {
  const url = 'https://example.com/SECRET.ics';
  for (const content of [
    `calendars: [{ url: "${url} }]`,
    `calendars: [{ file: "${url}" }]`,
    `calendars: [{ url:${url} }]`,
    `home_zone: ${url}`,
    `calendars: ${url.slice(8)}`,
    `tasks: ${url}`,
    `calendars:\n - url: ftp${url}`,
  ]) {
    const { message } = await settingsOf(t, content).catch((error) => error);
    t.match(message, /line \d/);
    t.notMatch(message, 'SECRET');
  }
});

t.test('the stored copy gives the same settings as the file, and holds no URL', async (t) => {
  const home = makeFolder(t);
  const open = async (mode) => (await openSession({ home: home.path, mode })).settings;
  for (const url of [
    'https://example.com/SECRET.ics # https://example.com/SECRET.ics.old',
    `'https://example.com/"é😀\\SECRET.ics'`,
    '"https://example.com/\\\n      SECRET.ics"',
  ]) {
    home.write(
      'config.yaml',
      `# Zoë’s\r\ncalendars:\r\n  - url: ${url}\nchannels: { ntfy: { topic: SECRET } }`,
    );
    const fromFile = await open('schedule');
    t.same(await open('preview'), fromFile);
    t.notMatch(home.read('state/config-state.json'), 'SECRET');
  }
});

t.test('a file that had settings and is now blank or gone is broken, and the settings stand', async (t) => {
  const home = makeFolder(t, { 'config.yaml': 'quiet_hours: 22-7' });
  const open = () => openSession({ home: home.path, mode: 'schedule' });
  const { settings } = await open();
  home.write('config.yaml', '\n');
  t.match(await open(), { settings, configError: /is empty, though it had settings/ });
  rmSync(home.file('config.yaml'));
  t.match(await open(), { settings, configError: /is missing/ });
  home.write('config.yaml', '{}');
  const reset = await open();
  t.same([reset.settings.quiet_hours, reset.configError], [undefined, undefined]);
});
