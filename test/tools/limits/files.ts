// Limits on what the owner types and keeps.
import { pack } from '../../../skills/pet/bundle.ts';
import { natureOf } from '../../../skills/pet/species.ts';
import { MIB } from '../../../state/read-file.ts';
import { filled, type Limit, NOW, times } from './limit.ts';

export const stateFile = (value: object) => JSON.stringify({ schema_version: 1, ...value });
const TOO_LARGE = /larger than the limit/;

function config(name: string, most: number, refusal: RegExp, write: (size: number, url: string) => string) {
  const trial: Limit['trial'] = (size, url) => ({
    files: { 'config.yaml': write(size, url), 'todo.txt': 'Buy milk' },
    args: ['task', 'list'],
    shows: 'Buy milk',
  });
  return { name: `config.yaml, ${name}`, most, refusal, trial };
}

/** `yaml` has ITEMS where the list goes, and URL for the stand-in. */
const configList = (name: string, most: number, yaml: string, item: (index: number) => string) =>
  config(name, most, new RegExp(`line 1: At most ${most} entries`), (size, url) =>
    yaml.replace('URL', `"${url}"`).replace('ITEMS', `[${times(size, item).join(', ')}]`),
  );

const dateOf = (days: number) => new Date(Date.UTC(2027, 0, days)).toJSON().slice(0, 10);
const command = (name: string, more = '') => `{ name: ${name}, run: "true", at: "07:00"${more} }`;

const SALT = '5a'.repeat(32);
const HATCHED = '2027-01-01T00:00:00Z';
const tally = { floor: HATCHED, hours: {} };
const identity = { salt: SALT, species: natureOf(SALT).species, hatched_at: HATCHED };
const adaptation = {
  pet: natureOf(SALT).id,
  bonded_at: HATCHED,
  check_ins: 0,
  activity: 0,
  moments: { morning: 0, afternoon: 0, evening: 0, night: 0 },
  counted: { log: tally, messages: tally },
  drift: [],
};

