// Everything that reads or changes the pet's two files.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Context, iso, UsageError } from '../_kit/api.ts';
import { adapt, freshAdaptation } from './adaptation.ts';
import type { pet } from './manifest.ts';
import { ownerActivity } from './owner-activity.ts';
import { natureOf } from './species.ts';
import { type Adaptation, adaptationFile, type Identity, identityFile } from './state.ts';

export type PetContext = Pick<Context<typeof pet>, 'home' | 'now' | 'zone' | 'options' | 'state'>;

export interface Pet {
  identity: Identity;
  adaptation: Adaptation;
}

export const NO_PET = 'There is no pet here yet. `daybell pet` hatches one.';

function adaptationOf({ salt, hatched_at }: Identity, stored: Adaptation | null): Adaptation {
  const { id } = natureOf(salt);
  return stored?.pet === id ? stored : freshAdaptation(id, 'hatched', Date.parse(hatched_at));
}

export async function findPet({ state }: PetContext): Promise<Pet | undefined> {
  const { identity } = await state.read(identityFile);
  if (!identity) return undefined;
  return { identity, adaptation: adaptationOf(identity, (await state.read(adaptationFile)).adaptation) };
}

export async function needPet(context: PetContext): Promise<Pet> {
  const found = await findPet(context);
  if (!found) throw new UsageError(NO_PET);
  return found;
}

export async function findOrHatch(context: PetContext): Promise<Pet & { isNew: boolean }> {
  const found = await findPet(context);
  if (found) return { ...found, isNew: false };
  const salt = randomBytes(32).toString('hex');
  const egg = { salt, species: natureOf(salt).species, hatched_at: iso(context.now) };
  const { before } = await context.state.update(identityFile, ({ identity }) => ({
    identity: identity ?? egg,
  }));
  return { ...(await needPet(context)), isNew: !before.identity };
}

async function change({ state }: PetContext, identity: Identity, how: (current: Adaptation) => Adaptation) {
  const { before, after } = await state.update(adaptationFile, ({ adaptation }) => ({
    adaptation: how(adaptationOf(identity, adaptation)),
  }));
  return {
    before: adaptationOf(identity, before.adaptation),
    after: adaptationOf(identity, after.adaptation),
  };
}

export async function countActivity(
  context: PetContext,
  { identity, adaptation }: Pet,
  cause: 'check-in' | 'sync',
) {
  const seen = ownerActivity(context, adaptation);
  const { before, after } = await change(context, identity, (current) =>
    adapt(current, cause, seen, context.now, context.zone),
  );
  const counted = after.activity - before.activity;
  return { pet: { identity, adaptation: after }, counted, warnings: seen.warnings };
}

export async function reset(context: PetContext): Promise<Pet> {
  const { identity } = await needPet(context);
  const { after } = await change(context, identity, ({ pet }) => freshAdaptation(pet, 'reset', context.now));
  return { identity, adaptation: after };
}

/** The identity goes first, so that an import that was cut short can be run again. */
export async function adopt(context: PetContext, { identity, adaptation }: Pet): Promise<void> {
  await context.state.update(identityFile, ({ identity: resident }) => {
    if (!resident || isDeepStrictEqual(resident, identity)) return { identity };
    throw new UsageError(
      `Another pet lives here (${resident.species}), and nothing was changed. Move it out with \`daybell pet transfer\` first.`,
    );
  });
  await change(context, identity, () => adaptation);
}

/** Wipes the pet only if it is still as it was saved. */
export async function wipe({ state }: PetContext, saved: Pet): Promise<void> {
  await state.update(adaptationFile, ({ adaptation }) => {
    if (isDeepStrictEqual(adaptationOf(saved.identity, adaptation), saved.adaptation))
      return { adaptation: null };
    throw new Error('The pet changed while it was being packed, so it was not wiped. Transfer it again.');
  });
  await state.update(identityFile, () => ({ identity: null }));
}
