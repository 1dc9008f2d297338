import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { feature } from '../../state/config/fields.ts';
import { serverUrl } from '../../state/config/services.ts';
import { addPending, removePending } from '../../state/files/brief-pending.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { recordChecks, watchlist, watchlistByOwner } from './state.ts';

export const checkWatchlist = defineSkill({
  name: 'check-watchlist',
  order: 80,
  laterStepOf: 'nightly-housekeeping',
  runsWhen: 'each night, as a step of nightly-housekeeping, once the watchlist has an entry',
  isIdle: async ({ state }) => (await state.read(watchlist)).entries.length === 0,
  timeLimit: 3 * MINUTE,
  options: feature(() => ({ base_url: z.optional(serverUrl) })),
  writes: [recordChecks, addPending],
  run: () => import('./run.ts'),
  commands: { watchlist: () => import('./commands.ts') },
  ownerWrites: [watchlistByOwner, removePending],
  brief: { guardedBy: 'list_watchlist' },
  hooks: { demo: () => import('./demo.ts') },
});

export type Commanding = CommandContext<typeof checkWatchlist>;
