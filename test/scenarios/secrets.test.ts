// Each way out of the home, with a secret on its way there.
import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import t from 'tap';
import { readBriefs } from '../../scripts/dashboard/briefs.ts';
import { toolsByName } from '../../scripts/gate/commands.ts';
import { perform } from '../../scripts/gate/perform.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { calendar, event } from '../support/calendars.ts';
import {
  addMemory,
  addReminder,
  cancelReminder,
  forgetMemory,
  listMemory,
  listReminders,
  note,
  run,
} from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { cliFor } from '../support/processes.ts';
import { serveTelegram } from '../support/telegram.ts';
import { makeWorld } from '../support/world.ts';

const BACKUP = { skill: 'backup' };
const NOON = '2027-01-04T12:00Z';
const BOT_TOKEN = `7654321:AA${'MARKED_x'.repeat(4)}`;
const git = (folder, ...args) => execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8' });
const stored = (world) => JSON.stringify([world.snapshot('state'), world.snapshot('logs')]);

function makeRemote(t) {
  const { path } = makeFolder(t);
  git(path, 'init', '--quiet', '--bare', '--initial-branch=main');
  return { path, history: () => git(path, 'log', '--all', '--patch', '--text') };
}

t.test('a stored secret in a task, an event or a note reaches nobody', async (t) => {
  const [remote, bot] = [makeRemote(t), await serveTelegram(t)];
  const world = makeWorld(t, {
    config: `backup: { remote: "${remote.path}" }\nchannels: { telegram: { chat_id: ${bot.chatId}, base_url: "${bot.url}" } }`,
    files: {
      'secrets.env': `DAYBELL_TELEGRAM_TOKEN=${bot.token}\nDAYBELL_A=sunshine\nDAYBELL_B='MARKED"<&9'`,
      'todo.txt': `Rotate ${bot.token} due:2027-01-05\nTry sunshine by 25 January\nMARKED"<&9\n`,
      'calendars/a.ics': calendar(event('Wifi is sun\r\n shine', 'DTSTART:20270105T150000Z')),
    },
  });
  await world.do(note, { text: 'The router takes sunshine' }, NOON);
  for (const time of ['04T23:00', '05T08:00', '05T09:00', '05T14:45']) await world.tick(`2027-01-${time}Z`);
  t.match(bot.texts(), { length: 2, 0: /Wifi is \[secret\].*Rotate \[secret\].*Try \[secret\]/s });

  const session = await world.ask(async (opened) => opened, {});
  const owner = { id: 'mcp-me', seesAll: true, may: () => true };
  const ways = {
    channel: bot.texts(),
    state: stored(world),
    backup: remote.history(),
    dashboard: await readBriefs(session),
    tool: await perform(session, (await toolsByName()).get('list_tasks'), {}, owner),
    preview: await cliFor(world).run(
      'run',
      'morning-brief',
      '--dry-run',
      '--json',
      '--now',
      '2027-01-05T12:00Z',
    ),
  };
  for (const [way, content] of Object.entries(ways)) {
    t.match(JSON.stringify(content), '[secret]', way);
    t.notMatch(JSON.stringify(content), new RegExp(`shine|MARKED|${bot.token}`), way);
  }
  t.match(world.read('todo.txt'), 'Try sunshine', 'the owner’s own file is left alone');
});

t.test(
  'a secret that is stored later leaves the state, and the commits that wait to be pushed',
  async (t) => {
    const remote = makeRemote(t);
    const world = makeWorld(t, { config: 'backup:', files: { 'todo.txt': 'Use MARKED-77\n' } });
    await world.do(addReminder, { text: 'tomorrow 9am type MARKED-77' }, NOON);
    for (const time of ['04T23:00', '05T08:00', '05T09:00']) await world.tick(`2027-01-${time}Z`);
    t.match(stored(world), 'MARKED');

    world.write('secrets.env', `DAYBELL_A=MARKED-77\nDAYBELL_BACKUP_REMOTE=${remote.path}`);
    await world.tick('2027-01-05T09:01Z');
    t.notMatch(stored(world), 'MARKED');
    for (const time of ['05T23:00', '06T23:00']) await world.tick(`2027-01-${time}Z`);
    t.match(remote.history(), 'Use [secret]');
    t.notMatch(remote.history(), 'MARKED');
    t.match(await cliFor(world).json('restore', '--yes', '--at', '2027-01-04'), { backup_at: /^2027-01-04/ });
  },
);

