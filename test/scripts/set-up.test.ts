import { chmodSync, statSync } from 'node:fs';
import t from 'tap';
import { Secrets } from '../../state/secrets.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { answerWith, calendar, event, serve } from '../support/calendars.ts';
import { googleEvent, serveGoogle } from '../support/google.ts';
import { makeFolder, makeHome } from '../support/home.ts';
import { serveNtfy } from '../support/ntfy.ts';
import { cliFor, DAYBELL, daybell, startCommand, startNode, until } from '../support/processes.ts';
import { serveTelegram } from '../support/telegram.ts';

const NOW = ['--now', '2027-01-04T08:00:00Z'];
const SWIM = calendar(event('Swim', 'DTSTART:20270104T100000Z'));

t.test('secrets are piped in, listed by name and removed, in a private file', async (t) => {
  const home = makeHome(t, { files: { 'secrets.env': '# mine\n' } });
  chmodSync(home.file('secrets.env'), 0o644);
  const cli = cliFor(home);
  const pipe = [
    'sh',
    '-c',
    'echo "$VALUE" | "$@"',
    'sh',
    process.execPath,
    DAYBELL,
    'secret',
    'set',
    'smtp-password',
    '--home',
    home.path,
  ];
  t.match(await startCommand(pipe, { VALUE: `it's #1 "x"` }).ended, {
    code: 0,
    stdout: 'Saved DAYBELL_SMTP_PASSWORD.',
  });
  t.equal(new Secrets(home.path).get('DAYBELL_SMTP_PASSWORD'), `it's #1 "x"`);
  t.equal(statSync(home.file('secrets.env')).mode & 0o777, 0o600);
  t.same(await cli.json('secret', 'list'), [{ name: 'DAYBELL_SMTP_PASSWORD', source: 'secrets.env' }]);

  for (const typed of [['smtp-password', 'hunter2'], ['DAYBELL_X=hunter2'], ['empty']]) {
    const { code, stderr } = await cli.run('secret', 'set', ...typed);
    t.same([code, stderr.includes('hunter2')], [2, false], typed.join(' '));
  }
  await cli.json('secret', 'remove', 'DAYBELL_SMTP_PASSWORD');
  t.equal(home.read('secrets.env'), '# mine\n');
});

t.test('secrets.env is read as people write it, and the environment wins', async (t) => {
  const lines = [
    '\ufeffexport DAYBELL_A = "one two"',
    '',
    "daybell_b='p#ss' # note",
    'DAYBELL_C=x#y=z  # note',
    'a stray token',
    'DAYBELL_D=file',
  ];
  const { path } = makeFolder(t, { 'secrets.env': lines.join('\r\n') });
  t.intercept(process, 'env', { value: { ...process.env, DAYBELL_D: 'environment' } });
  const secrets = new Secrets(path);
  t.same(
    [...'ABCD'].map((name) => secrets.get(`DAYBELL_${name}`)),
    ['one two', 'p#ss', 'x#y=z', 'environment'],
  );
  t.same(secrets.strayLines(), [5]);
  for (const value of ["a' # b", '"quoted"', ' padded ', '$&\\n']) {
    await saveSecret(path, 'DAYBELL_E', value);
    t.equal(secrets.get('DAYBELL_E'), value);
  }
});

