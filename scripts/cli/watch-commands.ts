import type { CommandSpec } from './command-spec.ts';

const operations = () => import('../operations/watches.ts');

export const WATCH_COMMANDS: CommandSpec[] = [
  {
    usage: 'watch list',
    isDefault: true,
    summary: 'list watches, each with its latest result, next check and any blocker',
    example: 'watch list',
    mode: 'preview',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).listWatches,
  },
  {
    usage: 'watch add <target...>',
    summary: 'watch a pull request, given its URL, owner/repo#7, or a sentence that holds one',
    example: 'watch add https://github.com/owner/repo/pull/7 --until 3d',
    options: [
      [
        '--until <when>',
        'stop then: a date, which is included; an instant; or a span such as 3d (default: 30d)',
      ],
      ['--notify <topics>', 'any of passing, failing and new_commit (default: passing,failing)'],
      ['--yes', 'do not ask first'],
      ['--dry-run', 'show the plan and what the model would get, and change nothing'],
    ],
    words: 'target',
    mode: 'write',
    runsSkills: true,
    load: async () => (await import('../watches/confirm.ts')).askAndAddWatch,
  },
  {
    usage: 'watch show <id>',
    summary: 'show one watch and its checks, given its id or URL',
    example: 'watch show repo-7',
    mode: 'preview',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).showWatch,
  },
  {
    usage: 'watch pause <id>',
    summary: 'stop checking a watch until it is resumed',
    example: 'watch pause repo-7',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).pauseWatch,
  },
  {
    usage: 'watch resume <id>',
    summary: 'check a paused or blocked watch again, from the next tick',
    example: 'watch resume repo-7',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).resumeWatch,
  },
  {
    usage: 'watch cancel <id>',
    summary: 'end a watch for good',
    example: 'watch cancel repo-7',
    mode: 'write',
    whenConfigIsBroken: 'warn',
    load: async () => (await operations()).cancelWatch,
  },
];
