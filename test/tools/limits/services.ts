// Limits on accounts, and on what agents send.

import { newWatch } from '../../../skills/watch-prs/commands.ts';
import { MIB } from '../../../state/read-file.ts';
import { stateFile } from './files.ts';
import { type Limit, NOW, times } from './limit.ts';

const vehicles = (amount: number) =>
  JSON.stringify({ results: times(amount, (n) => ({ vin: `5YJLIMIT${1e8 + n}`, is_active: true })) });

const tessie = (name: string, most: number, refusal: RegExp, write: (size: number) => string): Limit => ({
  name: `Tessie, ${name}`,
  most,
  refusal,
  trial: (size, url) => ({
    files: {
      'config.yaml': `tessie: { base_url: "${url}" }`,
      'secrets.env': 'DAYBELL_TESSIE_TOKEN=stand-in',
    },
    served: { '/vehicles': write(size) },
    args: ['run', 'tessie-brief', '--json'],
    shows: 'unknown',
  }),
});

const page = (items: object[], nextPageToken?: string) =>
  JSON.stringify({ kind: 'tasks', items, nextPageToken });
const LAST_PAGE = page([{ title: 'Buy milk' }]);

const google = (name: string, most: number, refusal: RegExp, write: (size: number) => string[]): Limit => ({
  name: `Google, ${name}`,
  most,
  refusal,
  trial: (size, url) => ({
    files: {
      'config.yaml': `google: { client_id: own, base_url: "${url}" }`,
      'secrets.env': 'DAYBELL_GOOGLE_CLIENT_SECRET=stand-in\nDAYBELL_GOOGLE_REFRESH_TOKEN=stand-in',
    },
    served: {
      '/token': JSON.stringify({ access_token: 'stand-in', token_type: 'Bearer' }),
      '/tasks/v1/users/@me/lists': page([{ id: 'a', title: 'Mine' }]),
      ...Object.fromEntries(write(size).map((body, n) => [`/tasks/v1/lists/a/tasks${n || ''}`, body])),
    },
    args: ['task', 'list'],
    shows: 'Buy milk',
  }),
});

export const SERVICE_LIMITS: Limit[] = [
  tessie('vehicles', 100, /limit of 100 vehicles/, vehicles),
  tessie('bytes in an answer', MIB, /1 MiB/, (size) => vehicles(1).padEnd(size)),
  google('bytes in a page', 8 * MIB, /8 MiB/, (size) => [LAST_PAGE.padEnd(size)]),
  google('pages', 100, /limit of 100 pages/, (size) => {
    const tasks = times(100, (n) => ({ title: `Task ${n}` }));
    return [...times(size - 1, (n) => page(tasks, `${n + 1}`)), LAST_PAGE];
  }),
  {
    name: 'watches',
    most: 500,
    refusal: /already 500 watches/,
    trial: (size, url) => {
      const scope = (n: number) => ({
        url: `${url}/a/b/pull/${n + 1}`,
        until: '2028-01-01T00:00:00Z',
        notify: [],
      });
      const watches = times(size - 1, (n) => newWatch([], scope(n), Date.parse(NOW)));
      return {
        files: {
          'config.yaml': `github: { base_url: "${url}/api/v3" }`,
          'state/watches.json': stateFile({ watches, rate_limit: null }),
        },
        args: ['watch', 'add', 'a/last#1', '--yes', '--json'],
        shows: '"last-1"',
      };
    },
  },
  {
    name: 'tool call, characters of input',
    most: 16_000,
    refusal: /limit of 16000 characters/,
    trial: (size) => {
      // The gate counts the input as JSON, names included.
      const text = 'Buy milk'.padEnd(size - '[["text",""]]'.length);
      const params = { name: 'add_task', arguments: { text } };
      return {
        files: { 'household-tiers.json': '{"default": "all", "tiers": {"all": ["*"]}}' },
        args: ['mcp', '--session', 'mcp-trial'],
        input: `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`,
        shows: '"title":"Buy milk"',
      };
    },
  },
];
