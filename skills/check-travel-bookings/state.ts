import * as z from 'zod/mini';
import { onlyFields } from '../../state/contract.ts';
import { dateField, defineFile, instantField, union } from '../../state/state-file.ts';

/** From the least to the worst. */
export const GAP_KINDS = ['uncovered_nights', 'no_hotel', 'nothing_booked'] as const;

function schema() {
  const gap = z.object({ kind: z.enum(GAP_KINDS), nights: z.array(dateField) });
  // `key` is a digest of the trip's UID, by which it keeps its id when it is renamed or moved.
  const trip = { id: z.string(), key: z.string(), first: dateField };
  const told = z.object({ gap, days_ahead: z.number(), after_snooze: z.optional(instantField) });
  return z.object({
    seen: z.array(z.object({ ...trip, told: z.optional(told) })),
    decisions: z.array(
      z.object({ ...trip, snoozed_until: z.optional(instantField), resolved: z.optional(gap) }),
    ),
  });
}

export type TravelBookings = z.output<ReturnType<typeof schema>>;
export type Seen = TravelBookings['seen'][number];
export type Decision = TravelBookings['decisions'][number];
export type Gap = NonNullable<Decision['resolved']>;

export const travelBookings = defineFile({
  name: 'travel-booking-state.json',
  holds: 'Each trip’s id, the gap last told, and the owner’s snoozes and resolutions',
  version: 1,
  // Built on first use, so that a tick does not pay for it.
  schema: z.lazy(schema),
  empty: { seen: [], decisions: [] },
  restore: (saved, present) => ({
    seen: union(saved.seen, present.seen),
    decisions: union(saved.decisions, present.decisions),
  }),
});

export const setSeenTrips = onlyFields(travelBookings, 'seen');
export const travelBookingsByOwner = onlyFields(travelBookings, 'decisions');

/** Of each list, the newest so many are kept. */
export const REMEMBERED_TRIPS = 2000;
