import { appendFileSync, readdirSync, statSync } from 'node:fs';
import t from 'tap';
import { iso } from '../../rules/time.ts';
import { newWatch } from '../../skills/watch-prs/commands.ts';
import { logActivity, readActivity, readActivityAsJson } from '../../state/activity.ts';
import { activity, exportActivity } from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { DAY, HOUR, MINUTE, makeWorld, skillsWith } from '../support/world.ts';

const MIB = 2 ** 20;
const run = (started_at, more) => ({
  skill: 'heartbeat',
  occurrence: started_at,
  started_at,
  outcome: 'ok',
  zone: 'UTC',
  duration_ms: 60,
  ...more,
});
const sizeOf = (home) =>
  readdirSync(home.file('logs')).reduce((sum, name) => sum + statSync(home.file(`logs/${name}`)).size, 0);

t.test('runs come back oldest first, past torn and foreign lines, and between two instants', async (t) => {
  const home = makeFolder(t);
  const times = ['2027-01-31T10:00:00Z', '2027-01-31T10:00:00.500Z', '2027-02-01T00:00:00Z'];
  const runs = times.map((time, index) => run(time, index === 1 && { zone: 'Etc/GMT+5', detail: 'a "b"' }));
  logActivity(home.path, runs[1]);
  appendFileSync(home.file('logs/activity-2027-01.jsonl'), `\n{"skill":"hea\n{"started_at":"${times[0]}"}`);
  logActivity(home.path, runs[0]);
  logActivity(home.path, runs[2]);
  const [, second, third] = times.map(Date.parse);
  t.strictSame(readActivity(home.path, {}), runs);
  t.strictSame(JSON.parse(readActivityAsJson(home.path, {})), runs);
  t.equal(readActivityAsJson(home.path, { skill: 'heart' }), '[]');
  t.same(readActivity(home.path, { limit: 2 }), runs.slice(1));
  t.same(readActivity(home.path, { since: second }), runs.slice(1));
  t.same(readActivity(home.path, { since: second, until: third }), [runs[1]]);

  home.write('logs/activity-2026-12.jsonl/unreadable', '');
  home.write('logs/activity-2027-03.jsonl/unreadable', '');
  t.same(
    readActivity(home.path, { since: second, until: third + DAY }),
    runs.slice(1),
    'no other month is read',
  );
});

t.test('three years of polling crowd out only old polls', async (t) => {
  const home = makeFolder(t);
  // A day's polls as one line, at the size of one watch checked every 5 minutes.
  const poll = { skill: 'watch-prs', events: [{ kind: 'check', detail: 'x'.repeat(288 * 400) }] };
  const notice = { skill: 'watch-prs', events: [{ kind: 'notification', detail: 'watch-prs:1' }] };
  const days = Array.from({ length: 3 * 365 }, (_, index) => iso(Date.UTC(2027, 0, 1 + index)));
  logActivity(home.path, run(days[0], notice));
  logActivity(home.path, run(days[0], { outcome: 'failed' }));
  for (const day of days) {
    logActivity(home.path, run(day, { skill: 'morning-brief', occurrence: day.slice(0, 10) }));
    logActivity(home.path, run(day, poll));
  }
  t.ok(sizeOf(home) < 45 * MIB);
  t.equal(readActivity(home.path, { skill: 'morning-brief' }).length, days.length);
  t.match(readActivity(home.path, { until: Date.parse(days[1]) }), [
    notice,
    { outcome: 'failed' },
    { skill: 'morning-brief' },
  ]);
  t.equal(readActivity(home.path, { skill: 'watch-prs', since: Date.parse(days.at(-300)) }).length, 300);
});

t.test(
  'one month cannot outgrow the limit, the heartbeat is not alarmed, and age drops nothing',
  async (t) => {
    const world = makeWorld(t, {
      config: 'heartbeat: { log_limit_mib: 1, disk_warn_percent: 101, disk_critical_percent: 101 }',
    });
    logActivity(world.path, run('2020-01-01T00:00:00Z'));
    const failure = { skill: 'noisy', outcome: 'failed', detail: 'x'.repeat(MIB) };
    const times = Array.from({ length: 60 }, (_, index) => iso(Date.UTC(2027, 0, 1) + index * HOUR));
    for (const time of times.slice(0, 30)) logActivity(world.path, run(time, failure));
    t.equal(readActivity(world.path, {}).length, 31);
    for (const time of times.slice(30)) logActivity(world.path, run(time, failure));
    t.ok(sizeOf(world) < 45 * MIB);
    t.same(
      world.activity('noisy').map(({ started_at }) => started_at),
      times.slice(-40),
    );
    await world.tick('2027-01-04T12:00Z');
    t.same(await world.texts('heartbeat'), []);
  },
);

