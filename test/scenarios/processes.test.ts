import { existsSync } from 'node:fs';
import t from 'tap';
import { processStart } from '../../state/claims.ts';
import { status, why } from '../support/commands.ts';
import { buildFixture, cliFor, isGone, startNode, until } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';

const faultyTick = buildFixture(t, 'faulty-tick');
const EIGHT = '2027-01-04T08:00:00Z';
// Much of their time goes in waiting for a time limit.
t.jobs = 3;

function setUp(t) {
  const home = makeWorld(t);
  return {
    home,
    startFaulty: (FAULT, now = EIGHT) => startNode(t, [faultyTick, home.path, now], { FAULT }),
    briefs: () => home.messages('morning-brief'),
    outcomes: (skill) => home.activity(skill).map(({ outcome }) => outcome),
  };
}

function editClaim(home, change) {
  const runs = home.json('state/runs.json');
  Object.assign(runs.skills['morning-brief'].attempt.claim, change);
  home.write('state/runs.json', JSON.stringify(runs));
}

t.test(
  'the process dies after the brief is queued and before the run is closed; five restarts; one brief',
  async (t) => {
    const { home, startFaulty, briefs, outcomes } = setUp(t);
    for (let restart = 0; restart < 5; restart++)
      t.match(await startFaulty('morning-brief:power-cut').ended, { signal: 'SIGKILL' });
    await home.tick(EIGHT);
    t.equal((await briefs()).length, 1);
    t.same(outcomes('morning-brief'), [...Array(5).fill('killed'), 'ok']);
    t.equal((await home.messages()).length, 1, 'and no alarm');
  },
);

t.test('such a brief is delivered, and not called missed, when the restart comes after 18:00', async (t) => {
  const { home, startFaulty, outcomes } = setUp(t);
  await startFaulty('morning-brief:power-cut').ended;
  await home.tick('2027-01-04T19:00Z');
  t.match(await home.messages(), { length: 1, 0: { skill: 'morning-brief' } });
  t.same(outcomes('morning-brief'), ['killed']);
});

t.test('a claim whose process id another program now has is taken over', async (t) => {
  const { home, startFaulty, outcomes } = setUp(t);
  await startFaulty('morning-brief:power-cut').ended;
  editClaim(home, { pid: process.pid });
  await home.tick(EIGHT);
  t.same(outcomes('morning-brief'), ['killed', 'ok']);
});

t.test('a live holder’s claim is not, whatever the clock says, until its lease runs out', async (t) => {
  const { home, startFaulty, briefs, outcomes } = setUp(t);
  const holder = startFaulty('morning-brief:wait');
  await until('the brief is running', () => existsSync(home.file('waiting')));
  await home.tick('2027-01-04T12:00Z');
  t.same(await briefs(), []);
  t.match((await home.ask(why, { skill: 'morning-brief' }, EIGHT)).json, { standing: 'running' });

  editClaim(home, { lease_ends: 0 });
  await home.tick('2027-01-04T12:01Z');
  home.write('go', '');
  await holder.ended;
  t.equal((await briefs()).length, 1);
  t.same(outcomes('morning-brief')[0], 'stuck');
});

t.test('a skill that hangs is stopped with all it started, is reported, and harms no other', async (t) => {
  const { home, startFaulty, briefs } = setUp(t);
  await home.tick('2027-01-03T22:00Z');
  t.match(await startFaulty('nightly-housekeeping:spin').ended, { code: 0 });
  for (const pid of home.read('pids').split(' ')) await until(`process ${pid} is gone`, () => isGone(pid));
  t.equal((await briefs()).length, 1);
  t.match((await home.ask(status, {}, EIGHT)).json.problems, [
    { id: 'stuck:nightly-housekeeping', text: /time limit of 2 seconds/ },
  ]);
});

t.test('a skill that crashes is reported, and retried', async (t) => {
  for (const [fault, outcome, detail] of [
    ['exit', 'failed', /exit code 7/],
    ['segfault', 'killed', /SIGSEGV/],
  ]) {
    const { home, startFaulty, outcomes } = setUp(t);
    await startFaulty(`morning-brief:${fault}`).ended;
    await home.tick('2027-01-04T08:01Z');
    t.same(outcomes('morning-brief'), [outcome, 'ok']);
    t.match(await home.messages(), [{ text: detail }, { skill: 'morning-brief' }]);
  }
});

t.test('a stopped runner ends its skill and frees its claim; a killed one leaves no orphan', async (t) => {
  for (const [signal, outcome] of [
    ['SIGTERM', 'interrupted'],
    ['SIGKILL', 'killed'],
  ]) {
    const { home, startFaulty, outcomes } = setUp(t);
    const runner = startFaulty('morning-brief:wait');
    await until('the brief is running', () => existsSync(home.file('waiting')) && home.read('waiting'));
    runner.child.kill(signal);
    await runner.ended;
    await until('the skill is gone', () => isGone(home.read('waiting')));
    await home.tick(EIGHT);
    t.same(outcomes('morning-brief'), [outcome, 'ok']);
    t.equal((await home.messages()).length, 1);
  }
});

t.test('eight ticks at once run each skill once, housekeeping before the brief', async (t) => {
  const { home, briefs, outcomes } = setUp(t);
  await home.tick('2027-01-03T22:00Z');
  home.write('todo.txt', 'Learn Welsh');
  await Promise.all(Array.from({ length: 8 }, () => cliFor(home).json('tick', '--now', EIGHT)));
  t.match(await briefs(), { length: 1, 0: { text: /Learn Welsh/ } });
  t.same(['heartbeat', 'nightly-housekeeping', 'morning-brief'].map(outcomes), [
    ['ok', 'ok'],
    ['ok'],
    ['ok'],
  ]);
});

t.test('where there is no /proc, ps tells processes apart', { skip: !existsSync('/bin/ps') }, async (t) => {
  t.match(processStart(process.pid, 'darwin'), /\d\d:\d\d:\d\d/);
  const gone = startNode(t, ['-e', '']);
  await gone.ended;
  t.equal(processStart(gone.child.pid, 'darwin'), undefined);
});
