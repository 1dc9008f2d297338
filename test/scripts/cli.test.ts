import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { commandsFor } from '../../scripts/cli/commands.ts';
import { calendar, event } from '../support/calendars.ts';
import { makeFolder, makeHome } from '../support/home.ts';
import { cliFor, daybell, ROOT } from '../support/processes.ts';

const NOW = ['--now', '2027-01-04T08:00:00Z'];
const FILES = {
  'calendars/a.ics': calendar(
    event('Swim', 'DTSTART:20270104T100000Z', 'DTEND:20270104T110000Z'),
    event('Fair', 'DTSTART;VALUE=DATE:20270104'),
  ),
  'todo.txt': '買い物 due:2027年1月4日\n',
};

t.test('a morning, through every command that reports on it', async (t) => {
  const cli = cliFor(makeHome(t, { files: FILES }));
  t.match(await cli.run('why', 'morning-brief', ...NOW), { stdout: /is due and has not run yet/ });
  t.match(await cli.run('tick', ...NOW), {
    code: 0,
    stdout: /^Monday 4 January 2027\n.*Due today\n• 買い物\n$/s,
  });
  t.same(await cli.run('tick', ...NOW), { code: 0, signal: null, stdout: '', stderr: '' });

  const [message, ...others] = await cli.json('inbox');
  t.same([Object.keys(message), others], [['id', 'skill', 'created_at', 'text'], []]);
  t.match(await cli.run('inbox'), { stdout: /^── Mon 4 Jan 08:00 · morning-brief\nMonday/ });
  t.match(
    (await cli.json('activity')).filter(({ skill }) => skill !== 'check-calendar'),
    [
      { skill: 'tz-sync' },
      { skill: 'morning-brief', occurrence: '2027-01-04', started_at: '2027-01-04T08:00:00Z', outcome: 'ok' },
      { skill: 'deliver' },
      { skill: 'heartbeat' },
    ],
  );
  t.match(await cli.run('activity', '--last', '1'), {
    stdout: /^Started.*\nMon 4 Jan 08:00 +heartbeat .* ok\n$/,
  });
  t.match(await cli.json('status', ...NOW), {
    zone: 'UTC',
    zone_source: 'home',
    queued: { length: 0 },
    problems: { length: 0 },
  });
  t.match(await cli.run('status', ...NOW), {
    stdout: /morning-brief +Mon 4 Jan 08:00 ok +Tue 5 Jan 08:00.*Problems: none/s,
  });
  t.match(await cli.run('status', '--now', '2027-01-04T12:00Z'), {
    stdout: /^Overdue.*4 hours ago.*Problems: unknown/s,
  });
  t.match(await cli.run('why', 'morning-brief', ...NOW), {
    stdout: /ran on Mon 4 Jan 08:00.*Next run: Tue 5 Jan 08:00/s,
  });
  t.match(await cli.run('why', 'morning-brief', '--now', '2027-01-05T19:00Z'), {
    stdout: /was missed.*did not run in that time/,
  });
  t.match(await cli.json('agenda', ...NOW), [
    { title: 'Fair', all_day: true, start: '2027-01-04' },
    { title: 'Swim', all_day: false, start: '2027-01-04T10:00:00Z' },
  ]);
});

t.test('run answers as a gate, and does not use up the scheduled run', async (t) => {
  const cli = cliFor(makeHome(t, { files: FILES }));
  const answer = await cli.json('run', 'morning-brief', ...NOW);
  t.same(Object.keys(answer), ['wake_agent', 'data']);
  t.match(answer, { wake_agent: false, data: { date: '2027-01-04', due_today: [{ title: '買い物' }] } });
  await cli.json('tick', ...NOW);
  t.equal((await cli.json('inbox')).length, 2);

  const troubled = cliFor(makeHome(t, { config: 'heartbeat: { disk_warn_percent: 0 }' }));
  t.same(
    [
      (await troubled.json('run', 'heartbeat')).wake_agent,
      (await troubled.json('run', 'heartbeat')).wake_agent,
    ],
    [true, false],
  );
});

t.test('commands that only read change nothing, and create no home', async (t) => {
  const home = makeHome(t, { files: { ...FILES, 'memory/daily/2027-01-01.md': '- 09:00 Old\n' } });
  await cliFor(home).json('tick', ...NOW);
  home.write('state/outbox.json', 'damaged');
  const before = home.snapshot();
  const absent = makeFolder(t).file('absent');
  const dryRuns = [
    'heartbeat',
    'tz-sync',
    'nightly-housekeeping',
    'morning-brief',
    'check-calendar',
    'deliver',
  ].map((skill) => `run ${skill} --dry-run`);
  for (const command of [
    'status',
    'inbox',
    'activity',
    'agenda',
    'task list',
    'outbox',
    'secret list',
    'doctor',
    'service print --kind cron',
    'why deliver',
    'simulate --from 2027-01-01 --to 2027-01-02',
    ...dryRuns,
  ]) {
    const ends = await Promise.all(
      [home.path, absent].map((path) =>
        daybell([...command.split(' '), '--home', path, '--now', '2027-01-06T09:00Z']),
      ),
    );
    t.match(ends, [{ code: 0 }, { code: 0 }], command);
  }
  t.same(home.snapshot(), before);
  t.notOk(existsSync(absent));
});

