import type { CommandSpec } from './command-spec.ts';

type Name = keyof typeof import('../operations/pet.ts');

function petCommand(usage: string, name: Name, mode: 'write' | 'preview', summary: string): CommandSpec {
  return {
    usage: `pet ${usage}`,
    summary,
    example: `pet ${usage.replace(/[<[]file./, 'pet.json')}`,
    mode,
    logsItself: true,
    load: async () => (await import('../operations/pet.ts'))[name],
  };
}

export const PET_COMMANDS: CommandSpec[] = [
  {
    ...petCommand('show', 'showPet', 'write', 'draw your pet’s card; the first time, hatch it'),
    isDefault: true,
    readsOnlyWith: 'selfCheck',
    options: [['--self-check', 'verify the pet’s rules, and change nothing']],
  },
  petCommand('check-in', 'checkInPet', 'write', 'say hello, and let it count your activity'),
  petCommand('sync', 'syncPet', 'write', 'let it count your activity since its last look'),
  petCommand('export [file]', 'exportPet', 'preview', 'save it as a portable bundle'),
  petCommand('import <file>', 'importPet', 'write', 'take in a pet from a bundle'),
  petCommand(
    'transfer [file]',
    'transferPet',
    'write',
    'export it, verify that, and wipe it; asks for its species',
  ),
  petCommand('reset', 'resetPet', 'write', 'clear its bond and personality, and keep its identity'),
  petCommand('lineage', 'petLineage', 'preview', 'show its schema versions and how its personality drifted'),
  petCommand('succession', 'petSuccession', 'preview', 'show what becomes of it if the project ends'),
];
