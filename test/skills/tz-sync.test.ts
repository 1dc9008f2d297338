import t from 'tap';
import { pinZone } from '../support/commands.ts';
import { HOUR, makeWorld, skillsWith } from '../support/world.ts';

const changes = async (world) => (await world.texts('tz-sync')).map((text) => /to (\S+)/.exec(text)[1]);

t.test('one notice for each change of a journey, with no stop at home between its flights', async (t) => {
  const world = makeWorld(t, {
    zone: 'America/Chicago',
    config: `travel:
  stays:
    - { zone: Europe/Berlin, from: 2027-01-04T09:00Z, to: 2027-01-04T18:00Z }
    - { zone: Asia/Tokyo, from: 2027-01-05T06:00Z, to: 2027-01-05T12:00Z }`,
  });
  await world.tickEvery(HOUR, '2027-01-04T06:00Z', '2027-01-05T15:00Z');
  t.same(await changes(world), ['Europe/Berlin', 'Asia/Tokyo', 'America/Chicago']);
  t.match(world.json('state/task-tz-state.json'), {
    home_tz: 'America/Chicago',
    current_tz: 'America/Chicago',
  });
});

t.test('the same change made twice is told twice, and no change is not told', async (t) => {
  const world = makeWorld(t);
  for (const zone of ['Asia/Tokyo', 'asia/tokyo', undefined, 'Asia/Tokyo'])
    await world.do(pinZone, { zone }, '2027-01-04T12:00Z');
  t.same(await changes(world), ['Asia/Tokyo', 'UTC', 'Asia/Tokyo']);
});

t.test('a run that dies between its notice and its state does not repeat the notice', async (t) => {
  let dies = true;
  const skills = skillsWith('tz-sync', (context, run) =>
    run({
      ...context,
      send: async (message) => (await context.send(message)) && dies && Promise.reject(new Error('died')),
    }),
  );
  const world = makeWorld(t, { skills });
  t.match((await world.do(pinZone, { zone: 'Asia/Tokyo' }, '2027-01-04T12:00Z')).failures, [/died/]);
  dies = false;
  await world.tick('2027-01-04T12:15Z');
  t.same(await changes(world), ['Asia/Tokyo']);
  t.equal(world.json('state/task-tz-state.json').current_tz, 'Asia/Tokyo');
});