t.test('no credential in a valid config.yaml is backed up or stored, and a restore keeps them', async (t) => {
  const remote = makeRemote(t);
  const config = `backup: { remote: "${remote.path}" } # nightly
# ${BOT_TOKEN}
# password: MARKED horse battery
# the old one was xMARKED77
# token:
#   MARKED
caldav: [{ url: "http://127.0.0.1:9", username: ada, secret: MARKED3 }]
commands:
  - name: ping
    at: "03:00"
    run: 'true -H "Authorization: Bearer MARKED1" --password MARKED2 # not a comment'
    secrets: [DAYBELL_A]`;
  const world = makeWorld(t, { config });
  await world.tick(NOON);
  await world.do(run, BACKUP);
  t.notMatch(remote.history(), 'MARKED');
  t.notMatch(stored(world), 'MARKED');
  t.match(remote.history(), /username: ada.*# not a comment'.*DAYBELL_A/s);

  const before = world.read('config.yaml');
  t.match(await cliFor(world).run('restore', '--yes'), { code: 0, stderr: /^(?!.*Put them back)/s });
  t.equal(world.read('config.yaml'), before);
  const fresh = cliFor(makeFolder(t));
  t.match(await fresh.json('restore', '--yes', '--from', remote.path), { hidden_lines: [3, 7] });
  t.match(await fresh.run('status'), { code: 0 });
});

t.test(
  'a broken config.yaml gives way to its last good settings, so a restore finds every list',
  async (t) => {
    const [remote, elsewhere] = [makeRemote(t), makeFolder(t, { 'plans.md': '- [ ] Pack\n' })];
    const config = `backup: { remote: "${remote.path}" }\ntasks: ["${elsewhere.file('plans.md')}"]`;
    const world = makeWorld(t, { config });
    await world.tick(NOON);
    for (const [day, text] of [
      ['04', `${config}\nchannels: { telegram: { chat_id: 1, token: MARKED-1, contraseña: MARKED } }`],
      ['05', `MARKED\n\t{{ ${BOT_TOKEN}`],
    ]) {
      world.configure(text);
      await world.tick(`2027-01-${day}T23:00Z`);
      t.match(world.activity('backup').at(-1), { outcome: 'ok', detail: /last good settings/ });
    }
    t.notMatch(remote.history() + stored(world), 'MARKED');

    rmSync(elsewhere.file('plans.md'));
    const second = cliFor(makeFolder(t));
    for (const flags of [[], ['--yes']])
      t.match(await second.run('restore', '--from', remote.path, ...flags), { stderr: /stop it there/ });
    t.equal(elsewhere.read('plans.md'), '- [ ] Pack\n');
    t.notMatch((await cliFor(world).run('restore', '--from', remote.path)).stderr, /stop it there/);
  },
);

t.test('a list that an older backup cannot place is handed over', async (t) => {
  const elsewhere = makeFolder(t, { 'plans.md': '- [ ] Pack\n' });
  const world = makeWorld(t, { config: `backup:\ntasks: ["${elsewhere.file('plans.md')}"]` });
  await world.do(run, BACKUP, NOON);
  world.write('backup/config.yaml', 'taks: [');
  git(world.file('backup'), '-c', 'user.name=A', '-c', 'user.email=a@localhost', 'commit', '-qam', 'Typo');
  const { not_placed } = await cliFor(world).json('restore', '--yes');
  t.equal(world.read(not_placed[0].slice(world.path.length)), '- [ ] Pack\n');
});

t.test('a restore keeps the lines that have their secret, and names those that lack it', async (t) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const world = makeWorld(t, {
    config: 'backup:',
    files: {
      'secrets.env': 'DAYBELL_A=MARKED-77',
      'todo.txt': 'Use MARKED-77 here\nOld\nAnd MARKED-77 there\n',
      'memory/a.md': utf16('Café MARKED-77'),
    },
  });
  await world.do(run, BACKUP, NOON);
  t.equal(world.snapshot('backup')['memory/a.md'], utf16('Café [secret]').toString('latin1'));
  world.write('todo.txt', 'New\nUse MARKED-77 here\n');
  rmSync(world.file('secrets.env'));
  for (const flags of [[], ['--yes']])
    t.match(await cliFor(world).run('restore', ...flags), { stderr: /left out of todo\.txt.* at line 3\./ });
  t.equal(world.read('todo.txt'), 'Use MARKED-77 here\nOld\nAnd [secret] there\n');
  t.equal(world.snapshot('memory')['a.md'], utf16('Café MARKED-77').toString('latin1'));
});

