import { hash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import t from 'tap';
import { logOwnerCommand } from '../../scripts/runner/command-context.ts';
import { timeInRow } from '../../skills/pet/owner-activity.ts';
import { natureOf, TIERS } from '../../skills/pet/species.ts';
import { card } from '../../skills/pet/wording.ts';
import { commandNamed, run } from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { cliFor, DAYBELL, startCommand } from '../support/processes.ts';
import { HOUR, makeWorld } from '../support/world.ts';

const HATCHED = '2027-01-04T08:00Z';
const IDENTITY = 'state/skills/pet/identity.json';
const ADAPTATION = 'state/skills/pet/adaptation.json';

async function withPet(t, options) {
  const world = makeWorld(t, options);
  const { json: hatched } = await world.do(commandNamed('pet show'), {}, HATCHED);
  return { world, hatched };
}

t.test('every species comes up at its odds, and fits its card', async (t) => {
  const drawn = Array.from({ length: 30_000 }, (_, index) => natureOf(hash('sha256', `salt ${index}`)));
  const odds = { Common: 50 / 3, Uncommon: 10, Rare: 15, Legendary: 2.5 };
  for (const { tier, species } of TIERS.flatMap((row) =>
    row.species.map((one) => ({ ...row, species: one })),
  )) {
    const share = drawn.filter((nature) => nature.species === species && nature.tier === tier).length / 300;
    t.ok(Math.abs(share - odds[tier]) < 0.7, `${species}: ${share}%`);
    const lines = card({
      species,
      tier,
      bond_days: 1,
      check_ins: 0,
      personality: 'devoted, a dusk-wanderer',
    }).split('\n');
    t.same(
      lines.filter((line) => !/^[+|][ -~]{52}[+|]$/.test(line)),
      [],
    );
  }
});

t.test('it is off until first used, and then only its adaptation changes', async (t) => {
  const world = makeWorld(t);
  await world.tick('2027-01-03T23:00Z');
  t.ok((await world.ask(commandNamed('pet show'), { selfCheck: true })).json.every(({ holds }) => holds));
  await t.rejects(world.ask(commandNamed('pet lineage'), {}), /no pet here yet/);
  t.notOk(existsSync(world.file('state/skills')));

  const twins = await Promise.all([1, 2, 3].map(() => world.do(commandNamed('pet show'), {}, HATCHED)));
  t.equal(new Set(twins.map(({ json }) => json.id)).size, 1, 'three first uses at once hatch one pet');
  const identity = world.read(IDENTITY);
  for (let day = 10; day < 20; day++)
    await world.do(commandNamed('pet check-in'), {}, `2027-01-${day}T08:00Z`);
  const shown = await world.do(commandNamed('pet show'), {});
  t.match(shown.json, { bond_days: 15, check_ins: 10, activity: 0, personality: 'friendly, an early riser' });
  t.match(shown.text(), /Bond +15 days.*You own its data.*If the project/s);
  t.same(
    (await world.ask(commandNamed('pet lineage'), {})).json.drift.map(({ personality }) => personality),
    ['shy', 'curious', 'curious, an early riser', 'friendly, an early riser'],
  );

  t.match((await world.do(commandNamed('pet reset'), {})).json, {
    id: shown.json.id,
    bond_days: 0,
    check_ins: 0,
    personality: 'shy',
  });
  t.equal(world.read(IDENTITY), identity);
  const logged = world.activity('pet').flatMap(({ events }) => events);
  t.same(
    logged.map(({ detail }) => detail),
    ['pet hatch', ...Array(10).fill('pet check-in'), 'pet reset'],
  );
  await world.do(run, { skill: 'pet' });
  t.match(world.activity('pet').at(-1).events.at(-1), { detail: 'pet sync', evidence: [/^sha256:/] });
  t.match(logged[0].evidence, [/^sha256:[0-9a-f]{64}$/]);
});

t.test('a check-in that hatches it says so, and logs both', async (t) => {
  const world = makeWorld(t);
  t.match((await world.do(commandNamed('pet check-in'), {}, HATCHED)).text(), /It has just hatched.$/);
  t.match(world.read('logs/activity-2027-01.jsonl'), /pet hatch.*pet check-in/s);
});

t.test('the self-check fails for a species that was edited', async (t) => {
  const { world, hatched } = await withPet(t);
  world.write(IDENTITY, world.read(IDENTITY).replace(hatched.species, 'dragon'));
  const { json, failures } = await world.ask(commandNamed('pet show'), { selfCheck: true });
  t.match(json[0], { rule: /species/, holds: false });
  t.equal(failures.length, 1);
});

t.test('the owner’s commands count once each, and scheduled runs and its own do not', async (t) => {
  const { world } = await withPet(t);
  const command = (at) => world.do((session) => logOwnerCommand(session, 'task add'), {}, at);
  for (const at of ['2027-01-04T07:00Z', '2027-01-04T09:00Z', '2027-01-04T09:00Z']) await command(at);
  await world.tick('2027-01-04T09:00Z');
  t.match((await world.do(commandNamed('pet sync'), {})).json, { counted: 2, check_ins: 0 });
  await command('2027-01-04T09:00Z');
  t.equal(
    (await world.do(commandNamed('pet check-in'), {}, '2028-01-04T09:00Z')).json.counted,
    1,
    'under a wrong clock',
  );
  await command('2027-01-04T10:00Z');
  t.match((await world.do(commandNamed('pet sync'), {})).json, { counted: 1, activity: 4 });
  t.equal((await world.do(commandNamed('pet sync'), {})).json.counted, 0);
});

t.test('a file of messages', async (t) => {
  const { world } = await withPet(t, { config: 'pet: { messages_file: chat.tsv }' });
  t.match(await world.do(commandNamed('pet check-in'), {}), {
    json: { check_ins: 1 },
    warnings: [/chat.tsv does not exist/],
  });

  const rows = [
    'My chat',
    'time\ttext',
    '',
    '2027-01-04T10:00Z\thi',
    '3 more lines',
    '02/01/2027 10:00\tyo',
    '2027-02-01T10:00Z\tlater',
  ];
  world.write('chat.tsv', `\ufeff${rows.join('\r\n')}`);
  t.match(await world.do(commandNamed('pet sync'), {}, '2027-01-05T00:00Z'), {
    json: { counted: 1 },
    warnings: [/line 6 was not counted: .* could be 2027-02-01 or 2027-01-02/],
  });
  world.write('chat.tsv', [...rows, '2027-01-04T09:00Z\tout of order'].join('\n'));
  t.equal((await world.do(commandNamed('pet sync'), {}, '2027-02-02T00:00Z')).json.counted, 2);
  t.notMatch(world.read(ADAPTATION), 'out of order');

  const hours = Array.from({ length: 700 }, (_, hour) => `${Date.parse('2027-03-01') + hour * HOUR}\thello`);
  world.write('chat.tsv', [...rows, ...hours].join('\n'));
  t.equal((await world.do(commandNamed('pet sync'), {}, '2027-06-01T00:00Z')).json.counted, 700);
  t.equal(
    (await world.do(commandNamed('pet sync'), {})).json.counted,
    0,
    'the hours that it has let go are not counted again',
  );

  for (const row of [
    'me\t2027-01-15 10:30\thi',
    '"2027-01-15T09:30:00.000Z",hi',
    '15.01.2027 10:30;hi',
    '1800005400\thi',
    '1800005400\t15 Feb 2027 is my birthday',
    '1234567890\t2027-01-15T09:30Z\thi',
    'Fri, 15 Jan 2027 09:30:00 +0000\thi',
    '[2027-01-15 10:30]\thi',
    'Jan 15, 2027 10:30 AM\thi',
    '1/15/2027, 10:30,hi',
  ])
    t.equal(timeInRow(row, 'Europe/Berlin'), Date.parse('2027-01-15T09:30Z'), row);
});

t.test('a bundle round-trips, and a bad one changes nothing', async (t) => {
  const { world } = await withPet(t);
  const { json: before } = await world.do(commandNamed('pet check-in'), {});
  const folder = makeFolder(t);
  const file = folder.file('pet.json');
  await world.ask(commandNamed('pet export'), { file });
  await t.rejects(world.ask(commandNamed('pet export'), { file }), /already exists/);
  const bundle = folder.read('pet.json');

  const other = makeWorld(t);
  const untouched = other.snapshot();
  for (const [text, fault] of [
    [bundle.slice(0, 200), /not whole JSON/],
    ['[]', /not a pet bundle/],
    [bundle.replace('"schema_version": 1', '"schema_version": 2'), /newer Daybell/],
    [bundle.replace('"check_ins": 1', '"check_ins": -1'), /no valid adaptation.check_ins/],
    [bundle.replace('"check_ins": 1', '"check_ins": 9'), /checksum/],
    [bundle + ' '.repeat(2 ** 20), /larger than the limit/],
  ]) {
    folder.write('bad.json', text);
    await t.rejects(other.do(commandNamed('pet import'), { file: folder.file('bad.json') }), fault);
  }
  t.same(other.snapshot(), untouched);

  folder.write(
    'resaved.json',
    `\ufeff${JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(bundle)).reverse()))}\r\n`,
  );
  t.match(
    before,
    (await other.do(commandNamed('pet import'), { file: folder.file('resaved.json') }, HATCHED)).json,
  );
  t.same(other.snapshot('state/skills'), world.snapshot('state/skills'));

  const { world: taken } = await withPet(t);
  const resident = taken.snapshot();
  await t.rejects(taken.do(commandNamed('pet import'), { file }), /Another pet lives here/);
  t.same(taken.snapshot(), resident);
});

t.test('transfer wipes only after the species is typed and the bundle is safe', async (t) => {
  const { world, hatched } = await withPet(t);
  const { salt } = world.json(IDENTITY).identity;
  const folder = makeFolder(t);
  const transfer = (typed, ...args) => {
    const { child, ended } = startCommand(
      [process.execPath, DAYBELL, 'pet', 'transfer', ...args, '--home', world.path],
      {},
      'pipe',
    );
    child.stdin.on('error', () => {}).end(typed);
    return ended;
  };
  const file = folder.file('pet.json');
  const refused = await Promise.all([
    transfer('', file),
    transfer('yes\n', file),
    transfer('', file, '--yes'),
    transfer(`${hatched.species}\n`, folder.file('missing/pet.json')),
  ]);
  t.same(
    refused.map(({ code }) => code),
    [1, 1, 2, 1],
  );
  t.same([world.json(IDENTITY).identity.salt, folder.snapshot()], [salt, {}]);

  world.write(IDENTITY, world.read(IDENTITY).slice(0, -3));
  t.equal((await transfer(`${hatched.species}\n`, file)).code, 0);
  t.equal(readdirSync(world.file('state/damaged')).length, 1);
  t.notMatch(JSON.stringify(world.snapshot()), salt, 'not even in the last good copy, or a damaged one');
  const cli = cliFor(world);
  t.equal((await cli.json('pet', 'import', file)).id, hatched.id);
  await cli.run('note', 'Fed the pet', '--now', HATCHED);
  t.equal((await cli.json('pet', 'sync', '--now', HATCHED)).counted, 1, 'a command that writes is activity');
});
