// The pet as one portable file.
import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { codeOf, decode, MIB, readBytes, UsageError } from '../_kit/api.ts';
import { natureOf } from './species.ts';
import { adaptationSchema, identitySchema } from './state.ts';
import type { Pet } from './stored-pet.ts';

export const BUNDLE_VERSION = 1;
const FORMAT = 'daybell-pet';

const envelope = z.looseObject({ format: z.literal(FORMAT), schema_version: z.int().check(z.positive()) });
const contents = z.object({ identity: identitySchema, adaptation: adaptationSchema });

/** Of the values, so that an editor may change the spacing or the order of the keys. */
function checksumOf(pet: Pet): string {
  const sorted = (_: string, value: unknown) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return hash('sha256', JSON.stringify(pet, sorted));
}

export function pack({ identity, adaptation }: Pet): string {
  const pet = { identity, adaptation };
  return `${JSON.stringify({ format: FORMAT, schema_version: BUNDLE_VERSION, ...pet, sha256: checksumOf(pet) }, null, 2)}\n`;
}

export function unpack(text: string, path: string): Pet {
  const refuse = (fault: string, remedy = 'Export it again from the home that has it.') =>
    new UsageError(`${path} ${fault}, so nothing was changed. ${remedy}`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw refuse('is not whole JSON');
  }
  const bundle = envelope.safeParse(json).data;
  if (!bundle) throw refuse('is not a pet bundle', 'Give it a file made by `daybell pet export`.');
  if (bundle.schema_version > BUNDLE_VERSION)
    throw refuse('was made by a newer Daybell', 'Upgrade this one.');
  const { data: pet, error } = contents.safeParse(bundle);
  if (!pet) throw refuse(`has no valid ${error.issues[0]?.path.slice(0, 2).join('.')}`);
  if (checksumOf(pet) !== bundle.sha256) throw refuse('does not match its checksum');
  const { id, species } = natureOf(pet.identity.salt);
  if (species !== pet.identity.species || id !== pet.adaptation.pet)
    throw refuse('describes a pet that its salt does not give');
  return pet;
}

export function readBundle(path: string): Pet {
  const bytes = readBytes(path, MIB);
  if (!bytes) throw new UsageError(`${path} does not exist. Give it a file made by \`daybell pet export\`.`);
  return unpack(decode(bytes), path);
}

/** Writes a new file, and proves it by reading it back. */
export function writeBundle({ identity, adaptation }: Pet, path: string): void {
  try {
    writeFileSync(path, pack({ identity, adaptation }), { flag: 'wx', mode: 0o600, flush: true });
  } catch (error) {
    const fault = codeOf(error) === 'EEXIST' ? 'already exists' : `cannot be written (${codeOf(error)})`;
    throw new Error(`${path} ${fault}. Name another file.`, { cause: error });
  }
  if (!isDeepStrictEqual(readBundle(path), { identity, adaptation }))
    throw new Error(`${path} did not read back as it was written. Name a file on another disk.`);
}
