import type { CommandSpec } from './command-spec.ts';

const operations = () => import('../operations/memory.ts');

export const MEMORY_COMMANDS: CommandSpec[] = [
  {
    usage: 'memory list',
    isDefault: true,
    summary: 'list facts and proposals, with their sources, evidence and times',
    example: 'memory list --all',
    options: [['--all', 'lapsed proposals and tombstones too']],
    mode: 'preview',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).listMemory,
  },
  {
    usage: 'memory add <text...>',
    words: 'text',
    summary: 'state a fact, which is confirmed at once',
    example: 'memory add "I prefer a window seat"',
    options: [['--evidence <text>', 'a link or remark that bears it out']],
    mode: 'write',
    load: async () => (await operations()).addMemory,
  },
  {
    usage: 'memory confirm <id>',
    summary: 'keep a proposal or an observation as a fact',
    example: 'memory confirm 3fa91c07',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).confirmMemory,
  },
  {
    usage: 'memory correct <id> <text...>',
    words: 'text',
    summary: 'replace a fact’s text, keeping no copy of the old',
    example: 'memory correct 3fa91c07 "I prefer an aisle seat"',
    mode: 'write',
    load: async () => (await operations()).correctMemory,
  },
  {
    usage: 'memory forget <id>',
    summary: 'remove a fact for good, and see what remains elsewhere',
    example: 'memory forget 3fa91c07',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).forgetMemory,
  },
];
