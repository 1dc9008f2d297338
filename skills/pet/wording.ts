import { count, DAY } from '../_kit/api.ts';
import { personalityOf } from './adaptation.ts';
import { ART } from './art.ts';
import { BUNDLE_VERSION } from './bundle.ts';
import { natureOf } from './species.ts';
import { adaptationFile, identityFile } from './state.ts';
import type { Pet } from './stored-pet.ts';

const WIDTH = 50;

export const SUCCESSION = [
  'You own the pet and its data: two JSON files in state/skills/pet/ in your home. No server or account holds a copy.',
  'If the Daybell project ends, nothing expires. The installed program goes on working, and its MIT licence lets anyone carry it on.',
  '`daybell pet export` writes the whole pet as plain JSON, in a format that the pet’s manual page describes for any other program.',
  '`daybell pet transfer` hands it on, and `daybell pet import` takes it in.',
];

export function noticed(counted: number): string {
  return counted > 0 ? `It noticed ${count(counted, 'new thing')} that you did.` : 'It noticed nothing new.';
}

export function describe({ identity, adaptation }: Pet, now: number) {
  return {
    ...natureOf(identity.salt),
    hatched_at: identity.hatched_at,
    bond_days: Math.max(0, Math.floor((now - Date.parse(adaptation.bonded_at)) / DAY)),
    check_ins: adaptation.check_ins,
    activity: adaptation.activity,
    personality: personalityOf(adaptation),
  };
}

export function card(facts: ReturnType<typeof describe>): string {
  const { species, tier, bond_days, check_ins, personality } = facts;
  const art = ART[species].split('\n');
  const margin = ' '.repeat((WIDTH - Math.max(...art.map((line) => line.length))) / 2);
  const panels = [
    [species.padEnd(WIDTH - tier.length) + tier],
    [...art.map((line) => margin + line), ''],
    [`Bond         ${count(bond_days, 'day')}`, `Check-ins    ${check_ins}`, `Personality  ${personality}`],
    [
      'You own its data. It is kept in your home folder,',
      'and the pet never uses the network. If the project',
      'ends, it goes on working, and `daybell pet export`',
      'gives you all of it as plain JSON.',
    ],
  ];
  const rule = `+${'-'.repeat(WIDTH + 2)}+`;
  return [
    rule,
    ...panels.flatMap((lines) => [...lines.map((line) => `| ${line.padEnd(WIDTH)} |`), rule]),
  ].join('\n');
}

export function lineageOf({ identity, adaptation }: Pet) {
  const schema = {
    identity: identityFile.version,
    adaptation: adaptationFile.version,
    bundle: BUNDLE_VERSION,
  };
  return { ...natureOf(identity.salt), hatched_at: identity.hatched_at, schema, drift: adaptation.drift };
}
