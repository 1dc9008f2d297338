import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { formatDate, formatMoment, localDate } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { accessOf } from '../../skills/_kit/skill.ts';
import { readBundle, writeBundle } from '../../skills/pet/bundle.ts';
import { evidenceOf } from '../../skills/pet/evidence.ts';
import { adaptationFile, identityFile } from '../../skills/pet/files.ts';
import {
  adopt,
  findOrHatch,
  findPet,
  look,
  needPet,
  type Pet,
  type PetContext,
  reset,
  wipe,
} from '../../skills/pet/keeping.ts';
import { pet as manifest } from '../../skills/pet/manifest.ts';
import { selfCheck } from '../../skills/pet/self-check.ts';
import { card, describe, lineageOf, noticed, SUCCESSION } from '../../skills/pet/wording.ts';
import { openState } from '../../state/contract.ts';
import { logCommand } from '../command-log.ts';
import { emptyCopiesOf } from '../damaged-copies.ts';
import type { Session } from '../session.ts';
import { type Answer, operation, table } from './operation.ts';

interface Visit extends PetContext {
  /** Notes a change in the activity log, with a hash of the arguments in place of them. */
  log(command: string): Promise<void>;
}

function petOperation<Shape extends z.core.$ZodShape>(
  shape: Shape,
  perform: (visit: Visit, input: z.output<z.ZodMiniObject<Shape>>) => Promise<Answer>,
) {
  return operation(z.object(shape), async (session: Session, input) => {
    const { home, store, settings, clock } = session;
    const now = clock();
    const visit = {
      home,
      now,
      zone: await session.zone(now),
      options: settings.options.pet as PetContext['options'],
      state: openState(store, accessOf(manifest)),
      log: (command: string) =>
        logCommand(session, `pet ${command}`, {
          skill: manifest.name,
          evidence: evidenceOf(command, input),
        }),
    };
    return perform(visit, input);
  });
}

function shown(pet: Pet, { now }: Visit, news: string, more: object = {}): Answer {
  const facts = describe(pet, now);
  return { json: { ...facts, ...more }, text: () => `${card(facts)}\n${news}`.trimEnd() };
}

async function meet(visit: Visit) {
  const pet = await findOrHatch(visit);
  if (pet.isNew) await visit.log('hatch');
  return pet;
}

export const showPet = petOperation({ selfCheck: z.optional(z.boolean()) }, async (visit, input) => {
  if (input.selfCheck) {
    const rules = selfCheck(await findPet(visit), visit.now);
    return {
      json: rules,
      text: () => table(rules.map(({ rule, holds }) => [holds ? 'ok' : 'FAILED', rule])),
      failures: rules.every(({ holds }) => holds)
        ? []
        : ['A rule does not hold. Restore the pet from a bundle or a backup.'],
    };
  }
  const pet = await meet(visit);
  return shown(pet, visit, pet.isNew ? 'It has just hatched. Say hello with `daybell pet check-in`.' : '');
});

const looking = (cause: 'check-in' | 'sync') =>
  petOperation({}, async (visit) => {
    const met = await meet(visit);
    const { pet, counted, warnings } = await look(visit, met, cause);
    await visit.log(cause);
    return {
      ...shown(pet, visit, met.isNew ? 'It has just hatched.' : noticed(counted), { counted }),
      warnings,
    };
  });
export const checkInPet = looking('check-in');
export const syncPet = looking('sync');

export const resetPet = petOperation({}, async (visit) => {
  const pet = await reset(visit);
  await visit.log('reset');
  return shown(pet, visit, 'It is the same pet, with its bond and personality begun again.');
});

const file = z.optional(z.string());

function save(pet: Pet, named: string | undefined, now: number): string {
  const path = resolve(
    named ?? `${pet.identity.species}-${iso(now).slice(0, 19).replaceAll(':', '')}.pet.json`,
  );
  writeBundle(pet, path);
  return path;
}

export const exportPet = petOperation({ file }, async (visit, input) => {
  const path = save(await needPet(visit), input.file, visit.now);
  return { json: { file: path }, text: () => `Saved the pet as ${path}.` };
});

export const importPet = petOperation({ file: z.string() }, async (visit, input) => {
  const pet = readBundle(resolve(input.file));
  await adopt(visit, pet);
  await visit.log('import');
  return shown(pet, visit, 'It lives here now, as it was when it was exported.');
});

/** The answer is read here and is no part of the input, so that no caller can supply it. */
export const transferPet = petOperation({ file }, async (visit, input) => {
  const { species } = (await needPet(visit)).identity;
  const { readAnswer } = await import('../setup/prompts.ts');
  const typed = await readAnswer(
    `This saves your ${species} to a file and wipes it from this home. Type its species to go on.`,
  );
  const pet = await needPet(visit);
  if (typed.toLowerCase() !== pet.identity.species)
    throw new Error('That is not its species, so nothing was changed.');
  const path = save(pet, input.file, visit.now);
  await wipe(visit, pet);
  await emptyCopiesOf(
    visit.home,
    [identityFile, adaptationFile],
    'This copy was emptied when the pet moved out.\n',
  );
  await visit.log('transfer');
  return {
    json: { file: path, wiped: true },
    text: () =>
      `Saved and checked ${path}, and wiped the pet from this home. Earlier backups still hold it.\nIn its new home, before another hatches there: daybell pet import <file>`,
  };
});

export const petLineage = petOperation({}, async (visit) => {
  const json = lineageOf(await needPet(visit));
  const versions = Object.entries(json.schema).map(([part, version]) => `${part} ${version}`);
  const drift = json.drift.map(({ at, cause, personality }) => [
    formatMoment(Date.parse(at), visit.zone),
    cause,
    personality,
  ]);
  const hatched = formatDate(localDate(Date.parse(json.hatched_at), visit.zone), 'd LLLL yyyy');
  return {
    json,
    text: () =>
      `${json.species} ${json.id}, hatched on ${hatched}\nSchema: ${versions.join(', ')}\n\n${table([['When', 'Cause', 'Personality'], ...drift])}`,
  };
});

export const petSuccession = petOperation({}, async () => ({
  json: { plan: SUCCESSION },
  text: () => SUCCESSION.map((step) => `• ${step}`).join('\n'),
}));
