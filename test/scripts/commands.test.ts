import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { listSkills, run, simulate } from '../support/commands.ts';
import { ROOT, until } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';

const withCommands = (t, commands, options = {}) =>
  makeWorld(t, { config: `commands: ${JSON.stringify(commands)}`, ...options });
const outputOf = async (t, command, options) => {
  const world = withCommands(t, [{ name: 'it', at: '06:00', ...command }], options);
  return (await world.do(run, { skill: 'it' }, '2027-01-04T05:00Z')).json.data.output;
};

t.test('the manual’s commands are scheduled', async (t) => {
  const config = readFileSync(join(ROOT, 'docs/writing-a-skill.md'), 'utf8')
    .split('```yaml')[1]
    .split('```')[0];
  const { json } = await makeWorld(t, { config }).ask(
    simulate,
    { from: '2027-01-04', to: '2027-01-05' },
    '2027-01-01',
  );
  t.same(
    json.filter(({ skill }) => /^d/.test(skill)).map(({ skill, at }) => `${skill} ${at}`),
    ['downloads 2027-01-04T07:45:00Z', 'disk 2027-01-04T09:00:00Z', 'downloads 2027-01-05T07:45:00Z'],
  );
});

t.test('a command that a backup left incomplete is held, and named', async (t) => {
  const world = withCommands(t, [{ name: 'it', run: 'mkdir secret-left-out', at: '06:00' }]);
  for (const time of ['05:00', '06:00']) await world.tick(`2027-01-04T${time}Z`);
  t.notOk(existsSync(world.file('secret-left-out')));
  t.match(
    (await world.texts('heartbeat')).join('\n'),
    /\bit\b.*replace secret-left-out with what was there/s,
  );
});

t.test('a command inherits the proxy, whose password is taken out of what it prints', async (t) => {
  t.teardown(() => delete process.env.all_proxy);
  for (const scheme of ['http://', '']) {
    process.env.all_proxy = `${scheme}ada:k7%21Qx9-marked@127.0.0.1:3128`;
    t.match(await outputOf(t, { run: 'echo "$all_proxy"' }), /\[secret\]@127\.0\.0\.1:3128$/);
  }
});

t.test('output is a message or the brief’s section, once, and the latest after downtime', async (t) => {
  const world = withCommands(t, [
    { name: 'says', run: ['echo', '$HOME; *'], cron: '0 */2 * * *' },
    { name: 'quiet', run: 'echo " "', at: '06:00' },
    {
      name: 'counts',
      run: 'echo x >> tally; grep -c x tally; echo; echo end',
      cron: '0 * * * *',
      section: 'Tally',
    },
  ]);
  await world.ask(run, { skill: 'counts' }, '2027-01-04T01:00Z');
  t.notOk(existsSync(world.file('tally')), 'a dry run starts nothing');
  for (const time of ['01:00', '01:01', '08:10']) await world.tick(`2027-01-04T${time}Z`);
  t.same(
    world.runs('says').map(([occurrence]) => occurrence),
    ['2027-01-04T00:00', '2027-01-04T08:00'],
  );
  t.same(await world.texts('says'), ['$HOME; *', '$HOME; *']);
  t.same([await world.texts('quiet'), world.runs('quiet').length], [[], 1]);
  t.match(await world.texts('morning-brief'), [/\n\nTally\n• 2\n• end$/]);
});

t.test('output is plain and bounded, and secrets stay out unless named', async (t) => {
  t.equal(
    await outputOf(t, {
      run: String.raw`printf '\n  \033[1mA\033[0m  b\r\n\033]0;title\007\b10%%\r100%%\n\n'`,
    }),
    '  A  b\n100%',
  );
  t.match(
    await outputOf(t, { run: 'yes | head -c 3000000' }),
    /^(y\n){4000}…\n\(The rest of the output was cut.\)$/,
  );
  t.equal(await outputOf(t, { run: ['sh', '-c', 'echo Berlin', 'https://example.com/Berlin'] }), 'Berlin');

  process.env.DAYBELL_OTHER = 'not for it';
  t.teardown(() => delete process.env.DAYBELL_OTHER);
  const files = { 'secrets.env': 'DAYBELL_KEY=hunter22' };
  const line = 'echo "<$DAYBELL_KEY> <$DAYBELL_OTHER>"';
  t.equal(await outputOf(t, { run: line }, { files }), '<> <>');
  t.equal(await outputOf(t, { run: line, secrets: 'key' }, { files }), '<[secret]> <>');
  await t.rejects(outputOf(t, { run: line, secrets: 'key' }), /DAYBELL_KEY is not set/);
  await t.rejects(
    outputOf(t, { run: ['no-such-program'] }),
    /could not be started \(ENOENT\). Give its full path/,
  );
});

t.test(
  'a failure is told once with the end of stderr, and retried unless that is switched off',
  async (t) => {
    const fails = 'echo partial; seq 50000 >&2; echo disk full >&2; exit 3';
    const world = withCommands(t, [
      { name: 'again', run: fails, at: '06:00' },
      { name: 'once', run: fails, at: '06:00', retry: 'no' },
      { name: 'backup', run: 'true', at: '06:00' },
    ]);
    for (const time of ['06:00', '06:01', '06:15']) await world.tick(`2027-01-04T${time}Z`);
    t.same(
      [world.activity('again').length, world.activity('once').length, await world.texts('again')],
      [3, 1, []],
    );
    const told = (await world.texts('heartbeat')).sort();
    t.equal(told.length, 3);
    t.match(told, [
      /^Your command backup cannot run. .* taken by Daybell itself/,
      /^again failed .*exit code 3: .* 50000 disk full\. See/,
      /^once failed/,
    ]);
    t.match(
      (await world.ask(listSkills, {})).text(),
      /again +command +daily at 06:00 +Mon 4 Jan 06:15 failed/,
    );
  },
);

t.test('a mistake in an entry names its line', async (t) => {
  for (const [entry, reason] of [
    ['run: ls', /either "at"/],
    ['run: ls, cron: "0 25 * * *"', /hour field/],
    ['at: 6am', /Give "run" a shell line/],
    ['run: ls, at: 6am, time_limit: 5ms', /not a time limit/],
    ['run: ls, at: 6am, zone: Mars', /Mars/],
  ]) {
    const world = makeWorld(t, { config: `commands:\n  - { name: it, ${entry} }` });
    await t.rejects(world.ask(listSkills, {}), new RegExp(`line 3: .*${reason.source}`), entry);
  }
});

t.test('a command that is still running holds up neither the heartbeat nor the brief', async (t) => {
  const gated = (name) => `touch ${name}; while [ -e gate ]; do sleep 0.05; done`;
  const world = withCommands(t, [
    { name: 'long', run: gated('long'), at: '07:45' },
    { name: 'often', run: gated('often'), cron: '30,59 7 * * *', output: 'brief' },
  ]);
  await world.tick('2027-01-04T07:30Z');
  world.write('gate', '');
  const ticks = [];
  for (const [name, time] of Object.entries({ long: '07:45', often: '07:59' })) {
    rmSync(world.file(name), { force: true });
    ticks.push(world.tick(`2027-01-04T${time}Z`));
    await until(`${name} has started`, () => existsSync(world.file(name)));
  }
  await world.tick('2027-01-04T08:00Z');
  t.same([world.runs('heartbeat').length, world.runs('morning-brief').length], [3, 1]);
  rmSync(world.file('gate'));
  await Promise.all(ticks);
  t.same([world.runs('long').length, world.runs('often').length], [1, 2]);
});
