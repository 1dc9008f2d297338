import t from 'tap';
import { SKILLS } from '../../scripts/runner/built-in.ts';
import { accessOf } from '../../skills/_kit/manifest.ts';
import { openState } from '../../state/contract.ts';
import { briefPending } from '../../state/files/brief-pending.ts';
import { health } from '../../state/files/health.ts';
import { enqueue, outbox } from '../../state/files/outbox.ts';
import { taskTz } from '../../state/files/task-tz.ts';
import { Store } from '../../state/store.ts';
import { makeFolder } from '../support/home.ts';

function handles(t) {
  const store = new Store(makeFolder(t).path);
  const [brief, night, tz, deliver] = ['morning-brief', 'nightly-housekeeping', 'tz-sync', 'deliver'].map(
    (wanted) => openState(store, accessOf(SKILLS.find(({ name }) => name === wanted))),
  );
  return { brief, night, tz, deliver };
}

const message = (id, skill = 'morning-brief') => ({
  id,
  skill,
  created_at: '2027-01-04T08:00:00Z',
  text: id,
  urgency: 'timely',
});

t.test('an undeclared read or write is refused', async (t) => {
  const { brief, tz } = handles(t);
  await t.rejects(brief.read(health), /does not let morning-brief read health\.json/);
  await t.rejects(
    tz.update(briefPending, (same) => same),
    /does not let tz-sync write morning-brief-pending\.json/,
  );
  await t.rejects(
    tz.update(taskTz, async (same) => same),
    /hold the lock/,
  );
});

t.test('each writer of task-tz-state.json has only its own part', async (t) => {
  const { brief, tz } = handles(t);
  const stamp = (name) => (zones) => ({
    ...zones,
    skills: { ...zones.skills, [name]: { last_run_date: '2027-01-04' } },
  });
  await brief.update(taskTz, stamp('morning-brief'));
  await tz.update(taskTz, (zones) => ({ ...zones, current_tz: 'UTC' }));
  await t.rejects(brief.update(taskTz, stamp('nightly-housekeeping')), /its own date/);
  await t.rejects(
    brief.update(taskTz, (zones) => Object.assign(zones, { current_tz: 'Asia/Tokyo' })),
    /contract/,
  );
  await t.rejects(
    tz.update(taskTz, (zones) => ({ ...zones, pin: 'UTC' })),
    /contract/,
  );
  t.match(await tz.read(taskTz), {
    current_tz: 'UTC',
    pin: null,
    skills: { 'morning-brief': { last_run_date: '2027-01-04' } },
  });
});

t.test('the night only adds to the pending items, and the brief only removes', async (t) => {
  const { brief, night } = handles(t);
  const add = ({ items, ...rest }) => ({
    ...rest,
    items: [...items, { id: `${items.length}`, section: 's', text: 't' }],
  });
  const clear = (pending) => ({ ...pending, items: [] });
  await night.update(briefPending, add);
  await t.rejects(night.update(briefPending, clear), /allowed: adds/);
  await t.rejects(brief.update(briefPending, add), /allowed: removes/);
  t.same((await brief.update(briefPending, clear)).after.items, []);
});

t.test('a key is queued once, and no skill can drop or forge a message', async (t) => {
  const { brief, deliver } = handles(t);
  t.same([await enqueue(brief, message('a')), await enqueue(brief, message('a'))], ['a', undefined]);
  await t.rejects(enqueue(brief, message('b', 'heartbeat')), /contract/);
  await t.rejects(
    brief.update(outbox, (box) => ({ ...box, queued: [], settled: ['a'] })),
    /contract/,
  );
  await t.rejects(
    deliver.update(outbox, (box) => ({ ...box, queued: [], settled: [] })),
    /contract/,
  );
  await deliver.update(outbox, (box) => ({ ...box, queued: [], settled: ['a'] }));
  t.equal(await enqueue(brief, message('a')), undefined, 'even after delivery');
});
