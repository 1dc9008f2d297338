// The files that people keep: edits touch one place, and each short cut agrees with the long way.
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import t from 'tap';
import { schemaFor } from '../../scripts/runner/session.ts';
import { daysFrom } from '../../skills/_kit/calendar/event.ts';
import { readIcs } from '../../skills/_kit/calendar/ics.ts';
import { isUndated, parseTasks, taskLists } from '../../skills/_kit/tasks/lists.ts';
import { configCopy } from '../../skills/backup/config-copy.ts';
import { findRepeats } from '../../skills/nightly-housekeeping/duplicates.ts';
import { appendTask, finishTask, setDueDate } from '../../skills/nightly-housekeeping/edit-tasks.ts';
import { entriesOf, joinLog, parseLog, withEntry } from '../../skills/nightly-housekeeping/log.ts';
import { pack, unpack } from '../../skills/pet/bundle.ts';
import { timeInRow } from '../../skills/pet/owner-activity.ts';
import { natureOf } from '../../skills/pet/species.ts';
import { readActivity, readActivityAsJson } from '../../state/activity.ts';
import { editConfig } from '../../state/config/edit.ts';
import { revealInText } from '../../state/config/hidden-urls.ts';
import { withoutSecrets } from '../../state/config/last-good.ts';
import { loadConfig } from '../../state/config/load.ts';
import { parseConfig } from '../../state/config/parse.ts';
import { configState } from '../../state/files/config-state.ts';
import { changeEntry } from '../../state/household/edit.ts';
import { parseTiers } from '../../state/household/parse.ts';
import { Secrets, secretsOf } from '../../state/secrets.ts';
import { saveSecret } from '../../state/secrets-file.ts';
import { run as runSkill } from '../support/commands.ts';
import { makeFolder } from '../support/home.ts';
import { makeWorld } from '../support/world.ts';
import { holds, isInert, mutated, unlessRefused } from './mutate.ts';
import * as samples from './samples.ts';

/** What a fault of the program's own looks like. */
const SLIP = /Cannot read|not a function|Invalid (time|DateTime)|would be invalid|undefined|NaN/;

