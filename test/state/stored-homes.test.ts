// Each folder in fixtures/homes is a home as a release wrote it. None may be edited: a new format adds
// a folder, and a migration for those that are there. `next` has only the formats that are not yet released.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { filesOf, partiesWith } from '../../scripts/commands/parties.ts';
import { SKILLS } from '../../scripts/runner/built-in.ts';
import { inbox, inboxMonths } from '../../state/files/inbox.ts';
import { removals } from '../../state/files/removals.ts';
import { Store } from '../../state/store.ts';
import { listApprovals, listMemory, listWatches, showPet } from '../support/commands.ts';
import { cliFor, ROOT } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';

const HOMES = join(ROOT, 'test', 'fixtures', 'homes');
const FILES = filesOf(partiesWith(SKILLS)).filter((file) => file !== inbox);

function open(t, release) {
  const world = makeWorld(t);
  cpSync(join(HOMES, release), world.path, { recursive: true });
  return world;
}

t.test('every state file, at its present version, is in some stored home', async (t) => {
  const homes = readdirSync(HOMES).map((release) => open(t, release));
  const isIn = ({ name, version }, home) =>
    existsSync(home.file(`state/${name}`)) && home.json(`state/${name}`).schema_version === version;
  t.same(
    FILES.filter((file) => !homes.some((home) => isIn(file, home))).map(({ name }) => name),
    [],
  );
});

t.test('0.1.0 opens whole', async (t) => {
  const world = open(t, '0.1.0');
  const store = new Store(world.path, { preview: true });
  for (const file of [...FILES.filter((file) => file !== removals), ...inboxMonths(world.path)]) {
    const { schema_version, ...stored } = world.json(`state/${file.path ?? file.name}`);
    t.has(await store.read(file), stored, file.name);
  }
  t.same([...store.damaged], []);
  t.equal(world.activity().length, world.read('logs/activity-2027-01.jsonl').trim().split('\n').length);

  t.match((await world.ask(listMemory, {}, '2027-01-03T14:00Z')).text(), /I prefer an aisle seat/);
  t.match((await world.ask(listApprovals, {})).json, [{ status: 'pending', scope: { due: '2027-03-15' } }]);
  t.match((await world.ask(listWatches, {})).json, [{ id: 'app-1', status: 'done' }]);
  t.match((await world.ask(showPet, {})).json, {
    check_ins: 1,
    species: world.json('state/skills/pet/identity.json').identity.species,
  });
});

t.test('0.1.0 goes on from where it stopped', async (t) => {
  const world = open(t, '0.1.0');
  // Its services were stand-ins, which are gone.
  world.write('config.yaml', 'home_zone: America/New_York\n');
  world.write('state/watchlist.json', '{"schema_version": 1, "entries": []}');
  const earlier = await world.messages();
  const cli = cliFor(world);
  for (const now of ['2027-01-03T14:00Z', '2027-01-04T13:00Z']) await cli.json('tick', '--now', now);

  t.same((await world.messages()).slice(0, earlier.length), earlier);
  t.same(
    (await world.messages('morning-brief')).map(({ id }) => id.slice(-2)),
    ['02', '03', '04'],
  );
  t.match(await world.texts('reminders'), [/Errand-1000/]);
  t.equal((await world.texts('tally')).at(-1), 'Hello from tally. This is run 3.');
  t.notOk(existsSync(world.file('state/damaged')));
});