t.test('simulate follows travel, and a pin overrides it', async (t) => {
  const config = 'travel: { stays: { zone: America/New_York, from: 2027-01-04T12:00Z, to: 2027-01-09 } }';
  const cli = cliFor(makeHome(t, { zone: 'Europe/London', config }));
  const briefs = async () =>
    (await cli.json('simulate', '--from', '2027-01-04T00:00Z', '--to', '2027-01-06T00:00Z')).filter(
      ({ skill }) => skill === 'morning-brief',
    );
  t.same(await briefs(), [
    { skill: 'morning-brief', occurrence: '2027-01-04', at: '2027-01-04T08:00:00Z', zone: 'Europe/London' },
    {
      skill: 'morning-brief',
      occurrence: '2027-01-05',
      at: '2027-01-05T13:00:00Z',
      zone: 'America/New_York',
    },
  ]);
  t.same(await cli.json('tz', 'set', 'asia/tokyo', ...NOW), { zone: 'Asia/Tokyo', zone_source: 'pin' });
  t.match(await briefs(), [{ at: '2027-01-04T23:00:00Z' }, { at: '2027-01-05T23:00:00Z' }]);
  t.match(await cli.json('tz', 'auto', ...NOW), { zone: 'Europe/London' });
});

t.test('the home is private, and keeps the zone of its first start', async (t) => {
  const folder = makeFolder(t);
  t.match(await daybell(['task', 'add', 'Buy', 'milk'], { HOME: folder.path, TZ: 'Asia/Tokyo' }), {
    code: 0,
    stdout: 'Added 1: Buy milk',
  });
  t.equal(statSync(folder.file('.daybell')).mode & 0o777, 0o700);
  await daybell(['tick'], { HOME: folder.path, TZ: 'Asia/Tokyo' });
  const { stdout } = await daybell(['status', '--json'], {
    DAYBELL_HOME: folder.file('.daybell'),
    TZ: 'Europe/Paris',
  });
  t.equal(JSON.parse(stdout).zone, 'Asia/Tokyo');
});

t.test('a machine with no known zone still answers a command that is given one', async (t) => {
  const machine = { HOME: makeFolder(t).path, TZ: 'Nowhere' };
  t.match(await daybell(['agenda'], machine), { code: 2, stderr: 'time zone is unknown' });
  t.match(await daybell(['agenda', '--zone', 'Asia/Tokyo'], machine), { code: 0, stdout: 'Asia/Tokyo' });
});

t.test('bad usage exits with 2, and a failure with 1, on stderr alone', async (t) => {
  const home = makeHome(t);
  for (const [command, code, stderr] of [
    ['stats', 2, /Did you mean/],
    ['run brief', 2, /Did you mean morning-brief/],
    ['tz set Berlin', 2, /Did you mean Europe\/Berlin/],
    ['status --now yesterday', 2, /not an instant/],
    ['status --now 2027-02-30T00:00Z', 2, /not an instant/],
    ['agenda --day 01/02/2027', 2, /could be/],
    ['simulate --from 2027-01-01', 2, /--to/],
    ['simulate --from 2027-01-01 --to 2099-01-01', 2, /At most 5 years/],
    ['inbox --last none', 2, /whole number/],
    ['agenda missing.ics --json', 1, /missing\.ics: there is no such file/],
  ]) {
    t.match(await cliFor(home).run(...command.split(' ')), { code, stdout: /^$/, stderr }, command);
  }
  t.match(await daybell(['tick', ...NOW], { DAYBELL_HOME: home.path }), {
    code: 2,
    stderr: /needs an explicit --home/,
  });
  t.match(await daybell(['tick', '--home', join(ROOT, 'my-home')]), {
    code: 2,
    stderr: /inside Daybell's own folder/,
  });
});

t.test('under system cron, a broken configuration exits with 2 and the brief still goes', async (t) => {
  const home = makeHome(t);
  const cli = cliFor(home);
  await cli.json('tick', '--now', '2027-01-04T07:00Z');
  home.configure('oops: 1');
  t.match(await cli.run('tick', ...NOW), { code: 2, stdout: /^Monday/, stderr: /line 2: Unknown key/ });
  t.match(await cli.run('task', 'add', 'More'), { code: 2 });
  t.match(await cli.run('inbox'), { code: 0 });
});

t.test('the demo plays a flight, and leaves nothing', async (t) => {
  const folder = makeFolder(t);
  const { code, stdout } = await daybell(['demo', '--json', ...NOW], {
    TMPDIR: folder.path,
    HOME: folder.path,
  });
  t.equal(code, 0);
  t.same(
    JSON.parse(stdout).map(({ text }) => text.split(/ 2027| from/)[0]),
    [
      'Monday 4 January',
      'Tuesday 5 January',
      'Time zone changed',
      'Wednesday 6 January',
      'Thursday 7 January',
    ],
  );
  t.same(folder.snapshot(), {});
});

t.test('every command’s help has its example', async (t) => {
  for (const { usage, example = '' } of await commandsFor()) {
    const words = usage.split(' ').filter((word) => /^\w/.test(word));
    t.match(await daybell([...words, '--help']), { code: 0, stdout: `daybell ${example}` });
  }
  t.match(
    (await daybell(['watch', '--help'])).stdout,
    /Examples:\n {2}daybell watch list\n/,
    'and a group has all of its own',
  );
});