const home = makeFolder(t);
const linesOf = (text) => text.match(/[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g) ?? [];
const withoutBom = (text) => text.replace(/^\ufeff/, '');

for (const [file, sample] of Object.entries({ 'todo.txt': samples.TODO, 'tasks.md': samples.CHECKLIST })) {
  const [list] = taskLists(home.path, [{ file }]);
  const tasksIn = (text) => parseTasks(list, withoutBom(text)).tasks;

  holds(`${file} gives inert tasks and faults`, 250, [mutated(sample)], (text) => {
    const { tasks, faults } = parseTasks(list, text);
    assert([...tasks.map(({ title }) => title), ...faults].every((words) => words && isInert(words)));
  });

  const edits = [mutated(sample), fc.nat(), fc.boolean()];
  holds(`finishing or dating a task in ${file} changes it alone`, 30, edits, async (text, nth, isDating) => {
    const open = tasksIn(text).filter((task) => (isDating ? isUndated(task) : !task.done));
    const task = open[nth % open.length];
    fc.pre(!!task);
    home.write(file, text);
    const date = () => setDueDate(list, ({ line }) => line === task.line, '2027-03-01');
    const finish = () => finishTask(list, task, '2027-01-04');
    const edited = await (isDating ? unlessRefused(date, Error) : unlessRefused(finish));
    if (!edited) return assert.equal(home.read(file), text);
    assert(isDating ? edited.due === '2027-03-01' : edited.done);
    const others = (whole) => linesOf(whole).toSpliced(task.line - 1, 1);
    assert.deepEqual(others(home.read(file)), others(text));
  });

  const additions = [mutated(sample), mutated(...samples.TITLES)];
  holds(`adding to ${file} appends one open task, or nothing`, 20, additions, async (text, title) => {
    home.write(file, text);
    const added = await unlessRefused(() => appendTask(list, title));
    assert(home.read(file).startsWith(text) && !added?.done);
    assert.deepEqual(tasksIn(home.read(file)), [...tasksIn(text), ...(added ? [added] : [])]);
  });
}

const day = daysFrom('2027-01-15', 'America/Chicago');
holds('a calendar reads alike without its prefilter', 500, [mutated(...samples.CALENDARS)], async (text) => {
  const read = (exhaustive) =>
    unlessRefused(() => readIcs(Buffer.from(text), day, { exhaustive, withTravel: true }), Error);
  const [quick, plain] = [await read(false), await read(true)];
  assert.deepEqual(quick?.events, plain?.events);
  assert(plain?.events.every(({ start, end }) => start <= end) ?? true);
  assert(plain?.faults.every(({ text }) => isInert(text) && !SLIP.test(text)) ?? true);
});

const FILES = ['trips.ics', 'calendars/a.ics', 'todo.txt', 'memory/daily/2027-01-13.md'];
const contents = [[samples.ITINERARY], samples.CALENDARS, [samples.TODO], [samples.LOG]];
const homes = fc.tuple(...contents.map((kind) => mutated(...kind)));
holds('damaged files break no skill, and reach the owner inert', 4, [homes], async (texts) => {
  const files = Object.fromEntries(FILES.map((name, index) => [name, texts[index]]));
  const world = makeWorld(t, { config: 'travel: { itinerary: trips.ics }', files });
  for (const skill of ['tz-sync', 'check-calendar', 'nightly-housekeeping', 'morning-brief'])
    await unlessRefused(() => world.do(runSkill, { skill }, '2027-01-15T10:00Z'), Error);
  assert.doesNotMatch(JSON.stringify(world.activity()), SLIP);
  const [brief] = await world.texts('morning-brief');
  assert.doesNotMatch(brief, SLIP);
  assert(brief.split('\n').every(isInert));
});

const secrets = [mutated(samples.SECRETS), mutated('pä ss#word', `it's "a" #1`)];
holds('a saved secret reads back, and disturbs no other', 50, secrets, async (text, value) => {
  home.write('secrets.env', text);
  const file = new Secrets(home.path);
  const expected = file.inFile();
  const save = () => saveSecret(home.path, 'DAYBELL_NEW', value).then(() => true);
  if (await unlessRefused(save)) expected.set('DAYBELL_NEW', value);
  assert.deepEqual(file.inFile(), expected);
  assert(withoutBom(home.read('secrets.env')).startsWith(withoutBom(text)));
});

const schema = schemaFor();
const configs = mutated(samples.CONFIG, samples.PRIVATE_CONFIG);
const readConfig = (text) => unlessRefused(() => parseConfig('config.yaml', withoutBom(text), schema));

holds('a remembered configuration equals one read afresh', 150, [configs], async (text) => {
  let stored = configState.empty;
  const state = { read: async () => stored, update: async (_, change) => (stored = change(stored)) };
  home.write('config.yaml', text);
  const fresh = await unlessRefused(() => loadConfig(home.path, schema, state));
  if (fresh) assert.deepEqual((await loadConfig(home.path, schema, state)).settings, fresh.settings);
});

holds('a copy of a configuration holds no secret', 150, [mutated(samples.PRIVATE_CONFIG)], async (text) => {
  const { settings, data } = (await readConfig(text)) ?? {};
  if (!settings) return;
  home.write('config.yaml', text);
  const secrets = secretsOf(home.path, settings);
  const hidden = configCopy(text, settings, secrets);
  const { calendars = [], ping_url, channels } = settings;
  const kept = [...calendars.map(({ url }) => url), ping_url, channels?.ntfy?.topic].filter(Boolean);
  for (const secret of kept.filter((value) => value.includes('s3cr3t'))) {
    assert(!withoutSecrets(data, secrets.filter()).includes(secret));
    assert(!hidden.includes(secret));
    assert(!secrets.redact(`got ${secret}`).includes(secret));
  }
  if (kept.every((secret) => /^[\w:/.?=-]+$/.test(secret) && text.includes(secret)))
    assert.deepEqual((await readConfig(revealInText(hidden, text)))?.settings, settings);
});

holds('setting one key leaves the other settings', 50, [configs], async (text) => {
  const { settings } = (await readConfig(text)) ?? {};
  if (!settings) return;
  home.write('config.yaml', text);
  await editConfig(home.path, schema, (draft) => draft.set(['emails'], ['zoe@example.com']));
  const after = await readConfig(home.read('config.yaml'));
  assert.deepEqual(after.settings, { ...settings, emails: ['zoe@example.com'] });
});

const ids = fc.constantFrom('telegram-100001', 'telegram-200002', 'mcp-*', 'telegram-3');
const changes = [mutated(samples.TIERS), ids, fc.boolean()];
holds('changing one entry of the tiers leaves the rest', 150, changes, async (text, id, isSet) => {
  const before = await unlessRefused(() => parseTiers('tiers.json', text));
  if (!before) return;
  home.write('household-tiers.json', text);
  const tier = isSet ? [...before.tiers.keys()][0] : undefined;
  await changeEntry({ home: home.path, settings: {} }, id, () => tier);
  if (tier) before.sessions.set(id, tier);
  else before.sessions.delete(id);
  assert.deepEqual(parseTiers('tiers.json', home.read('household-tiers.json')), before);
});

holds('a log joins up again, and keeps a copy of each repeat', 250, [mutated(samples.LOG)], (text) => {
  const pieces = parseLog(text);
  assert.equal(joinLog(pieces), text);
  const dated = entriesOf(pieces).map((entry) => ({ date: '2027-01-04', entry }));
  assert(!findRepeats(dated, '2027-01-04').removed.has(dated.at(-1)?.entry));
});

holds('a note is one entry, whatever it holds', 250, [mutated(samples.LOG)], (note) => {
  const log = withEntry('- 08:00 First\n', '2027-01-13', '09:00', note);
  assert.deepEqual(
    parseLog(log).map(({ minute }) => minute),
    [480, 540],
  );
});

const run = { skill: 'heartbeat', occurrence: '2027-01-04T15:00Z', started_at: '2027-01-30T15:00:01.5Z' };
const line = JSON.stringify({ ...run, outcome: 'ok', zone: 'Etc/GMT+5', duration_ms: 12 });
holds('the activity log’s plain lines read as any other', 150, [mutated(line)], (text) => {
  home.write('logs/activity-2027-01.jsonl', `${text}\n${line}`);
  const runs = readActivity(home.path, {});
  assert.deepEqual(JSON.parse(readActivityAsJson(home.path, {})), runs);
  // A space at its end takes a line the long way.
  home.write('logs/activity-2027-01.jsonl', `${text} \n${line} `);
  assert.deepEqual(readActivity(home.path, {}), runs);
});

holds('a row of messages gives a real time, or none', 250, [mutated(...samples.ROWS)], async (row) => {
  const time = await unlessRefused(() => timeInRow(row, 'Europe/Berlin'));
  assert(time === undefined || new Date(time).toJSON());
});

const [salt, at] = ['5a'.repeat(32), '2027-01-01T00:00:00Z'];
const tally = { floor: at, hours: { [at]: 2 } };
const pet = {
  identity: { salt, species: natureOf(salt).species, hatched_at: at },
  adaptation: {
    pet: natureOf(salt).id,
    bonded_at: at,
    check_ins: 1,
    activity: 4,
    moments: { morning: 1, afternoon: 0, evening: 0, night: 4 },
    counted: { log: tally, messages: tally },
    drift: [{ at, cause: 'hatched', personality: 'shy' }],
  },
};
holds('a bundle gives the same pet, or none', 250, [mutated(pack(pet))], async (text) =>
  assert.deepEqual((await unlessRefused(() => unpack(text, 'pet.json'))) ?? pet, pet),
);