t.test('the filters find checks, failures, retries and notifications', async (t) => {
  let attempts = 0;
  const skills = skillsWith('morning-brief', (context, run) => {
    if (++attempts === 1) throw new Error('the calendar is on fire');
    return run(context);
  });
  const world = makeWorld(t, { skills, zone: 'Asia/Tokyo' });
  // The failure and its retry fall in different months' files.
  const failedAt = Date.parse('2027-01-31T23:59Z');
  await world.tickEvery(MINUTE, failedAt, failedAt + MINUTE);
  const events = [
    { kind: 'check', subject: 'w1', detail: 'failing \u001b[2J', evidence: ['https://example.com/run/1'] },
    { kind: 'failure', subject: 'w2', detail: 'the server answered 500' },
  ];
  logActivity(world.path, run('2027-02-02T01:00:00Z', { skill: 'watch-prs', events }));
  logActivity(world.path, run('2027-02-02T02:00:00Z', { skill: 'owner', occurrence: 'manual' }));
  const ask = (input) => world.ask(activity, input, '2027-02-02T03:00Z');
  const found = async (input) => (await ask(input)).json.map(({ skill, outcome }) => `${skill} ${outcome}`);

  t.same(await found({ kind: 'failure' }), ['morning-brief failed', 'watch-prs ok']);
  t.same(await found({ outcome: 'Failed' }), ['morning-brief failed']);
  t.same(await found({ kind: 'retry', since: '2027-02-01T00:00Z' }), ['morning-brief ok']);
  t.match((await ask({ kind: 'retry' })).text(), /\n {2}retry: .* failed: the calendar is on fire$/);
  t.match((await ask({ kind: 'notification', skill: 'morning-brief' })).text(), /\n {2}notification: Monday/);
  t.match(
    (await ask({ subject: 'W1' })).text(),
    /ok\n {2}check w1: failing \[2J\n {4}https:\/\/example.com\/run\/1$/,
  );
  t.same((await ask({ subject: 'w2', kind: 'failure' })).json[0].events, [events[1]]);
  t.equal((await ask({ subject: 'w1', kind: 'failure' })).text(), 'No run matches.');
  t.same(await found({ kind: 'failure', last: '1' }), ['watch-prs ok']);
  t.same(await found({ since: 'today' }), ['watch-prs ok', 'owner ok']);
  t.same(await found({ since: '3h', until: '90m' }), ['watch-prs ok']);
  t.same(await found({ skill: 'morning-brief', until: '2027-01-31' }), [], 'a date is the owner’s');
  t.same(await found({ skill: 'Owner' }), ['owner ok']);

  for (const input of [{}, { skill: 'deliver' }, { kind: 'retry' }, { last: '2' }]) {
    const { jsonText } = await world.ask(exportActivity, input);
    t.same(jsonText(), JSON.stringify((await ask(input)).json));
  }

  const url = 'https://github.com/acme/rocket/pull/7';
  const watch = { ...newWatch([], { url, until: '2027-03-01T00:00:00Z', notify: [] }, failedAt), id: 'w1' };
  world.write(
    'state/watches.json',
    JSON.stringify({ schema_version: 1, watches: [watch], rate_limit: null }),
  );
  for (const typed of ['w1', `${url}/files`, 'Acme/rocket#7'])
    t.same((await ask({ watch: typed })).json[0].events, [events[0]]);

  await t.rejects(ask({ watch: 'acme/rocket#8' }), /not in `daybell watch list`/);
  await t.rejects(ask({ skill: 'hartbeat' }), /Did you mean heartbeat/);
  await t.rejects(ask({ kind: 'errors' }), /kind: "errors" is not one of: check, failure/);
  await t.rejects(ask({ since: '03/04/2027' }), /could be/);
  await t.rejects(ask({ since: 'today', until: 'yesterday' }), /--since must be before --until/);
});
