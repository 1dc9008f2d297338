import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import t from 'tap';
import { cfpState } from '../../skills/check-cfps/state.ts';
import { orders } from '../../skills/check-orders/state.ts';
import { travelBookings } from '../../skills/check-travel-bookings/state.ts';
import { watchlist } from '../../skills/check-watchlist/state.ts';
import { watches } from '../../skills/watch-prs/state.ts';
import { dismissals } from '../../state/files/dismissals.ts';
import { Store } from '../../state/store.ts';
import {
  addMemory,
  addReminder,
  approve,
  cancelReminder,
  correctMemory,
  deny,
  dismiss,
  forgetMemory,
  listApprovals,
  listMemory,
  listReminders,
  pinZone,
  removeFromWatchlist,
  revoke,
  run,
} from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { cliFor } from '../support/processes.ts';
import { makeWorld } from '../support/world.ts';

const TODO = 'Renew passport by 25 January\nPay tax by 31 January\n';
const LATER = '2027-01-05T12:00Z';
const restore = (world) => cliFor(world).run('restore', '--yes', '--at', '2027-01-04', '--now', LATER);
const each = async (world, operation, field) =>
  (await world.ask(operation, { all: true })).json.map((item) => item[field]);

function copyOfBackup(t, world) {
  const aside = makeFolder(t).file('backup');
  cpSync(world.file('backup'), aside, { recursive: true });
  return aside;
}

function loseAllButBackup(t, world, aside = copyOfBackup(t, world)) {
  rmSync(world.path, { recursive: true });
  world.write('config.yaml', '');
  renameSync(aside, world.file('backup'));
}

t.test('a restore revives nothing forgotten, corrected, revoked, denied or sent', async (t) => {
  const world = makeWorld(t, { config: 'backup:', files: { 'todo.txt': TODO } });
  await world.do(run, { skill: 'nightly-housekeeping' }, '2027-01-04T12:00Z');
  for (const text of ['Owns a zebra', 'Owns a llama']) await world.do(addMemory, { text });
  for (const text of ['tomorrow 9am call the vet', 'tomorrow 6pm buy hay'])
    await world.do(addReminder, { text });
  const [zebra, llama] = await each(world, listMemory, 'id');
  const [passport, tax] = await each(world, listApprovals, 'id');
  await world.do(approve, { id: passport, later: true });
  await world.do(run, { skill: 'backup' });
  const firstDay = copyOfBackup(t, world);

  t.match(
    (await world.do(forgetMemory, { id: zebra })).text(),
    'Backups made while it was known still hold it',
  );
  await world.do(correctMemory, { id: llama, text: 'Owns a cat' });
  await world.do(addMemory, { text: 'Owns a dog' });
  await world.do(revoke, { id: passport });
  await world.do(deny, { id: tax });
  await world.tick('2027-01-05T09:00Z');
  t.match(await restore(world), { code: 0, stderr: /^$/ });
  await world.tick(LATER);
  t.same(await each(world, listMemory, 'text'), ['Owns a cat', 'Owns a dog', undefined]);
  t.same(await each(world, listApprovals, 'status'), ['revoked', 'denied']);
  t.equal((await world.texts('reminders')).length, 1);
  const outsideBackup = Object.entries(world.snapshot()).filter(([name]) => !name.startsWith('backup/'));
  t.notMatch(
    JSON.stringify(outsideBackup),
    /zebra|llama|Owns a dog.*Owns a dog.*Owns a dog/,
    'nor is there a copy in replaced/',
  );

  loseAllButBackup(t, world, firstDay);
  t.match(await restore(world), {
    code: 0,
    stderr: /^A reminder fell due on Tue 5 Jan 09:00.*call the vet\n$/,
  });
  t.same(await each(world, listApprovals, 'status'), ['expired', 'pending'], 'a grant has to be given again');
  t.same(await each(world, listReminders, 'text'), ['buy hay']);
  await world.tick('2027-01-05T23:00Z');
  t.equal(world.read('todo.txt'), TODO);
});

t.test(
  'the owner’s skills, their state and the tiers come back; the audit and stray secrets stay out',
  async (t) => {
    const tiers = (kid) =>
      JSON.stringify({
        sessions: { 'telegram-2': kid },
        default: 'guest',
        tiers: { owner: ['*'], guest: [] },
      });
    const kept = {
      'skills/_shared/util.js': 'export const a = 1;',
      'state/skills/plants/water.json': '{"schema_version":1,"n":1}',
      'private/tiers.json': tiers('owner'),
    };
    const left = {
      'household-tiers-audit.jsonl': '{}\n',
      'skills/_shared/.env': 'KEY=1',
      'skills/_shared/node_modules/a/index.js': '',
    };
    const world = makeWorld(t, {
      config: 'backup:\nschedule: { plants: "09:00" }\nhousehold: { tiers_file: private/tiers.json }',
      files: {
        ...kept,
        ...left,
        'state/skills/plants/water.json': '{"sche',
        'state/last-good/skills/plants/water.json': kept['state/skills/plants/water.json'],
      },
    });
    await world.do(run, { skill: 'backup' }, '2027-01-04T12:00Z');
    t.notMatch(
      String(execFileSync('git', ['-C', world.file('backup'), 'ls-files'])),
      /audit|\.env|node_modules/,
    );

    world.write('private/tiers.json', tiers('guest'));
    t.match(await restore(world), { code: 0, stderr: /was left as it is/ });
    t.equal(world.read('private/tiers.json'), tiers('guest'));

    loseAllButBackup(t, world);
    t.match(await restore(world), { code: 0, stderr: /is as it was in the backup/ });
    t.same(Object.keys(kept).map(world.read), Object.values(kept));
    t.ok(existsSync(world.file('state/last-good/skills/plants/water.json')));
  },
);

