import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { formatDate, formatMoment, localDate } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { table } from '../../rules/wording.ts';
import { logCommand } from '../../state/activity.ts';
import { emptyCopiesOf } from '../../state/damage.ts';
import { type Answer, type Command, command } from '../_kit/command.ts';
import { flag } from '../_kit/inputs.ts';
import { readBundle, writeBundle } from './bundle.ts';
import { evidenceOf } from './evidence.ts';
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
} from './keeping.ts';
import type { Commanding } from './manifest.ts';
import { selfCheck } from './self-check.ts';
import { adaptationFile, identityFile } from './state.ts';
import { card, describe, lineageOf, noticed, SUCCESSION } from './wording.ts';

interface Visit extends PetContext {
  /** Notes a change in the activity log, with a hash of the arguments in place of them. */
  log(command: string): void;
}

function petCommand<Shape extends z.core.$ZodShape>(
  { usage, ...declared }: Pick<Command, 'usage' | 'summary' | 'changes' | 'isDefault' | 'readsOnlyWith'>,
  shape: Shape,
  perform: (visit: Visit, input: z.output<z.ZodMiniObject<Shape>>) => Promise<Answer>,
) {
  return command({
    ...declared,
    usage: `pet ${usage}`,
    example: `pet ${usage.replace(/[<[]file./, 'pet.json')}`,
    input: z.object(shape),
    logsItself: true,
    run(context: Commanding, input) {
      const log = (name: string) =>
        logCommand(context, `pet ${name}`, { skill: context.skill, evidence: evidenceOf(name, input) });
      return perform({ ...context, log }, input);
    },
  });
}

function shown(pet: Pet, { now }: Visit, news: string, more: object = {}): Answer {
  const facts = describe(pet, now);
  return { json: { ...facts, ...more }, text: () => `${card(facts)}\n${news}`.trimEnd() };
}

async function meet(visit: Visit) {
  const pet = await findOrHatch(visit);
  if (pet.isNew) visit.log('hatch');
  return pet;
}

export const showPet = petCommand(
  {
    usage: 'show',
    summary: 'draw your pet’s card; the first time, hatch it',
    changes: 'adds',
    isDefault: true,
    readsOnlyWith: 'selfCheck',
  },
  { selfCheck: flag('verify the pet’s rules, and change nothing') },
  async (visit, input) => {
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
  },
);

const looking = (cause: 'check-in' | 'sync', summary: string) =>
  petCommand({ usage: cause, summary, changes: 'adds' }, {}, async (visit) => {
    const met = await meet(visit);
    const { pet, counted, warnings } = await look(visit, met, cause);
    visit.log(cause);
    return {
      ...shown(pet, visit, met.isNew ? 'It has just hatched.' : noticed(counted), { counted }),
      warnings,
    };
  });
export const checkInPet = looking('check-in', 'say hello, and let it count your activity');
export const syncPet = looking('sync', 'let it count your activity since its last look');

export const resetPet = petCommand(
  { usage: 'reset', summary: 'clear its bond and personality, and keep its identity', changes: 'removes' },
  {},
  async (visit) => {
    const pet = await reset(visit);
    visit.log('reset');
    return shown(pet, visit, 'It is the same pet, with its bond and personality begun again.');
  },
);

const file = z.optional(z.string());

function save(pet: Pet, named: string | undefined, now: number): string {
  const path = resolve(
    named ?? `${pet.identity.species}-${iso(now).slice(0, 19).replaceAll(':', '')}.pet.json`,
  );
  writeBundle(pet, path);
  return path;
}

export const exportPet = petCommand(
  { usage: 'export [file]', summary: 'save it as a portable bundle' },
  { file },
  async (visit, input) => {
    const path = save(await needPet(visit), input.file, visit.now);
    return { json: { file: path }, text: () => `Saved the pet as ${path}.` };
  },
);

export const importPet = petCommand(
  { usage: 'import <file>', summary: 'take in a pet from a bundle', changes: 'adds' },
  { file: z.string() },
  async (visit, input) => {
    const pet = readBundle(resolve(input.file));
    await adopt(visit, pet);
    visit.log('import');
    return shown(pet, visit, 'It lives here now, as it was when it was exported.');
  },
);

/** The answer is read here and is no part of the input, so that no caller can supply it. */
export const transferPet = petCommand(
  {
    usage: 'transfer [file]',
    summary: 'export it, verify that, and wipe it; asks for its species',
    changes: 'removes',
  },
  { file },
  async (visit, input) => {
    const { species } = (await needPet(visit)).identity;
    const { readAnswer } = await import('../_kit/prompts.ts');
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
    visit.log('transfer');
    return {
      json: { file: path, wiped: true },
      text: () =>
        `Saved and checked ${path}, and wiped the pet from this home. Earlier backups still hold it.\nIn its new home, before another hatches there: daybell pet import <file>`,
    };
  },
);

export const petLineage = petCommand(
  { usage: 'lineage', summary: 'show its schema versions and how its personality drifted' },
  {},
  async (visit) => {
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
  },
);

export const petSuccession = petCommand(
  { usage: 'succession', summary: 'show what becomes of it if the project ends' },
  {},
  async () => ({
    json: { plan: SUCCESSION },
    text: () => SUCCESSION.map((step) => `• ${step}`).join('\n'),
  }),
);

export const summary = 'look after your pet';
export default [
  showPet,
  checkInPet,
  syncPet,
  exportPet,
  importPet,
  transferPet,
  resetPet,
  petLineage,
  petSuccession,
];