t.test('notes behind a link are backed up and restored there, and a broken link is named', async (t) => {
  const [world, vault] = [makeWorld(t, { config: 'backup:' }), makeFolder(t, { 'daily/a.md': 'Noted' })];
  mkdirSync(world.file('memory'));
  symlinkSync(vault.file('daily'), world.file('memory/daily'));
  symlinkSync(world.path, vault.file('daily/home'));
  await world.do(run, BACKUP, NOON);
  t.same(world.snapshot('backup/memory'), { 'daily/a.md': 'Noted' });

  rmSync(vault.file('daily/a.md'));
  vault.write('daily/theirs.md', 'Kept');
  await cliFor(world).json('restore', '--yes');
  t.same([vault.read('daily/a.md'), vault.read('daily/theirs.md')], ['Noted', 'Kept']);

  renameSync(vault.file('daily'), vault.file('unmounted'));
  await t.rejects(world.do(run, BACKUP), /memory\/daily cannot be reached/);
  t.same(world.snapshot('backup/memory'), { 'daily/a.md': 'Noted' });
});

t.test('a secret stays blanked once it is changed, removed or out of reach', async (t) => {
  const [remote, vault] = [makeRemote(t), makeFolder(t, { 'secrets.env': 'DAYBELL_C=MARKED-hand\n' })];
  const world = makeWorld(t, { config: `backup: { remote: "${remote.path}" }` });
  symlinkSync(vault.file('secrets.env'), world.file('secrets.env'));
  const secrets = { A: 'MARKED-old', B: 'MARKED-gone', D: 'two  spaces pw', E: 'sunshine' };
  for (const [name, value] of Object.entries(secrets)) await saveSecret(world.path, `DAYBELL_${name}`, value);
  world.write('memory/a.md', 'mail MARKED-old, MARKED-gone and MARKED-hand');
  world.write('todo.txt', 'Try two  spaces pw due:2027-01-05\n密码是sunshine due:2027-01-05\n');
  await saveSecret(world.path, 'DAYBELL_A', 'another-1');
  await saveSecret(world.path, 'DAYBELL_B', null);
  vault.write('secrets.env', '');
  await world.do(run, BACKUP, NOON);
  t.match(remote.history(), 'mail [secret], [secret] and [secret]');

  rmSync(vault.file('secrets.env'));
  for (const time of ['04T23:00', '05T08:00']) await world.tick(`2027-01-${time}Z`);
  const [brief] = await world.texts('morning-brief');
  for (const task of ['Try [secret]', '密码是[secret]']) t.match(brief, task);
  t.notMatch(remote.history() + stored(world) + world.read('secrets.seen'), /MARKED|spaces pw|sunshine/);
});