t.test('what the owner took back stays so, though what was merely lost returns', async (t) => {
  const world = makeWorld(t, { config: 'backup:' });
  const store = new Store(world.path);
  const feed = (id) => ({
    id,
    title: id,
    added_at: '2027-01-01T00:00:00Z',
    checked_at: '2027-01-01T00:00:00Z',
    source: { secret: 'DAYBELL_NEWS' },
    keyword: null,
    validators: {},
    seen: [],
  });
  await store.update(watchlist, () => ({ entries: [feed('dropped'), feed('lost')] }));
  await store.update(dismissals, () => ({ dismissed: [{ problem: 'disk', until: null }] }));
  for (const text of ['tomorrow 9am call the vet', 'friday 6pm buy hay', 'friday 7pm feed the cat'])
    await world.do(addReminder, { text }, '2027-01-04T12:00Z');
  await world.do(pinZone, { zone: 'Europe/London' });
  await world.do(run, { skill: 'backup' });

  for (const id of ['vet', 'hay']) await world.do(cancelReminder, { id });
  await world.do(removeFromWatchlist, { entry: 'dropped' });
  await world.do(dismiss, { problem: 'disk', undo: true });
  await cliFor(world).json('tz', 'auto', '--now', '2027-01-04T13:00Z');
  for (const name of ['reminders', 'watchlist']) rmSync(world.file(`state/${name}.json`));
  t.match(await restore(world), { code: 0, stderr: /^$/ });
  t.same(await each(world, listReminders, 'text'), ['feed the cat']);
  t.same((await store.read(watchlist)).entries, [feed('lost')]);
  t.same(await store.read(dismissals), { dismissed: [] });
  t.equal(world.json('state/task-tz-state.json').pin, null);
});

t.test('a decision on an order, a trip or a call outlasts a restore', async (t) => {
  const both = (later) => [{ id: 'a', ...later }, { id: 'b' }];
  for (const [file, list, later] of [
    [orders, 'orders', { acknowledged: 'ordered' }],
    [travelBookings, 'decisions', { snoozed_until: LATER }],
  ]) {
    const [saved, present] = [both(), both(later).slice(0, 1)].map((items) => ({
      ...file.empty,
      [list]: items,
    }));
    t.same(file.restore(saved, present, 0)[list], both(later));
  }
  const [saved, present] = [{ a: 'approved', b: 'approved' }, { a: 'sent' }].map((decisions) => ({
    calls: [],
    decisions,
  }));
  t.same(cfpState.restore(saved, present, 0).decisions, { a: 'sent', b: 'approved' });
});

t.test('a pet that was transferred does not come back', async (t) => {
  const name = 'state/skills/pet/identity.json';
  const holding = (identity) => JSON.stringify({ schema_version: 1, identity });
  const pet = { salt: 'a'.repeat(64), species: 'owl', hatched_at: '2027-01-01T00:00:00Z' };
  const world = makeWorld(t, { config: 'backup:', files: { [name]: holding(pet) } });
  await world.do(run, { skill: 'backup' }, '2027-01-04T12:00Z');
  world.write(name, holding(null));
  t.match(await restore(world), { code: 0, stderr: /pet has been transferred/ });
  t.equal(world.json(name).identity, null);
});

t.test('a watch that was cancelled stays so, one that was lost returns, and none is doubled', async (t) => {
  const watch = (id, url, status = 'active') => ({ id, url, status, ended: null, claim: null });
  const saved = [watch('a', 'one'), { ...watch('b', 'two'), claim: { pid: 1 } }, watch('c', 'three')];
  const present = [watch('a', 'one', 'cancelled'), watch('d', 'three')];
  t.same(watches.restore({ watches: saved }, { watches: present }, 0), {
    watches: [present[0], watch('b', 'two'), present[1]],
  });
});

t.test('a date is read where the owner is now, not where the last backup was made', async (t) => {
  const world = makeWorld(t, { zone: 'America/Chicago', config: 'backup:' });
  await world.do(run, { skill: 'backup' }, '2027-01-05T05:00Z');
  await world.do(pinZone, { zone: 'Asia/Tokyo' }, '2027-01-05T09:00Z');
  world.write('todo.txt', TODO);
  await world.do(run, { skill: 'backup' });
  await world.do(pinZone, { zone: 'America/Chicago' }, '2027-01-05T11:00Z');
  t.match(await restore(world), { code: 0, stdout: 'Mon 4 Jan 23:00 (America/Chicago)' });
});