t.test(
  'init by flags finds the chat, sends a test message, and leaves a home whose brief arrives',
  async (t) => {
    const [bot, site] = await Promise.all([serveTelegram(t), serve(t, answerWith(200, SWIM))]);
    const home = makeFolder(t, {
      'config.yaml': '# My own note\nheartbeat: { disk_warn_percent: 101, disk_critical_percent: 101 }\n',
    });
    bot.receive('/start');
    const flags = [
      'init',
      '--home',
      home.path,
      '--zone',
      'europe/london',
      '--calendar-secret',
      'calendar-url',
      '--telegram',
      '--base-url',
      bot.url,
    ];
    const env = { DAYBELL_TELEGRAM_TOKEN: bot.token, DAYBELL_CALENDAR_URL: `${site.url}/private.ics` };
    t.match(await daybell(flags, env), {
      code: 0,
      stdout: /Found the chat with Ada \(4242\).*ok +telegram +sent a test message/s,
    });
    const config = home.read('config.yaml');
    t.match(config, /^# My own note/);
    t.notMatch(config, /private\.ics|stand-in-bot-token/);
    await daybell(flags, env);
    t.equal(home.read('config.yaml'), config, 'a second run changes nothing');

    await cliFor(home).json('tick', ...NOW);
    t.match(bot.pinned(), [/10:00 {2}Swim$/]);
  },
);

t.test('with several chats pending, only the one that sends the code is taken', async (t) => {
  const bot = await serveTelegram(t);
  const home = makeFolder(t);
  for (const id of [7, 8]) bot.receive('hello', { id, type: 'private', first_name: 'Stranger' });
  const init = startNode(t, [DAYBELL, 'init', '--home', home.path, '--telegram', '--base-url', bot.url], {
    DAYBELL_TELEGRAM_TOKEN: bot.token,
  });
  await until('it shows its link', () => /start=\w+/.test(init.output.stdout));
  bot.receive(`/start ${/start=(\w+)/.exec(init.output.stdout)[1]}`);
  t.match(await init.ended, { code: 0 });
  t.match(bot.accepted, { length: 1, 0: { chat_id: bot.chatId } });
});

t.test('init refuses what it cannot do, and changes no setting', async (t) => {
  const bot = await serveTelegram(t);
  const home = makeHome(t);
  const config = home.read('config.yaml');
  const cli = cliFor(home);
  t.match(await cliFor(makeFolder(t)).run('init', '--yes'), { code: 0 });
  t.match(await cli.run('init', '--calendar', 'nope.ics'), { code: 2 });
  t.match(await cli.run('init'), { code: 2, stderr: /no terminal/ });
  t.match(await cli.run('init', '--telegram'), { code: 2, stderr: /DAYBELL_TELEGRAM_TOKEN is not set/ });
  t.match(await cli.run('init', '--calendar', 'https://example.com/a.ics'), {
    code: 2,
    stderr: /--calendar-secret/,
  });
  const wrongToken = await daybell(['init', '--home', home.path, '--telegram', '--base-url', bot.url], {
    DAYBELL_TELEGRAM_TOKEN: '1:wrong',
  });
  t.match(wrongToken, { code: 1, stderr: /does not know the bot’s token/ });
  t.equal(home.read('config.yaml'), config);
});

t.test(
  'connect google, then the agenda; a revoked grant is one problem, and the last good copy stands in',
  async (t) => {
    const google = await serveGoogle(t);
    google.calendars[0].events.push(googleEvent('Review', '2027-01-05T10:00:00Z', '2027-01-05T11:00:00Z'));
    const client = JSON.stringify({
      installed: { client_id: google.clientId, client_secret: google.clientSecret },
    });
    const home = makeHome(t, {
      config: `google: { client_id: old, base_url: "${google.url}" }`,
      files: { 'client.json': client },
    });
    const cli = cliFor(home);
    const connect = startNode(t, [
      DAYBELL,
      'connect',
      'google',
      '--client-file',
      home.file('client.json'),
      '--no-browser',
      '--home',
      home.path,
    ]);
    await until('it shows the address', () => /http\S+\n/.test(connect.output.stderr));
    await fetch(await google.consent(/http\S+/.exec(connect.output.stderr)[0]));
    t.match(await connect.ended, { code: 0, stdout: /Google is connected/ });
    t.match(await cli.json('agenda', '--day', '2027-01-05'), [{ title: 'Review' }]);

    await cli.json('tick', '--now', '2027-01-04T19:00Z');
    google.revoke();
    for (const time of ['04T19:15', '04T19:30', '05T08:00'])
      await cli.json('tick', '--now', `2027-01-${time}Z`);
    t.match(await cli.json('inbox'), {
      length: 2,
      0: { text: /^Google: .*daybell connect google/ },
      1: { text: /Review\n\n⚠ Could not be read\n• Google: [^\n]*last good copy, from 13 hours ago\.$/ },
    });
  },
);

t.test('doctor tries everything, sends nothing, and gives each remedy', async (t) => {
  const [bot, ntfy, site] = await Promise.all([serveTelegram(t), serveNtfy(t), serve(t, answerWith(404))]);
  const home = makeHome(t, {
    config: `calendars: [a.ics, { name: Work, url: "${site.url}" }]
tasks: gone.md
caldav: { url: "${site.url}", username: me }
channels: { telegram: { chat_id: 1, base_url: "${bot.url}" }, ntfy: { topic: abcdef, base_url: "${ntfy.url}" } }`,
    files: { 'a.ics': SWIM, 'secrets.env': `DAYBELL_TELEGRAM_TOKEN=${bot.token}` },
  });
  chmodSync(home.file('secrets.env'), 0o644);
  const { code, stdout } = await cliFor(home).run('doctor', '--json', ...NOW);
  t.equal(code, 1);
  t.match(
    JSON.parse(stdout).map(({ status, check, detail }) => `${status} ${check} ${detail}`),
    [
      /^failed secrets .*chmod 600/,
      /^ok calendars a\.ics: 1 event today/,
      /^failed calendars Work: .*404\. Check its URL/,
      /^failed calendars CalDAV: .*daybell secret set DAYBELL_CALDAV_PASSWORD/,
      /^failed tasks gone\.md: .*Check its path/,
      /^failed tasks CalDAV/,
      /^failed telegram .*chat not found.*daybell init/,
      /^ok ntfy/,
      /^note scheduler/,
    ],
  );
  t.same([bot.accepted, ntfy.accepted], [[], []]);
});
