import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import t from 'tap';
import { STATE_FILES } from '../../scripts/runner/built-in.ts';
import { queueForBrief } from '../../skills/_kit/for-brief.ts';
import { serialise } from '../../state/state-file.ts';
import { Store } from '../../state/store.ts';
import { calendar, event, serve } from '../support/calendars.ts';
import { note, pinZone, run } from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { cliFor, daybell } from '../support/processes.ts';
import { serveTelegram } from '../support/telegram.ts';
import { makeWorld } from '../support/world.ts';

const BACKUP = { skill: 'backup' };
const git = (folder, ...args) => execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8' }).trim();
const tracked = (world) => git(world.file('backup'), 'ls-tree', '-r', '--name-only', 'HEAD').split('\n');

function makeRemote(t) {
  const { path } = makeFolder(t);
  git(path, 'init', '--quiet', '--bare', '--initial-branch=main');
  return path;
}

t.test('it is silent until configured, and commits only when something changed', async (t) => {
  const world = makeWorld(t, { files: { 'todo.txt': 'One\n' } });
  await world.tick('2027-01-04T23:00Z');
  t.match((await world.do(run, BACKUP)).text(), 'Backups are off');
  world.configure('backup:');
  await world.ask(run, BACKUP);
  t.notOk(existsSync(world.file('backup')), 'nor does a dry run make one');

  const committed = async () => (await world.do(run, BACKUP)).json.data.committed;
  t.same([await committed(), await committed()], [true, false]);
  world.write('todo.txt', 'Two\n');
  world.write('backup/.git/index.lock', 'left by a git that was killed');
  t.same([await committed(), await committed()], [true, false]);
  t.equal(git(world.file('backup'), 'rev-list', '--count', 'HEAD'), '2');
});

t.test(
  'every file of the contract is covered; links and locks are not; deletions are mirrored with care',
  async (t) => {
    const state = STATE_FILES.map((file) => [
      `state/${file.name.replace('YYYY-MM', '2027-01')}`,
      serialise(file, file.empty),
    ]);
    const notes = {
      'memory/a.md': 'a\r\n',
      'memory/.gitignore': '*',
      'memory/b.md': 'b',
      'memory/logs.tx/x/0': 'staged',
      'todo.txt': 'One',
    };
    const world = makeWorld(t, {
      config: 'backup:',
      files: { ...Object.fromEntries(state), ...notes, 'secrets.env': 'DAYBELL_A=b', 'other.txt': '' },
    });
    symlinkSync('../secrets.env', world.file('memory/link.md'));
    await world.do(run, BACKUP, '2027-01-04T12:00Z');
    const expected = [
      ...state.map(([name]) => name),
      'config.yaml',
      'memory/.gitignore',
      'memory/a.md',
      'memory/b.md',
      'todo.txt',
    ];
    t.same(tracked(world), expected.filter((name) => !/(config|session)-state|own-skills/.test(name)).sort());

    for (const name of ['memory/b.md', 'todo.txt']) rmSync(world.file(name));
    await world.do(run, BACKUP);
    rmSync(world.file('memory'), { recursive: true });
    await world.do(run, BACKUP);
    t.same(
      tracked(world).filter((name) => /\.(md|txt)$/.test(name)),
      ['memory/a.md', 'todo.txt'],
    );
  },
);