t.test('commands, comments and skills lose their credentials, and keep the rest', async (t) => {
  const remote = makeRemote(t);
  const open = [
    'curl -s https://wttr.in/Berlin?format=3',
    'mkdir -p ~/a && ssh -p 2222 nas df -h',
    'python3 -u report2027.py',
    'mkdir -p reports && cp -p notes.txt copy.txt',
    'date -u +%F | sort -r -u | head -3',
    'find . -printf %p | sha256sum',
  ];
  const closed = [
    'mysqldump -pMARKED db',
    'mysql -u python -p MARKED',
    'python3 fetch.py -p MARKED',
    `sh -c "sshpass -p 'a MARKED b' ssh nas"`,
    '[redis-cli, -a, MARKED]',
    '"smbclient -U me%MARKED //nas/a"',
    'lftp -u me,MARKED nas',
    'curl -d hi ntfy.sh/MARKED',
    'PGPASSWORD=MARKED psql',
    'sshpass -p 70707 ssh nas',
    'echo MARKED | sudo -S true',
    'sqlplus me/MARKED@db',
    'nmcli device wifi connect home password MARKED',
    '|\n      # MARKED\n      login me MARKED-42',
  ];
  const remark = '# router FritzBox7590, room B2-104a';
  const commands = [...open, ...closed].map(
    (line, n) => `  - name: c${n}\n    at: "03:00"\n    run: ${line}\n`,
  );
  const config = `backup: { remote: "${remote.path}" } # пароль: MARKED\n# icloud: MARKED\n# gmail qrst uvwx yzab cdef\n# la contraseña es MARKED\n${remark}\ncommands:\n${commands.join('')}`;
  const link = 'https://shop.example/p/sk-ii-facial-treatment-essence-230ml';
  const files = {
    'memory/a.md': link,
    'skills/_mine/.envrc': 'MARKED',
    'skills/_mine/credentials.json': '"MARKED"',
    'skills/_mine/settings.json': '{ "password": "MARKED" }',
  };
  const world = makeWorld(t, { config, files });
  await world.do(run, BACKUP, NOON);
  t.notMatch(remote.history(), /MARKED|qrst|-p 70707/);

  const fresh = makeFolder(t);
  const { stderr } = await cliFor(fresh).run('restore', '--yes', '--from', remote.path);
  t.match(stderr, /at line.*settings\.json.*comments.*\.envrc.*credentials\.json/s);
  for (const line of open) t.match(fresh.read('config.yaml'), `run: ${line}\n`);
  t.same(fresh.read('config.yaml').match(/#.*/g), [remark]);
  t.equal(fresh.read('memory/a.md'), link);
  t.match(await cliFor(fresh).run('status'), { code: 0 });

  const before = world.read('config.yaml');
  world.write('config.yaml', `${before}\nquiet_hours: 22:00-07:00\n`);
  await cliFor(world).json('restore', '--yes');
  t.equal(world.read('config.yaml'), before, 'the file that is replaced still has them');
});

t.test('what lay behind a link to an empty mount point is kept and named', async (t) => {
  for (const [folder, name] of [
    ['memory', 'a.md'],
    ['memory/daily', 'a.md'],
    ['calendars', 'a.ics'],
  ]) {
    const [world, disk] = [makeWorld(t, { config: 'backup:' }), makeFolder(t, { [name]: 'Kept' })];
    mkdirSync(world.file(folder), { recursive: true });
    rmSync(world.file(folder), { recursive: true });
    symlinkSync(disk.path, world.file(folder));
    await world.do(run, BACKUP, NOON);
    rmSync(disk.file(name));
    await t.rejects(world.do(run, BACKUP), new RegExp(`${folder} links to a folder that has none`));
    t.equal(git(world.file('backup'), 'show', `HEAD:${folder}/${name}`), 'Kept');
    rmSync(world.file(`backup/${folder}`), { recursive: true });
    await t.resolves(world.do(run, BACKUP));
  }
});

t.test('a restore that cannot finish changes nothing, and one that can lists its files', async (t) => {
  const world = makeWorld(t, { config: 'backup:', files: { 'todo.txt': 'Old\n', 'memory/a.md': 'Old' } });
  await world.do(run, BACKUP, NOON);
  for (const name of ['todo.txt', 'memory/a.md']) world.write(name, 'New\n');
  linkSync(world.file('todo.txt'), world.file('other.txt'));
  const before = world.snapshot();
  t.match(await cliFor(world).run('restore', '--yes'), {
    code: 1,
    stderr: /hard link.*Nothing was changed/s,
  });
  t.same(world.snapshot(), before);
  rmSync(world.file('other.txt'));
  t.match(await cliFor(world).run('restore', '--yes'), { code: 0, stdout: /memory\/a\.md\n {2}todo\.txt/ });
});

t.test('an earlier day restored into a new home respects the decisions in the latest backup', async (t) => {
  const remote = makeRemote(t);
  const world = makeWorld(t, { config: `backup: { remote: "${remote.path}" }` });
  for (const text of ['friday 6pm buy hay', 'friday 7pm feed the cat'])
    await world.do(addReminder, { text }, NOON);
  await world.do(addMemory, { text: 'Owns a zebra' });
  await world.do(run, BACKUP);
  await world.do(cancelReminder, { id: 'hay' }, '2027-01-05T12:00Z');
  await world.do(forgetMemory, { id: (await world.ask(listMemory, {})).json[0].id });
  await world.do(run, BACKUP);
  rmSync(world.path, { recursive: true });
  await cliFor(world).json(
    'restore',
    '--yes',
    '--from',
    remote.path,
    '--at',
    '2027-01-04',
    '--now',
    '2027-01-05T13:00Z',
  );
  t.match((await world.ask(listReminders, {})).json, { length: 1, 0: { text: 'feed the cat' } });
  t.same((await world.ask(listMemory, {})).json, []);
});
