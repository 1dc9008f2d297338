import * as z from 'zod/mini';
import { onlyFields } from '../../state/contract.ts';
import { dateField, defineFile, union, type ValueOf } from '../../state/state-file.ts';

/** What one source says of a call. Text that it leaves out is empty. */
const listing = () =>
  z.object({
    /** "developers.events", or "confs.tech/" and a topic. */
    source: z.string(),
    name: z.string(),
    city: z.string(),
    country: z.string(),
    /** Held nowhere but online. */
    online: z.boolean(),
    starts: dateField,
    ends: dateField,
    deadline: dateField,
    url: z.string(),
    site: z.string(),
    cancelled: z.boolean(),
    confirmed_on: dateField,
  });

const call = () =>
  z.object({
    id: z.string(),
    listings: z.tuple([listing()], listing()),
    /** It fits the owner's topics and regions. */
    wanted: z.boolean(),
    trip: z.nullable(z.object({ zone: z.string(), may_be_for_it: z.boolean() })),
  });

export const cfpState = defineFile({
  name: 'cfp-state.json',
  holds: 'Calls for papers as each feed lists them, and the owner’s decisions on them',
  version: 1,
  // Built on first use, so that a tick does not pay for it.
  schema: z.lazy(() =>
    z.object({
      calls: z.array(call()),
      /** By the call's id. */
      decisions: z.record(z.string(), z.enum(['approved', 'dismissed', 'sent'])),
    }),
  ),
  empty: { calls: [], decisions: {} },
  restore: (saved, present) => ({
    calls: union(saved.calls, present.calls),
    decisions: { ...saved.decisions, ...present.decisions },
  }),
});

export type CfpState = ValueOf<typeof cfpState>;
export type Call = CfpState['calls'][number];
export type Listing = Call['listings'][number];
export type Decision = CfpState['decisions'][string];

export const refreshCalls = onlyFields(cfpState, 'calls');
export const cfpStateByOwner = onlyFields(cfpState, 'decisions');
