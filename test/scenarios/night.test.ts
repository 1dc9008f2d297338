import t from 'tap';
import { SKILLS } from '../../scripts/runner/built-in.ts';
import { makeHome } from '../support/home.ts';
import { buildFixture, cliFor, startNode } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';

const ORDER = [
  'check-travel-bookings',
  'check-orders',
  'check-cfps',
  'nightly-housekeeping',
  'check-watchlist',
  'backup',
];
const ofTheNight = (runs) =>
  runs.filter(({ skill }) => ORDER.includes(skill)).map(({ skill, outcome }) => `${skill} ${outcome}`);

t.test(
  'with nothing configured, the night is housekeeping alone, and each step run by hand is quiet',
  async (t) => {
    const cli = cliFor(makeHome(t));
    await cli.json('tick', '--now', '2027-01-04T23:00Z');
    t.same(ofTheNight(await cli.json('activity')), ['nightly-housekeeping ok']);
    for (const skill of ORDER) t.match(await cli.json('run', skill), { wake_agent: false }, skill);
    t.same(await cli.json('inbox'), []);
  },
);

t.test('the steps run in order whichever one fails, and the next brief names it', async (t) => {
  for (const broken of ORDER) {
    const ran = [];
    const run = (name) => async () => {
      ran.push(name);
      if (name === broken) throw new Error('Out of ink.');
      return { summary: '', data: {} };
    };
    const skills = SKILLS.map((skill) =>
      ORDER.includes(skill.name)
        ? { ...skill, isIdle: undefined, load: async () => ({ run: run(skill.name) }) }
        : skill,
    );
    const world = makeWorld(t, { skills });
    await world.tick('2027-01-04T23:00Z');
    t.same(ran, ORDER, broken);
    await world.tick('2027-01-05T08:00Z');
    t.match(await world.texts('morning-brief'), [`• ${broken} failed: Out of ink.`]);
  }
});

t.test('a step that hangs is stopped and named, and the backup still runs', async (t) => {
  const home = makeHome(t, { config: 'check-cfps: { topics: java, base_url: "http://127.0.0.1" }\nbackup:' });
  const cli = cliFor(home);
  await startNode(t, [buildFixture(t, 'faulty-tick'), home.path, '2027-01-04T23:00:00Z'], {
    FAULT: 'check-cfps:spin',
  }).ended;
  t.same(ofTheNight(await cli.json('activity')).sort(), [
    'backup ok',
    'check-cfps stuck',
    'nightly-housekeeping ok',
  ]);
  await cli.json('tick', '--now', '2027-01-05T08:00Z');
  t.match(await cli.json('inbox'), {
    length: 1,
    0: { text: /• check-cfps failed: it was stopped at its time limit/ },
  });
});