const typed = (name: string, most: number, refusal: RegExp, words: string[], start = ''): Limit => ({
  name,
  most,
  refusal,
  trial: (size) => ({ args: [...words, start.padEnd(size, 'tea-'), '--json'], shows: /^\{.*tea-/ }),
});

export const FILE_LIMITS: Limit[] = [
  config('bytes', MIB / 4, TOO_LARGE, (size) => filled(size, 'home_zone: UTC\n', (n) => `# ${n}\n`)),
  configList('calendars', 100, 'calendars: ITEMS', (n) => `${n}.ics`),
  configList('task lists', 100, 'tasks: ITEMS', () => 'todo.txt'),
  configList('itineraries', 10, 'travel: { itinerary: ITEMS }', (n) => `${n}.ics`),
  configList('stays', 2000, 'travel: { stays: ITEMS }', (n) => {
    return `{ zone: Asia/Tokyo, from: ${dateOf(3 * n)}, to: ${dateOf(3 * n + 1)} }`;
  }),
  configList('commands', 100, 'commands: ITEMS', (n) => command(`c${n}`)),
  configList('topics', 40, 'check-cfps: { base_url: URL, topics: ITEMS }', (n) => `t${n}`),
  configList('regions', 200, 'check-cfps: { base_url: URL, regions: ITEMS }', (n) => `Town ${n}`),
  configList('saved places', 16, 'tessie: { base_url: URL, home_saved_locations: ITEMS }', (n) => `P${n}`),
  config('aliases', 100, /At most 100 aliases/, (size, url) => {
    return `check-cfps: { base_url: "${url}", regions: [&a Bonn, &b Oslo, ${times(size, (n) => (n % 2 ? '*a' : '*b')).join()}] }`;
  }),
  config('letters in a name', 40, /Use up to 40/, (size) => `commands: ${command('a'.repeat(size))}`),
  config('seconds for a command', 21_600, /from 1s to 6h/, (size) => {
    return `commands: ${command('a', `, time_limit: ${size}s`)}`;
  }),
  {
    name: 'secrets.env, bytes',
    most: MIB,
    refusal: TOO_LARGE,
    trial: (size) => ({
      files: { 'secrets.env': filled(size, '', (n) => `DAYBELL_A${n}=value\n`) },
      args: ['secret', 'list'],
      shows: 'DAYBELL_A40000',
    }),
  },
  {
    name: 'household-tiers.json, bytes',
    most: MIB / 4,
    refusal: TOO_LARGE,
    trial: (size) => {
      const head = '{"tiers": {"kid": []}, "sessions": {';
      return {
        files: { 'household-tiers.json': filled(size, head, (n) => `"mcp-${n}": "kid",\n`, '}}') },
        args: ['tiers', '--json'],
        shows: 'mcp-12000',
      };
    },
  },
  {
    name: 'household-tiers.json, depth',
    most: 100,
    refusal: /nested too deeply/,
    trial: (size) => {
      const notes = `${'['.repeat(size - 1)}1${']'.repeat(size - 1)}`;
      return {
        files: { 'household-tiers.json': `{"tiers": {"kid": []}, "notes": ${notes}}` },
        args: ['tiers', '--json'],
        shows: '"kid"',
      };
    },
  },
  {
    name: 'task list, bytes',
    most: 8 * MIB,
    refusal: TOO_LARGE,
    trial: (size) => ({
      files: { 'todo.txt': filled(size, '', (n) => `(B) Call about item ${n} due:2027-02-01\n`, 'Buy milk') },
      args: ['task', 'list'],
      shows: 'Buy milk',
    }),
  },
  {
    name: 'task list, characters in a line',
    most: 10_000,
    refusal: /line 1.*longer than the limit/,
    trial: (size) => ({
      files: { 'todo.txt': filled(size, '', () => 'word ', 'due:2027-02-01') },
      args: ['task', 'list', '--json'],
      shows: '"due":"2027-02-01"',
    }),
  },
  {
    name: 'daily log, bytes',
    most: 16 * MIB,
    refusal: TOO_LARGE,
    trial: (size) => ({
      files: {
        'memory/daily/2027-01-13.md': filled(
          size,
          '',
          (n) => `- 09:00 Spoke to the office about case ${n}\n`,
        ),
      },
      args: ['run', 'nightly-housekeeping', '--json'],
      shows: '"days_filed":["2027-01-13"]',
    }),
  },
  typed('note, characters', 100_000, /100000 characters at most/, ['note']),
  typed('fact, characters', 1000, /1,?000 characters/, ['memory', 'add']),
  typed('reminder, characters', 1000, /1,?000 characters/, ['remind'], 'tomorrow 9am '),
  {
    name: 'reminder, years ahead',
    most: 10,
    refusal: /limit of 10 years/,
    trial: (size) => ({ args: ['remind', `in ${size} years renew it`], shows: '2037' }),
  },
  {
    name: 'reminders waiting',
    most: 500,
    refusal: /500/,
    trial: (size) => {
      const one = { text: 'tea', due_at: '2028-01-01T00:00:00Z', zone: 'UTC', created_at: NOW };
      const reminders = times(size - 1, (n) => ({ ...one, id: `r${n}` }));
      return {
        files: { 'state/reminders.json': stateFile({ reminders }) },
        args: ['remind', 'tomorrow 9am buy milk'],
        shows: 'buy milk',
      };
    },
  },
  {
    name: 'facts',
    most: 10_000,
    refusal: /\b10,?000 /,
    trial: (size) => {
      const dates = { created_at: NOW, updated_at: NOW, confirmed_at: NOW, lapses_at: null };
      const one = { status: 'confirmed', source: 'owner', evidence: [], revision: 0, ...dates };
      const facts = times(size - 1, (n) => ({ ...one, id: `f${n}`, text: `${n}`.padEnd(1000, ' tea') }));
      return {
        files: { 'state/memory.json': stateFile({ facts, tombstones: [], offered: [] }) },
        args: ['memory', 'add', 'I like milk', '--json'],
        shows: 'I like milk',
      };
    },
  },
  {
    name: 'simulate, years',
    most: 5,
    refusal: /5 years/,
    trial: (size) => ({
      args: ['simulate', '--from', '2027-01-01', '--to', `${2026 + size}-12-31`],
      shows: /2031/,
    }),
  },
  {
    name: 'pet’s messages, bytes',
    most: 32 * MIB,
    refusal: TOO_LARGE,
    trial: (size) => ({
      files: {
        'config.yaml': 'home_zone: Europe/Berlin\npet: { messages_file: m.tsv }',
        'state/skills/pet/identity.json': stateFile({ identity }),
        'state/skills/pet/adaptation.json': stateFile({ adaptation }),
        'm.tsv': filled(size, '', (n) => `${`2027-01-13 09:${10 + (n % 50)}\tZoe\tHello`.padEnd(63)}\n`),
      },
      args: ['pet', 'sync', '--json'],
      shows: `"activity":${size / 64}`,
    }),
  },
  {
    name: 'pet’s bundle, bytes',
    most: MIB,
    refusal: TOO_LARGE,
    trial: (size) => ({
      files: { 'pet.json': pack({ identity, adaptation }).padEnd(size) },
      args: ['pet', 'import', 'pet.json'],
      shows: identity.species,
    }),
  },
];
