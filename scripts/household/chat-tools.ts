// The tools that an agent never gets, whatever its tier.
import { UNTIL_HELP } from '../../rules/snooze.ts';
import type { Tool } from './tool.ts';

const approvals = () => import('../operations/approvals.ts');
const memory = () => import('../operations/memory.ts');
const orders = () => import('../operations/orders.ts');
const tiers = () => import('../operations/tiers.ts');
const trips = () => import('../operations/trips.ts');
const watchlist = () => import('../operations/watchlist.ts');
const zone = () => import('../operations/zone.ts');

const UNTIL = `When the silence ends: ${UNTIL_HELP}.`;

const REQUEST = { id: 'The request’s id.' };

const OWNERS_WORD: Tool[] = [
  {
    name: 'list_approvals',
    description: 'Requests for permission, unused grants, and tasks blocked by an expired request.',
    load: async () => (await approvals()).listApprovals,
    fields: { all: 'Closed ones too.' },
  },
  {
    name: 'approve',
    description: 'Grants one request, and carries it out.',
    load: async () => (await approvals()).approve,
    fields: REQUEST,
    writes: 'removes',
  },
  {
    name: 'deny',
    description: 'Refuses a request, which is never asked again.',
    load: async () => (await approvals()).deny,
    fields: REQUEST,
    writes: 'removes',
  },
  {
    name: 'revoke',
    description: 'Takes back a grant that has not been used.',
    load: async () => (await approvals()).revoke,
    fields: REQUEST,
    writes: 'removes',
  },
  {
    name: 'ask_again',
    description: 'Opens an expired or revoked request again.',
    load: async () => (await approvals()).askAgain,
    fields: REQUEST,
    writes: 'adds',
  },
  {
    name: 'add_memory',
    description: 'States a fact, which is confirmed at once.',
    load: async () => (await memory()).addMemory,
    fields: { text: 'The fact.' },
    writes: 'adds',
    quotes: 'list_memory',
  },
  {
    name: 'confirm_memory',
    description: 'Confirms a proposed fact.',
    load: async () => (await memory()).confirmMemory,
    fields: { id: 'The fact’s id.' },
    writes: 'adds',
    quotes: 'list_memory',
  },
  {
    name: 'correct_memory',
    description: 'Replaces a fact’s text.',
    load: async () => (await memory()).correctMemory,
    fields: { id: 'The fact’s id.', text: 'What is true.' },
    writes: 'removes',
  },
  {
    name: 'forget_memory',
    description: 'Forgets a fact.',
    load: async () => (await memory()).forgetMemory,
    fields: { id: 'The fact’s id.' },
    writes: 'removes',
  },
  {
    name: 'locate',
    description: 'Reports where the owner is, which decides the zone for four hours.',
    load: async () => (await zone()).locate,
    fields: { position: 'Latitude and longitude.', at: 'When, in epoch milliseconds.' },
    writes: 'removes',
  },
  {
    name: 'set_tier',
    description: 'Puts a conversation in a tier.',
    load: async () => (await tiers()).setTier,
    fields: { id: 'A conversation’s id, or a prefix and "*". Never your own.', tier: 'The tier.' },
    writes: 'removes',
  },
  {
    name: 'forget_tier',
    description: 'Removes a conversation’s entry from the tiers.',
    load: async () => (await tiers()).forgetTier,
    fields: { id: 'The entry. Never your own.' },
    writes: 'removes',
  },
];

const IN_CHAT: Tool[] = [
  {
    name: 'set_zone',
    description: 'Pins the owner’s current zone.',
    load: async () => (await zone()).pinZone,
    fields: { zone: 'An IANA zone such as Asia/Tokyo.' },
    writes: 'removes',
  },
  {
    name: 'auto_zone',
    description: 'Removes the pin, and follows travel again.',
    load: async () => (await zone()).pinZone,
    writes: 'removes',
  },
  {
    name: 'list_watchlist',
    description: 'The shows and feeds that are followed.',
    load: async () => (await watchlist()).listWatchlist,
  },
  {
    name: 'add_to_watchlist',
    description: 'Follows a show. The owner can also follow a feed.',
    load: async () => (await watchlist()).addToWatchlist,
    fields: {
      title: 'A show’s title, or a feed’s URL.',
      id: 'The show’s id on TVmaze.',
      season: 'The season to wait for.',
      platform: 'Only when it is out on this service.',
      episodes: 'Tell of each new episode too.',
      expected: 'A date, a month, a quarter or a year.',
      keyword: 'Only a feed’s items that mention this.',
    },
    writes: 'adds',
  },
  {
    name: 'remove_from_watchlist',
    description: 'Stops following a show or feed.',
    load: async () => (await watchlist()).removeFromWatchlist,
    fields: { entry: 'Its id, or words from its title.' },
    writes: 'removes',
    quotes: 'list_watchlist',
  },
  {
    name: 'list_trips',
    description: 'The trips ahead, and gaps in their bookings.',
    load: async () => (await trips()).listTrips,
  },
  {
    name: 'snooze_trip',
    description: 'Silences a trip’s gaps for a while.',
    load: async () => (await trips()).snoozeTrip,
    fields: { id: 'The trip’s id.', until: UNTIL },
    writes: 'removes',
    quotes: 'list_trips',
  },
  {
    name: 'list_orders',
    description: 'Open orders found in the owner’s mail.',
    load: async () => (await orders()).listOrders,
    fields: { all: 'Finished ones too.' },
  },
  {
    name: 'snooze_order',
    description: 'Silences an order for a while.',
    load: async () => (await orders()).snoozeOrder,
    fields: { id: 'The order’s id or number.', until: UNTIL },
    writes: 'removes',
    quotes: 'list_orders',
  },
  {
    name: 'dismiss_problem',
    description: 'Silences a problem that the heartbeat reported.',
    load: async () => (await import('../operations/dismiss.ts')).dismiss,
    fields: { problem: 'The problem’s id.', until: UNTIL, undo: 'Report it again.' },
    writes: 'removes',
    reach: 'owner',
  },
];

export const CHAT_TOOLS: readonly Tool[] = [
  ...IN_CHAT.map((tool): Tool => ({ ...tool, only: 'chat' })),
  ...OWNERS_WORD.map((tool): Tool => ({ ...tool, only: 'chat', reach: 'owner' })),
];