t.test(
  'secrets stay out, wherever they were typed, and a remote’s password goes only in a header',
  async (t) => {
    const remote = makeRemote(t);
    const site = await serve(t, (request, response) => {
      if (request.headers.authorization !== `Basic ${btoa('me:MARKED-password')}`)
        return response.writeHead(401).end();
      const { pathname, search } = new URL(request.url, 'http://localhost');
      const cgi = {
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'] ?? '',
      };
      const backend = spawn('git', ['http-backend'], {
        env: {
          PATH: process.env.PATH,
          GIT_PROJECT_ROOT: remote,
          GIT_HTTP_EXPORT_ALL: '1',
          REMOTE_USER: 'me',
          ...cgi,
        },
      });
      request.pipe(backend.stdin);
      backend.stdout.toArray().then((chunks) => {
        const answer = Buffer.concat(chunks);
        const split = answer.indexOf('\r\n\r\n');
        response
          .writeHead(200, { 'content-type': /Content-Type: (\S+)/.exec(answer.subarray(0, split))[1] })
          .end(answer.subarray(split + 4));
      });
    });
    const config = `backup: { remote: "${site.url.replace('//', '//me:MARKED-password@')}/" }
calendars: [{ url: '${site.url}/MARKED/a.ics' }]
# - url: ${site.url}/old-MARKED.ics
channels: { ntfy: { topic: MARKED, base_url: "${site.url}" } }`;
    const world = makeWorld(t, { config, files: { 'secrets.env': 'DAYBELL_TELEGRAM_TOKEN=12345:MARKED' } });
    await world.do(
      note,
      { text: `The token is 12345:MARKED, for ${site.url}/MARKED/a.ics` },
      '2027-01-04T12:00Z',
    );
    t.match((await world.do(run, BACKUP)).json.data, { committed: true, pushed: true });
    t.match(git(remote, 'log', '-p'), /base_url: "http:\/\/127.*The token is \[secret\]/s);
    t.notMatch(git(remote, 'log', '-p') + world.read('backup/.git/config'), 'MARKED');

    const before = world.read('config.yaml');
    await cliFor(world).json('restore', '--yes');
    t.equal(world.read('config.yaml'), before, 'a restore finds them again in the file that it replaces');
  },
);

t.test('a failure is named in the brief, and is a heartbeat problem from its second night', async (t) => {
  const world = makeWorld(t, { config: 'backup: { remote: nowhere }' });
  for (const time of ['04T23:00', '05T08:00']) await world.tick(`2027-01-${time}Z`);
  t.match(await world.texts(), {
    length: 1,
    0: /• backup failed: The backup could not be pushed.*Check backup\.remote/,
  });
  await world.tick('2027-01-05T23:00Z');
  world.configure(`backup: { remote: "${makeRemote(t)}" }`);
  for (const time of ['06T07:00', '06T23:00']) await world.tick(`2027-01-${time}Z`);
  t.match(
    (await world.texts('heartbeat')).filter((text) => text.includes('backup')),
    { length: 2, 0: /^backup failed/, 1: /^Cleared/ },
  );
});

t.test(
  'a wiped home comes back whole from its remote, resends nothing, and goes on backing up',
  async (t) => {
    const [remote, bot, elsewhere] = [
      makeRemote(t),
      await serveTelegram(t),
      makeFolder(t, { 'plans.md': '- [ ] Pack\r\n' }),
    ];
    const files = {
      'todo.txt': 'Café\n',
      'calendars/a.ics': calendar(event('Fair', 'DTSTART:20270104')),
      'secrets.env': `DAYBELL_TELEGRAM_TOKEN=${bot.token}`,
    };
    const config = `backup: { remote: "${remote}" }\nquiet_hours: 22:00-07:00\ntasks: [todo.txt, "${elsewhere.file('plans.md')}"]
channels: { telegram: { chat_id: ${bot.chatId}, base_url: "${bot.url}" } }`;
    const world = makeWorld(t, { config, files });
    await world.do(note, { text: 'I prefer tea' }, '2027-01-03T12:00Z');
    await world.tick('2027-01-04T08:00Z');
    await world.do(pinZone, { zone: 'Europe/London' }, '2027-01-04T22:30Z');
    await world.tick('2027-01-04T23:00Z');
    const own = () =>
      Object.entries(world.snapshot()).filter(([name]) =>
        /^(memory|calendars|todo|config|state\/(task-tz|morning))/.test(name),
      );
    const before = own();
    await world.tick('2027-01-05T07:00Z');
    const [inbox, sent] = [await world.messages(), bot.texts()];
    t.equal(sent.length, 2, 'the notice that was held at the time of the backup has gone out');

    rmSync(world.path, { recursive: true });
    rmSync(elsewhere.file('plans.md'));
    const cli = cliFor(world);
    t.match(await cli.run('restore', '--from', remote), { code: 2, stderr: /todo\.txt.*Add --yes/s });
    t.notOk(existsSync(world.path));
    t.match(await cli.run('restore', '--from', remote, '--yes'), {
      code: 0,
      stdout: /^Restored the backup of Mon 4 Jan 23:00/,
    });
    t.same(own(), before);
    t.equal(elsewhere.read('plans.md'), '- [ ] Pack\r\n');

    world.write('secrets.env', files['secrets.env']);
    await world.tick('2027-01-05T07:30Z');
    t.same([await world.messages(), bot.texts()], [inbox, sent]);
    for (const time of ['08:00', '23:00']) await world.tick(`2027-01-05T${time}Z`);
    t.match(bot.texts().slice(2), { length: 1, 0: /^Tuesday 5 January(?!.*missed)/s });
    t.equal(git(remote, 'log', '-1', '--format=%cI'), '2027-01-05T23:00:00+00:00');
  },
);

t.test('briefs between a lost home’s backup and its restore are not called missed', async (t) => {
  const remote = makeRemote(t);
  const world = makeWorld(t, { config: `backup: { remote: "${remote}" }` });
  for (const time of ['04T08:00', '04T23:00', '05T08:00']) await world.tick(`2027-01-${time}Z`);
  rmSync(world.path, { recursive: true });
  await cliFor(world).json('restore', '--from', remote, '--yes', '--now', '2027-01-06T21:00Z');
  await world.tick('2027-01-07T08:00Z');
  t.match(await world.texts(), { length: 2, 1: /^Thursday 7 January(?!.*missed)/s });
});

t.test('going back to a date keeps what it replaces, and what was told stays told', async (t) => {
  const world = makeWorld(t, {
    zone: 'Pacific/Auckland',
    config: 'backup:',
    files: { 'todo.txt': 'x First\n' },
  });
  const finding = () =>
    queueForBrief(new Store(world.path), [{ id: 'orders:1', section: 'Orders', text: 'Parcel overdue' }]);
  await world.tick('2027-01-04T23:00+13:00');
  world.write('todo.txt', 'x Second\n');
  await world.tick('2027-01-05T23:00+13:00');
  await finding();
  await world.tick('2027-01-06T08:00+13:00');
  await world.do(note, { text: 'Written today' });
  world.configure('broken: [');

  const cli = cliFor(world);
  t.match(await cli.run('restore', '--at', '2027-01-03', '--yes'), {
    code: 2,
    stderr: /The first is from Mon 4 Jan 23:00/,
  });
  await cli.json('restore', '--at', '2027-01-04', '--yes');
  t.equal(world.read('todo.txt'), 'x First\n');
  const [kept] = readdirSync(world.file('replaced'));
  t.match(world.snapshot(`replaced/${kept}`), {
    'todo.txt': 'Second',
    'memory/daily/2027-01-06.md': 'Written today',
    'config.yaml': 'broken',
  });

  await world.tick('2027-01-06T09:00+13:00');
  await finding();
  await world.tick('2027-01-07T08:00+13:00');
  t.same(
    (await world.texts('morning-brief')).map((text) => text.includes('Parcel')),
    [true, false],
  );
});

t.test('a new home does not push over the backups of an old one, and one with none says so', async (t) => {
  const remote = makeRemote(t);
  const [first, second] = [1, 2].map((n) =>
    makeWorld(t, { config: `backup: { remote: "${remote}" }`, files: { 'todo.txt': `${n}` } }),
  );
  await first.do(run, BACKUP, '2027-01-04T12:00Z');
  await t.rejects(second.do(run, BACKUP, '2027-01-05T12:00Z'), /daybell restore --from/);
  t.equal(git(remote, 'show', 'main:todo.txt'), '1');
  t.match(await daybell(['restore', '--yes', '--home', makeFolder(t).path]), {
    code: 2,
    stderr: /has no backup/,
  });
  t.match(await cliFor(second).run('restore', '--yes'), { code: 0, stderr: /own backups.*--from/ });

  const third = makeWorld(t, { config: `backup: { remote: "${remote}" }` });
  t.match(await cliFor(third).json('restore', '--yes'), { files: { length: 1, 0: 'todo.txt' } });
});

t.test(
  'a secret URL stays out when it has a space, is folded, or is noted with another scheme',
  async (t) => {
    const config = `backup:
calendars:
  - url: http://127.0.0.1:9/My Cal/SECRET-A.ics
  - url: "http://127.0.0.1:9/feed/\\
      SECRET-B.ics"
  - url: webcal://127.0.0.1:9/SECRET-C.ics
`;
    const world = makeWorld(t, { config, files: { 'todo.txt': 'Share http://127.0.0.1:9/SECRET-C.ics' } });
    await world.do(run, BACKUP, '2027-01-04T12:00Z');
    const history = git(world.file('backup'), 'log', '--patch');
    t.equal(history.match(/hidden\.invalid/g).length, 3);
    t.notMatch(history, 'SECRET');
  },
);
