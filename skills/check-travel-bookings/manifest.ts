import * as z from 'zod/mini';
import { MINUTE } from '../../rules/time.ts';
import { feature, list, text } from '../../state/config/fields.ts';
import { addPending, removePending } from '../../state/files/brief-pending.ts';
import type { CommandContext } from '../_kit/command-context.ts';
import { defineSkill } from '../_kit/manifest.ts';
import { setSeenTrips, travelBookingsByOwner } from './state.ts';

export const checkTravelBookings = defineSkill({
  name: 'check-travel-bookings',
  order: 50,
  stepOf: 'nightly-housekeeping',
  runsWhen: 'each night, as a step of nightly-housekeeping, once travel.itinerary is set',
  isIdle: async ({ options, settings }) => !options || !settings.travel.itinerary?.length,
  timeLimit: 3 * MINUTE,
  // Wrapped, a feature has its defaults when the section is absent, and is undefined only when it says `off`.
  options: z.optional(feature(() => ({ home_places: z._default(list(text, 100), []) }))),
  writes: [setSeenTrips, addPending],
  run: () => import('./run.ts'),
  commands: { trips: () => import('./commands.ts') },
  ownerWrites: [travelBookingsByOwner, removePending],
  brief: { guardedBy: 'list_trips' },
  hooks: { demo: () => import('./demo.ts') },
});

export type Commanding = CommandContext<typeof checkTravelBookings>;
