import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { formatDate, formatMoment, localDate } from '../../rules/local-time.ts';
import { iso } from '../../rules/time.ts';
import { table } from '../../rules/wording.ts';
import { logCommand } from '../../state/activity.ts';
import { emptyCopiesOf } from '../../state/damage.ts';
import { type Answer, command } from '../_kit/command.ts';
import { flag } from '../_kit/inputs.ts';
import { readBundle, writeBundle } from './bundle.ts';
import { evidenceOf } from './evidence.ts';
import type { Commanding } from './manifest.ts';
import { selfCheck } from './self-check.ts';
import { adaptationFile, identityFile } from './state.ts';
import { adopt, countActivity, findOrHatch, findPet, needPet, type Pet, reset, wipe } from './stored-pet.ts';
import { card, describe, lineageOf, noticed, SUCCESSION } from './wording.ts';

const EMPTIED = 'This copy was emptied when the pet moved out.\n';

/** Notes a change in the activity log, with a hash of the arguments in place of them. */
function log(context: Commanding, name: string, input = {}): void {
  logCommand(context, `pet ${name}`, { skill: context.skill, evidence: evidenceOf(name, input) });
}

function cardAnswer(pet: Pet, now: number, news: string, more = {}): Answer {
  const facts = describe(pet, now);
  return { json: { ...facts, ...more }, text: () => `${card(facts)}\n${news}`.trimEnd() };
}

async function meet(context: Commanding) {
  const pet = await findOrHatch(context);
  if (pet.isNew) log(context, 'hatch');
  return pet;
}

const show = command({
  usage: 'pet show',
  summary: 'draw your pet’s card; the first time, hatch it',
  changes: 'adds',
  logsItself: true,
  isDefault: true,
  readsOnlyWith: 'selfCheck',
  input: z.object({ selfCheck: flag('verify the pet’s rules, and change nothing') }),
  async run(context: Commanding, input) {
    if (!input.selfCheck) {
      const pet = await meet(context);
      const news = pet.isNew ? 'It has just hatched. Say hello with `daybell pet check-in`.' : '';
      return cardAnswer(pet, context.now, news);
    }
    const rules = selfCheck(await findPet(context), context.now);
    const isSound = rules.every(({ holds }) => holds);
    return {
      json: rules,
      text: () => table(rules.map(({ rule, holds }) => [holds ? 'ok' : 'FAILED', rule])),
      failures: isSound ? [] : ['A rule does not hold. Restore the pet from a bundle or a backup.'],
    };
  },
});

const countingCommand = (cause: 'check-in' | 'sync', summary: string) =>
  command({
    usage: `pet ${cause}`,
    summary,
    changes: 'adds',
    logsItself: true,
    async run(context: Commanding) {
      const met = await meet(context);
      const { pet, counted, warnings } = await countActivity(context, met, cause);
      log(context, cause);
      const news = met.isNew ? 'It has just hatched.' : noticed(counted);
      return { ...cardAnswer(pet, context.now, news, { counted }), warnings };
    },
  });
const checkIn = countingCommand('check-in', 'say hello, and let it count your activity');
const sync = countingCommand('sync', 'let it count your activity since its last look');

const resetPet = command({
  usage: 'pet reset',
  summary: 'clear its bond and personality, and keep its identity',
  changes: 'removes',
  logsItself: true,
  async run(context: Commanding) {
    const pet = await reset(context);
    log(context, 'reset');
    return cardAnswer(pet, context.now, 'It is the same pet, with its bond and personality begun again.');
  },
});

function save(pet: Pet, named: string | undefined, now: number): string {
  const stamp = iso(now).slice(0, 19).replaceAll(':', '');
  const path = resolve(named ?? `${pet.identity.species}-${stamp}.pet.json`);
  writeBundle(pet, path);
  return path;
}

const exportPet = command({
  usage: 'pet export [file]',
  summary: 'save it as a portable bundle',
  example: 'pet export pet.json',
  input: z.object({ file: z.optional(z.string()) }),
  async run(context: Commanding, { file }) {
    const path = save(await needPet(context), file, context.now);
    return { json: { file: path }, text: () => `Saved the pet as ${path}.` };
  },
});

const importPet = command({
  usage: 'pet import <file>',
  summary: 'take in a pet from a bundle',
  example: 'pet import pet.json',
  changes: 'adds',
  logsItself: true,
  input: z.object({ file: z.string() }),
  async run(context: Commanding, input) {
    const pet = readBundle(resolve(input.file));
    await adopt(context, pet);
    log(context, 'import', input);
    return cardAnswer(pet, context.now, 'It lives here now, as it was when it was exported.');
  },
});

const transfer = command({
  usage: 'pet transfer [file]',
  summary: 'export it, verify that, and wipe it; asks for its species',
  example: 'pet transfer pet.json',
  changes: 'removes',
  logsItself: true,
  input: z.object({ file: z.optional(z.string()) }),
  async run(context: Commanding, input) {
    const { species } = (await needPet(context)).identity;
    // The answer is no part of the input, so that no caller can supply it.
    const { readAnswer } = await import('../_kit/prompts.ts');
    const typed = await readAnswer(
      `This saves your ${species} to a file and wipes it from this home. Type its species to go on.`,
    );
    const pet = await needPet(context);
    if (typed.toLowerCase() !== pet.identity.species)
      throw new Error('That is not its species, so nothing was changed.');
    const path = save(pet, input.file, context.now);
    await wipe(context, pet);
    await emptyCopiesOf(context.home, [identityFile, adaptationFile], EMPTIED);
    log(context, 'transfer', input);
    return {
      json: { file: path, wiped: true },
      text: () =>
        `Saved and checked ${path}, and wiped the pet from this home. Earlier backups still hold it.\nIn its new home, before another hatches there: daybell pet import <file>`,
    };
  },
});

const lineage = command({
  usage: 'pet lineage',
  summary: 'show its schema versions and how its personality drifted',
  async run(context: Commanding) {
    const json = lineageOf(await needPet(context));
    const { zone } = context;
    const hatched = formatDate(localDate(Date.parse(json.hatched_at), zone), 'd LLLL yyyy');
    const versions = Object.entries(json.schema).map(([part, version]) => `${part} ${version}`);
    const drift = json.drift.map((step) => [
      formatMoment(Date.parse(step.at), zone),
      step.cause,
      step.personality,
    ]);
    return {
      json,
      text: () =>
        `${json.species} ${json.id}, hatched on ${hatched}\nSchema: ${versions.join(', ')}\n\n${table([['When', 'Cause', 'Personality'], ...drift])}`,
    };
  },
});

const succession = command({
  usage: 'pet succession',
  summary: 'show what becomes of it if the project ends',
  run: async () => ({
    json: { plan: SUCCESSION },
    text: () => SUCCESSION.map((step) => `• ${step}`).join('\n'),
  }),
});

export const summary = 'look after your pet';
export default [show, checkIn, sync, exportPet, importPet, transfer, resetPet, lineage, succession];
