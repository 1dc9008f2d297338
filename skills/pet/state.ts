import * as z from 'zod/mini';
import { defineFile, instantField, right } from '../_kit/api.ts';

const amount = () => z.int().check(z.nonnegative());

export const identitySchema = z.lazy(() =>
  z.object({
    salt: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
    species: z.string(),
    hatched_at: instantField,
  }),
);
export type Identity = z.output<typeof identitySchema>;

export const adaptationSchema = z.lazy(() => {
  const tally = z.object({ floor: instantField, hours: z.record(instantField, amount()) });
  return z.object({
    /** Whose it is. The two files are written one after the other, so a stray one must be recognised. */
    pet: z.string(),
    bonded_at: instantField,
    check_ins: amount(),
    activity: amount(),
    /** Check-ins and activity, by the part of the owner's day. */
    moments: z.object({ morning: amount(), afternoon: amount(), evening: amount(), night: amount() }),
    /** How much of each hour has been counted, by source. Nothing before `floor` counts. */
    counted: z.object({ log: tally, messages: tally }),
    drift: z
      .array(
        z.object({
          at: instantField,
          cause: z.enum(['hatched', 'check-in', 'sync', 'reset']),
          personality: z.string().check(z.regex(/^[a-z ,-]{1,60}$/)),
        }),
      )
      .check(z.maxLength(MOST_DRIFT)),
  });
});
export type Adaptation = z.output<typeof adaptationSchema>;
export const MOST_DRIFT = 100;

export const identityFile = defineFile({
  name: 'skills/pet/identity.json',
  holds: 'The pet’s salt and species',
  version: 1,
  undo: 'never',
  schema: z.lazy(() => z.object({ identity: z.nullable(identitySchema) })),
  empty: { identity: null },
});

export const adaptationFile = defineFile({
  name: 'skills/pet/adaptation.json',
  holds: 'The pet’s bond and personality',
  version: 1,
  undo: 'never',
  schema: z.lazy(() => z.object({ adaptation: z.nullable(adaptationSchema) })),
  empty: { adaptation: null },
});

export const setOrWipeIdentity = right(
  identityFile,
  'sets once, or wipes',
  ({ identity: before }, { identity: after }) =>
    !before || !after || JSON.stringify(before) === JSON.stringify(after),
);
