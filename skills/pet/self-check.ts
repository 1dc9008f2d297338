// Tries the pet's promises on this home's pet, or on a sample one. It changes nothing.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { HOUR, iso } from '../_kit/api.ts';
import { type Activity, adapt, freshAdaptation } from './adaptation.ts';
import { pack, unpack } from './bundle.ts';
import { natureOf, TIERS } from './species.ts';
import { adaptationFile, identityFile, setOrWipeIdentity } from './state.ts';
import type { Pet } from './stored-pet.ts';

const SAMPLES = 4000;
const TOLERANCE_PERCENT = 2;

const sampleSalt = (index: number) => hash('sha256', String(index));

function samplePet(index: number, now: number): Pet {
  const salt = sampleSalt(index);
  const { id, species } = natureOf(salt);
  return {
    identity: { salt, species, hatched_at: iso(now) },
    adaptation: freshAdaptation(id, 'hatched', now),
  };
}

function isRefused(bundle: string): boolean {
  try {
    return !unpack(bundle, 'bundle');
  } catch {
    return true;
  }
}

export function selfCheck(found: Pet | undefined, now: number): { rule: string; holds: boolean }[] {
  const pet = found ?? samplePet(0, now);
  const { identity } = pet;
  const drawn = Array.from({ length: SAMPLES }, (_, index) => natureOf(sampleSalt(index)).tier);
  const blank = freshAdaptation(pet.adaptation.pet, 'reset', now - HOUR);
  const seen: Activity = { source: 'log', instants: [now, now - 1, now] };
  const sync = (from: typeof blank) => adapt(from, 'sync', seen, now, 'UTC');
  const bundle = pack(pet);
  const rules = {
    'The species is the one that the salt gives': natureOf(identity.salt).species === identity.species,
    'The tiers come up as often as stated': TIERS.every(
      ({ tier, percent }) =>
        Math.abs((100 * drawn.filter((one) => one === tier).length) / SAMPLES - percent) < TOLERANCE_PERCENT,
    ),
    'Identity is stored apart from adaptation':
      !Object.is(identityFile.name, adaptationFile.name) &&
      !JSON.stringify(pet.adaptation).includes(identity.salt),
    'The state contract refuses to change an identity': !setOrWipeIdentity.allows(
      { identity },
      samplePet(1, now),
      'pet',
    ),
    'Activity is counted once': sync(sync(blank)).activity === seen.instants.length,
    'A bundle gives back the same pet':
      !isRefused(bundle) && isDeepStrictEqual(unpack(bundle, 'bundle'), pet),
    'A cut or altered bundle is refused': [
      bundle.slice(0, -20),
      bundle.replace('"check_ins": ', '$&1'),
    ].every(isRefused),
  };
  return Object.entries(rules).map(([rule, holds]) => ({ rule, holds }));
}
